#pragma once

#include <llvm/IR/IRBuilder.h>

#include "targets/routine/ir_locations.h"
#include "targets/routine/ir_target.h"

namespace modcheck {

/// `void check(i32 site)`: the run ends at that site, unless it is 0.
constexpr auto kCheckFunction = "modcheck.check";
/// Metadata that numbers the operands which must not come from memory that was never set.
constexpr auto kMustBeSet = "modcheck.must_be_set";
/// Starts the names of the globals that carry poison through calls and memory.
constexpr auto kPoisonGlobalPrefix = "modcheck.poison";

constexpr auto kSignedOverflow = "signed overflow";
constexpr auto kBadShift = "shift out of range";
constexpr auto kBadConversion = "float out of the integer type's range";
constexpr auto kAbsoluteOfLowest = "the absolute value of INT_MIN";
constexpr auto kReachesUnreachable = "unreachable code is reached";

void emit_check(llvm::IRBuilderBase& builder, llvm::Value* site);

/// `value`, or where `condition` holds any value at all, though with no trap.
llvm::Value* unspecified_where(llvm::IRBuilderBase& builder, llvm::Value* condition,
                               llvm::Value* value, const char* cause);

/// A global of the checks' own, which is zero at first.
llvm::Constant* poison_global(llvm::Module& module, const std::string& name, llvm::Type* type);

/// Rewrites a module so that its arithmetic has no undefined behaviour left, and calls
/// `kCheckFunction` where it had. Poison is followed to where it does harm. The lifter and the
/// native monitor both start from the result, so LLVM's rules are written once.
void make_checks_explicit(llvm::Module& module, const IrRequest& request, SiteMaker& sites);

}  // namespace modcheck
