#pragma once

#include <filesystem>

#include "targets/kernel/signature.h"
#include "targets/target.h"

namespace modcheck {

/// What the user pointed at.
struct SourceRequest {
  /// A file, `py:MODULE.FUNCTION` or `adapter:NAME`. Empty for an expression.
  std::string path;
  /// A C++ expression over `a` and `b`.
  std::string expression;
  /// `--fn`. Empty means the one function that fits.
  std::string function;
  /// `--lang`, for a header. Empty means what the name and the flags tell.
  std::optional<Language> language;
  std::vector<std::string> flags;
  /// For a kernel, each as `NAME=VALUE`: `--bind` and `--constant`.
  std::vector<std::string> bindings;
  std::vector<std::string> constants;
  /// `--size`.
  std::string size;
  /// `--compiler` and `--python`.
  std::string compiler;
  std::string python;

  auto operator<=>(const SourceRequest&) const = default;
  bool is_file() const {
    return !path.empty() && !path.starts_with("py:") && !path.starts_with("adapter:");
  }
  /// The `<...>` that `function` ends in, if any.
  std::string template_arguments() const {
    return function.substr(std::min(function.find('<'), function.size()));
  }
  std::string label() const { return path.empty() ? expression : path; }
};

/// A function that a source defines.
struct Function {
  enum class Shape : uint8_t {
    /// `T f(T, T)`.
    Scalar,
    /// `void f(const T*, const T*, T*, size_t)`.
    Array,
    /// It reads arrays and writes another, in any other way.
    Kernel,
    Other,
  };

  std::string name;
  /// For messages.
  std::string signature;
  Location location;
  Shape shape = Shape::Other;
  /// Empty for a template or an expression, which may work at any type.
  std::optional<Type> type;
  /// For a kernel: the type at which it is checked unless the user names one. Its arrays tell
  /// whether another fits.
  std::optional<Type> usual_type;
  /// An integer that may be read as signed or as unsigned.
  bool signless = false;
  /// Private to its file, so a public function that fits comes first.
  bool is_helper = false;
  /// How the source language spells the operands' type, where that picks an overload.
  std::string operand_spelling;
  /// In C and C++: tells it from its overloads, in every parse of the source.
  std::string id;
  bool is_template = false;
  bool takes_mutable_reference = false;
  /// For a kernel or array form, if the source shows more of them than its IR does.
  std::optional<KernelSignature> parameters;
  /// For array form: the largest length that it can be given.
  std::optional<uint64_t> longest;
};

/// True for a kernel, and for array form where the options speak of its parameters.
bool is_checked_as_kernel(const Function& function, const SourceRequest& request,
                          const Contract& contract);

/// A user's file, parsed far enough to list its functions.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  virtual const std::vector<Function>& functions() const = 0;
  /// The backend whose devices it is meant for.
  virtual std::string_view backend() const { return "cpu"; }

  /// Writes what it builds under `folder`. It may be called from several threads. Throws
  /// InputError, or UnsupportedType if a template does not compile at the contract's type.
  virtual Target build(const Function& function, const Contract& contract,
                       const std::filesystem::path& folder) const = 0;
};

/// True if a front end takes files of this name.
bool is_source_file(const std::filesystem::path& path);

/// One of the ways in which the user builds a source: for one architecture, or in one language.
struct Variant {
  /// Such as ` for sm_90`. Empty if there is no other.
  std::string suffix;
  std::unique_ptr<Source> source;
};

/// Runs a program at u32, on the device that the user chose, with each `a` below `count`. Throws
/// Unavailable if there is no such device.
using RunOnDevice = std::function<std::vector<Bits>(const Program&, size_t count)>;

/// Picks a front end by the file's extension. Throws InputError.
std::vector<Variant> open_variants(const SourceRequest& request,
                                   const std::filesystem::path& folder,
                                   const RunOnDevice& run_on_device = {});

/// The first variant, where any will do.
std::unique_ptr<Source> open_source(const SourceRequest& request,
                                    const std::filesystem::path& folder);

}  // namespace modcheck
