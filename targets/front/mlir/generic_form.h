#pragma once

#include <string>

namespace modcheck {

// Edits of MLIR's generic form, printed with local scope and locations, so that lowering keeps the
// dialects' meaning.

/// Some releases expand `floordivsi` and `ceildivsi` wrongly, so they get the dialect's meaning.
std::string define_rounding_divisions(const std::string& text);

/// States that the step of each loop is positive.
std::string assume_positive_steps(const std::string& text);

/// Lowering folds what it can, and may so erase undefined behaviour. This passes the operands and
/// results of arithmetic through an unregistered operation, which no folder sees through.
std::string add_fold_barriers(const std::string& text);
/// Leaves casts, for `--reconcile-unrealized-casts` to remove.
std::string remove_fold_barriers(const std::string& text);

/// The translation of the llvm dialect folds constants too, whatever their operation's flags say.
std::string freeze_constants(const std::string& text);

}  // namespace modcheck
