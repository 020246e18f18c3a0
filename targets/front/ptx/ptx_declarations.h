#pragma once

#include "targets/front/ptx/ptx_syntax.h"
#include "targets/front/ptx/ptx_tokens.h"

namespace modcheck {

/// True before a state space, such as `.reg`.
bool at_ptx_declaration(const PtxTokens& tokens);

/// From the state space to the `;`. One declaration may have several names.
std::vector<PtxVariable> parse_ptx_declaration(PtxTokens& tokens);

/// A list in parentheses, if one is next.
std::vector<PtxVariable> parse_ptx_parameters(PtxTokens& tokens);

}  // namespace modcheck
