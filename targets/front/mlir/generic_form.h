#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

namespace modcheck {

// Edits of MLIR's generic form, printed with local scope and locations, so that lowering keeps the
// dialects' meaning.

/// One line, as `result = "name"(operands) properties : (from) -> to place`.
struct MlirOperation {
  std::string result, name, operands, properties, from, to, place;

  std::string with_operands(const std::string& others) const {
    return fmt::format("{} = \"{}\"({}){} : ({}) -> {} {}\n", result, name, others, properties,
                       from, to, place);
  }
};

/// Empty for an operation with regions, or with no result.
std::optional<MlirOperation> parse_operation(const std::string& line);

/// The parts of a list that commas outside all brackets divide. A bracket that is not its own ends
/// it.
std::vector<std::string> items_of(const std::string& list);

/// Some releases expand `floordivsi` and `ceildivsi` wrongly, so they get the dialect's meaning.
std::string define_rounding_divisions(const std::string& text);

/// Leaves inlined code its own locations. With a call site's, MLIR can crash on an assertion.
std::string drop_call_sites(const std::string& text);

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
