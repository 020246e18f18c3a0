#include "targets/mlir/mlir_source.h"

#include <fmt/format.h>

#include <regex>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/llvm/ir_source.h"
#include "targets/process/child.h"
#include "targets/process/toolchain.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;

/// Defines one rounding division in generic form. It is undefined exactly where `divsi` is.
std::string rounding_division(const std::smatch& op, int number) {
  const std::string type = op.str(6);
  const size_t element = type.rfind('x', type.rfind('i', type.size() - 2));
  const bool is_vector = type.starts_with("vector");
  const std::string truth = is_vector ? type.substr(0, element) + "xi1>" : "i1";
  const bool floors = op.str(3) == "floor";
  constexpr auto kSteps = std::to_array<std::string_view>({
      "{v}zero = arith.constant {zero} : {type}",
      "{v}one = arith.constant {one} : {type}",
      "{v}q = arith.divsi {a}, {b} : {type}",
      "{v}r = arith.remsi {a}, {b} : {type}",
      "{v}inexact = arith.cmpi ne, {v}r, {v}zero : {type}",
      "{v}signs = arith.xori {a}, {b} : {type}",
      "{v}side = arith.cmpi {side}, {v}signs, {v}zero : {type}",
      "{v}moves = arith.andi {v}inexact, {v}side : {truth}",
      "{v}moved = arith.{step} {v}q, {v}one : {type}",
      "{result} = arith.select {v}moves, {v}moved, {v}q : {truth}, {type}",
  });
  std::string text;
  for (const std::string_view step : kSteps) {
    text += fmt::format(fmt::runtime(step), fmt::arg("v", fmt::format("%modcheck{}_", number)),
                        fmt::arg("result", op.str(1)), fmt::arg("a", op.str(4)),
                        fmt::arg("b", op.str(5)), fmt::arg("type", type), fmt::arg("truth", truth),
                        fmt::arg("zero", is_vector ? "dense<0>" : "0"),
                        fmt::arg("one", is_vector ? "dense<1>" : "1"),
                        fmt::arg("side", floors ? "slt" : "sge"),
                        fmt::arg("step", floors ? "subi" : "addi"));
    text += " " + op.str(7) + "\n";
  }
  return text;
}

/// Some releases expand `floordivsi` and `ceildivsi` wrongly, so they get the dialect's meaning
/// here.
std::string define_rounding_divisions(const std::string& generic_form) {
  static const std::regex kOp(
      R"re(\s*(%\S+) = "(arith|index)\.(floor|ceil)divsi?"\((%\S+), (%\S+)\).* -> (\S+) (loc\(.*))re");
  constexpr size_t kLongestOp = 2000;
  std::string text;
  int count = 0;
  for (const std::string& line : split_lines(generic_form)) {
    std::smatch op;
    const bool matches = line.size() < kLongestOp && std::regex_match(line, op, kOp);
    text += matches ? rounding_division(op, count++) : line + "\n";
  }
  return text;
}

class Lowerer {
 public:
  Lowerer(const SourceRequest& request, fs::path folder)
      : request_(request), folder_(std::move(folder)), current_(as_operand(request.path)) {}

  fs::path lower() {
    const std::string text = read_file(request_.path);
    if (const std::string clean = join(split_lines(text), "\n"); !text.starts_with(clean)) {
      write_file(current_ = folder_ / "clean.mlir", clean);
      renamed_ = current_;
    }
    if (!request_.flags.empty()) optimise(request_.flags);
    if (const std::string now = read_file(current_);
        now.find("floordivs") != std::string::npos || now.find("ceildivs") != std::string::npos) {
      optimise({"--mlir-print-op-generic", "--mlir-print-local-scope"});
      write_file(current_, define_rounding_divisions(read_file(current_)));
    }
    // Only this form of the pass reads a module's data layout, which may narrow `index`.
    const bool has_layout = read_file(current_).find("dl_spec") != std::string::npos;
    const char* to_llvm = has_layout ? "--convert-to-llvm=dynamic=true" : "--convert-to-llvm";
    optimise({"--lower-affine", "--convert-scf-to-cf", "--convert-math-to-llvm", "--arith-expand",
              "--convert-vector-to-llvm", to_llvm, "--reconcile-unrealized-casts",
              "--ensure-debug-info-scope-on-llvm-func"});
    if (!renamed_.empty()) write_file(current_, with_users_path(read_file(current_)));
    run("mlir-translate", {"--mlir-to-llvmir"}, "lowered.ll");
    return current_;
  }

 private:
  void optimise(std::vector<std::string> flags) {
    flags.insert(flags.end(), {"--mlir-print-debuginfo", "--mlir-disable-threading"});
    run("mlir-opt", flags, fmt::format("step{}.mlir", ++steps_));
  }

  void run(const std::string& tool, const std::vector<std::string>& flags,
           const std::string& output) {
    std::vector<std::string> command{llvm_tool(tool), current_, "-o", folder_ / output};
    std::ranges::copy(flags, std::back_inserter(command));
    const ToolResult result = run_tool(command);
    if (!result.succeeded) {
      throw InputError(
          fmt::format("{} does not lower to LLVM IR. It may use the arith, math, scf, cf, "
                      "affine, index and llvm dialects:\n{}",
                      request_.path, trim(with_users_path(result.output))));
    }
    current_ = folder_ / output;
  }

  std::string with_users_path(const std::string& text) const {
    return renamed_.empty() ? text : replace_all(text, renamed_.string(), request_.path);
  }

  const SourceRequest& request_;
  fs::path folder_;
  fs::path current_;
  /// A copy of the source without a byte-order mark or CRLF, if it had either.
  fs::path renamed_;
  int steps_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_mlir(const SourceRequest& request, const fs::path& folder) {
  SourceRequest lowered = request;
  lowered.flags.clear();
  // A pass's options may name files.
  const bool has_options = std::ranges::any_of(request.flags, [](const std::string& flag) {
    return flag.find_first_of("=@") != std::string::npos || !flag.starts_with('-');
  });
  LoweredIr ir{.language = Language::Mlir,
               .file = Lowerer(request, folder).lower(),
               .dependencies = {.files = {request.path, llvm_tool("mlir-opt")},
                                .is_complete = !has_options}};
  const std::vector<std::string> lines = split_lines(read_file(request.path));
  const auto mentions = [&](const char* word) {
    return std::ranges::any_of(lines, [&](const std::string& line) {
      return line.substr(0, line.find("//")).find(word) != std::string::npos;
    });
  };
  if (request.flags.empty() && mentions("index") && !mentions("dl_spec"))
    ir.assumes.emplace_back("`index` has 64 bits");
  // What an affine map is lowered to keeps its location, and takes any divisor.
  if (request.flags.empty()) {
    ir.needs_positive_divisor = [lines](const Location& place) {
      if (place.line < 1 || place.line > std::ssize(lines) || place.column < 1) return false;
      const std::string_view line = lines[place.line - 1];
      const std::string_view operation =
          line.substr(std::min<size_t>(place.column - 1, line.size()));
      return operation.starts_with("affine.") || operation.starts_with("\"affine.");
    };
  }
  return open_lowered_ir(lowered, std::move(ir));
}

}  // namespace modcheck
