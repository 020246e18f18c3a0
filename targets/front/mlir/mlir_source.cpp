#include "targets/front/mlir/mlir_source.h"

#include <fmt/format.h>

#include <regex>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/front/llvm/ir_source.h"
#include "targets/front/mlir/array_functions.h"
#include "targets/front/mlir/generic_form.h"
#include "targets/process/child.h"
#include "targets/process/toolchain.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;

class Lowerer {
 public:
  Lowerer(const SourceRequest& request, fs::path folder)
      : request_(request), folder_(std::move(folder)), current_(as_operand(request.path)) {}

  fs::path lower() {
    const std::string text = read_file(request_.path);
    // IREE has a dialect of its own for plain functions.
    static const std::regex kOfIree(R"(\butil\.(func|return|call)\b)");
    if (const std::string clean =
            std::regex_replace(join(split_lines(text), "\n"), kOfIree, "func.$1");
        !text.starts_with(clean)) {
      write_file(current_ = folder_ / "clean.mlir", clean);
      renamed_ = current_;
    }
    std::vector<std::string> flags = request_.flags;
    flags.insert(flags.end(), {"--mlir-print-op-generic", "--mlir-print-local-scope"});
    optimise(flags);
    wrapped = wrap_array_functions(read_file(current_), request_.function);
    const bool has_arrays = !wrapped.kernels.empty();
    if (has_arrays) {
      write_file(current_, wrapped.text);
      // With no pipeline of its own, the inliner folds nothing.
      optimise({"--symbol-privatize=exclude=" + join(wrapped.symbols, ","),
                "--inline=default-pipeline=", "--convert-elementwise-to-linalg",
                "--linalg-generalize-named-ops", "--mlir-print-op-generic",
                "--mlir-print-local-scope"});
      edit(drop_call_sites);
      edit(reuse_result_buffers);
      optimise({"--mlir-print-op-generic", "--mlir-print-local-scope"});
    }
    edit(add_fold_barriers);
    edit(define_rounding_divisions);
    edit(assume_positive_steps);
    // Only this form of the pass reads a module's data layout, which may narrow `index`.
    const bool has_layout = read_file(current_).contains("dl_spec");
    const char* to_llvm = has_layout ? "--convert-to-llvm=dynamic=true" : "--convert-to-llvm";
    std::vector<std::string> passes;
    // Fused, and written straight into the result, tensors need no buffers of their own. That loses
    // their shapes, which are therefore verified first.
    if (has_arrays)
      passes = {"--generate-runtime-verification",
                "--resolve-shaped-type-result-dims",
                "--linalg-fuse-elementwise-ops",
                "--resolve-shaped-type-result-dims",
                "--canonicalize",
                "--linalg-fuse-elementwise-ops",
                "--eliminate-empty-tensors",
                "--one-shot-bufferize",
                "--cse",
                "--canonicalize",
                "--convert-linalg-to-loops",
                "--convert-vector-to-scf",
                "--expand-strided-metadata"};
    passes.insert(passes.end(), {"--lower-affine", "--generate-runtime-verification",
                                 "--convert-scf-to-cf", "--convert-math-to-llvm", "--arith-expand",
                                 "--convert-vector-to-llvm=force-32bit-vector-indices=0", to_llvm,
                                 "--allow-unregistered-dialect"});
    optimise(passes);
    edit(remove_fold_barriers);
    // Once for the barriers, and once for the casts that they kept apart.
    optimise({"--reconcile-unrealized-casts", "--reconcile-unrealized-casts",
              "--ensure-debug-info-scope-on-llvm-func", "--mlir-print-op-generic"});
    edit(freeze_constants);
    if (!renamed_.empty()) write_file(current_, with_users_path(read_file(current_)));
    run("mlir-translate", {"--mlir-to-llvmir"}, "lowered.ll");
    return current_;
  }

  WrappedModule wrapped;

 private:
  void edit(std::string (*change)(const std::string&)) const {
    write_file(current_, change(read_file(current_)));
  }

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
                      "affine, index, memref, tensor, linalg, vector and llvm dialects:\n{}",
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
  /// A copy of the source in the form that the tools read, if it is not in that form.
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
  Lowerer lowerer(request, folder);
  LoweredIr ir{.language = Language::Mlir,
               .file = lowerer.lower(),
               .dependencies = {.files = {request.path, llvm_tool("mlir-opt")},
                                .is_complete = !has_options}};
  ir.kernels = lowerer.wrapped.kernels;
  ir.assumes = lowerer.wrapped.assumes;
  const std::vector<std::string> lines = split_lines(read_file(request.path));
  const auto mentions = [&](const char* word) {
    return std::ranges::any_of(lines, [&](const std::string& line) {
      return line.substr(0, line.find("//")).contains(word);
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
