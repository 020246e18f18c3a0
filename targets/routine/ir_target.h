#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "targets/kernel/signature.h"
#include "targets/platform.h"
#include "targets/routine/source_excerpts.h"
#include "targets/source.h"

namespace modcheck {

// Functions that an entry calls: if the result is no value of the operands' type, if `long long`
// gives another than `long`, and to ask whether this is a checked build.
constexpr auto kUnfitResult = "modcheck_unfit_result";
constexpr auto kTwinsDiffer = "modcheck_twins_differ";
constexpr auto kIsChecked = "modcheck_is_checked";

/// Undefined behaviour that only the source shows. It happens wherever this range of it is run.
struct SourceFault {
  std::string cause;
  Location begin;
  Location end;
};

struct IrRequest {
  std::filesystem::path file;
  /// The name of the function in the IR.
  std::string entry;
  Platform platform = Platform::Cpu;
  /// Gives a module that defines what the IR only declares. Called only if something is missing.
  std::function<std::optional<std::filesystem::path>(bool for_vectors)> library;
  /// The user's flags, for the native link.
  std::vector<std::string> flags;
  /// Otherwise the target has only its formula.
  bool builds_native_code = true;
  /// Where a site with no location of its own is reported.
  Location location;
  std::vector<SourceFault> faults;
  /// For a kernel: the alignments of the structs that it casts pointers to, by their sizes.
  std::map<uint64_t, uint64_t> overlays;
  /// True where the source has a division whose divisor must be positive.
  std::function<bool(const Location&)> needs_positive_divisor;
  /// Then `entry` is modcheck's own, and no pass has run.
  bool is_from_clang = false;
  /// For a kernel: what the user asked for, and its parameters if the source shows more than the
  /// IR.
  const SourceRequest* kernel = nullptr;
  std::optional<KernelSignature> signature;
  /// For array form: the largest length that the function's own parameter can hold.
  std::optional<uint64_t> longest;
};

/// The functions that a `.ll` or `.bc` file defines. Throws InputError if it is malformed.
std::vector<Function> list_ir_functions(const std::filesystem::path& file);

/// Lifts a function to a formula, and builds it for the CPU under `folder`.
Target build_ir_target(IrRequest request, const Contract& contract, SourceExcerpts& excerpts,
                       const std::filesystem::path& folder);

}  // namespace modcheck
