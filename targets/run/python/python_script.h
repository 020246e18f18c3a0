#pragma once

#include <string>

#include "targets/run/backend.h"

namespace modcheck {

/// A short Python program that fails as the call did. It is run once, and is empty if it does not.
std::string python_script(const ScriptRequest& request);

}  // namespace modcheck
