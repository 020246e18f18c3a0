#pragma once

#include <optional>

#include "targets/run/cuda/card.h"

namespace modcheck {

/// The PTX in a form that the card's driver loads: a cubin if a fitting ptxas is installed, or else
/// the text. Empty if it is too new for both. Throws Unavailable if it is not for this card.
std::optional<std::string> loadable_form(const std::string& ptx, const Card& card);

/// The word after a directive such as `.version`, or nothing.
std::string ptx_directive(const std::string& ptx, std::string_view name);

/// True if they differ at most in the architecture that they name.
bool is_same_code(const std::string& ptx, const std::string& other);

}  // namespace modcheck
