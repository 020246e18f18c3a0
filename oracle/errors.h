#pragma once

#include <stdexcept>

namespace modcheck {

/// Bad usage or input. The message names the cause and the remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The target or its device lacks the type. It is bad input only where the type was asked for by
/// name.
class UnsupportedType : public InputError {
 public:
  using InputError::InputError;
};

/// A device or tool that the check needs is missing or broken, so there is no evidence either way.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace modcheck
