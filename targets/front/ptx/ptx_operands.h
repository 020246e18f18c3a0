#pragma once

#include "targets/front/ptx/ptx_syntax.h"
#include "targets/front/ptx/ptx_tokens.h"

namespace modcheck {

/// Reads up to the `,`, `;` or closing bracket that ends an operand.
PtxOperand parse_ptx_operand(PtxTokens& tokens);

}  // namespace modcheck
