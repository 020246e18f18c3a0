#include "targets/clang/clang_source.h"

#include <fmt/format.h>

#include <iomanip>
#include <regex>
#include <sstream>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/clang/declarations.h"
#include "targets/clang/dialect.h"
#include "targets/clang/entry_source.h"
#include "targets/gpu/opencl_kernel.h"
#include "targets/process/child.h"
#include "targets/process/toolchain.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;

/// What a dependency file names, apart from our own files under `scratch`, and the compiler.
std::set<std::string> files_read(const fs::path& dependencies, const fs::path& scratch) {
  std::set<std::string> files{llvm_tool("clang")};
  std::istringstream words(read_file(dependencies));
  for (std::string word; words >> std::quoted(word, '"', '\0');) {
    if (word != "x:" && word != "\\" && !word.starts_with(scratch.string())) files.insert(word);
  }
  return files;
}

class ClangSource : public Source {
 public:
  ClangSource(Dialect dialect, SourceRequest request, const fs::path& folder)
      : dialect_(std::move(dialect)), request_(std::move(request)), flags_(dialect_.flags) {
    if (!dialect_.prelude.empty()) {
      write_file(folder / "prelude.h", dialect_.prelude);
      flags_.insert(flags_.end(), {"-include", folder / "prelude.h"});
    }
    for (const auto& [name, text] : dialect_.headers) write_file(folder / "include" / name, text);
    if (!dialect_.headers.empty()) flags_.insert(flags_.end(), {"-isystem", folder / "include"});
    std::ranges::copy(request_.flags, std::back_inserter(flags_));
    flags_.insert(flags_.end(), {"-w", "-ferror-limit=5", "-fno-crash-diagnostics"});
    if (request_.path.empty()) {
      functions_.push_back({.location = {kExpressionFile, 1}, .shape = Function::Shape::Scalar});
      return;
    }
    flags_.insert(flags_.end(), {"-include", as_operand(request_.path)});
    const fs::path unit = folder / "empty";
    write_file(unit, "");
    if (auto functions = list_declarations(unit, flags_, request_)) {
      functions_ = std::move(*functions);
      // On a device such a function is a kernel, whose launch is not ours to guess.
      for (Function& function : functions_) {
        if (dialect_.platform != Platform::Cpu && function.shape == Function::Shape::Array)
          function.shape = Function::Shape::Other;
      }
      return;
    }
    throw InputError(compile_error(clang(unit, flags_, {"-fsyntax-only"}), ""));
  }

  const std::vector<Function>& functions() const override { return functions_; }
  std::string_view backend() const override {
    return dialect_.platform == Platform::OpenCl ? "opencl" : "cpu";
  }

  Target build(const Function& function, const Contract& contract,
               const fs::path& folder) const override {
    if (!request_.compiler.empty() && dialect_.platform != Platform::Cpu)
      throw InputError("--compiler is for C and C++ targets");
    write_file(folder / "entry", entry_source(dialect_, request_, function, contract.type));
    IrRequest ir{.file = folder / "entry.bc",
                 .entry = kEntryName,
                 .platform = dialect_.platform,
                 .flags = request_.flags,
                 .location = function.location};
    if (const ToolResult result = compile(folder / "entry", flags_, ir.file); !result.succeeded) {
      const std::string message = compile_error(result, fmt::format(" at {}", name(contract.type)));
      if (!function.type) throw UnsupportedType(message);
      throw InputError(message);
    }
    if (!dialect_.library.empty()) ir.library = [&] { return build_library(folder); };

    SourceExcerpts excerpts;
    excerpts.define(kExpressionFile, request_.expression);
    Target target = build_ir_target(ir, contract, excerpts, folder);
    target.language = dialect_.language;
    target.dependencies = {files_read(ir.file.string() + ".d", folder.parent_path())};
    if (!request_.compiler.empty()) {
      target.subject = build_with_users_compiler(dialect_, request_, function, contract, folder);
      target.assumes.push_back(request_.compiler + " reads the source as Clang does");
      target.dependencies.is_complete = false;
    }
    if (dialect_.platform == Platform::Gpu) target.stand_in = "no GPU ran it";
    if (dialect_.platform == Platform::OpenCl) {
      target.subject = opencl_program(request_, function, contract, folder);
      target.needs = opencl_needs(target.formula.value());
    }
    return target;
  }

 private:
  static ToolResult clang(const fs::path& unit, const std::vector<std::string>& flags,
                          const std::vector<std::string>& more_flags) {
    std::vector<std::string> command{llvm_tool("clang")};
    for (const auto* list : {&flags, &more_flags})
      std::ranges::copy(*list, std::back_inserter(command));
    command.push_back(unit);
    return run_tool(command);
  }

  ToolResult compile(const fs::path& unit, const std::vector<std::string>& flags,
                     const fs::path& output) const {
    std::vector<std::string> more_flags = bitcode_flags(dialect_, request_.flags);
    more_flags.insert(more_flags.end(), {"-o", output});
    // The driver drops -MD for HIP device code.
    const std::string list = output.string() + ".d";
    for (const char* flag :
         {"-dependency-file", list.c_str(), "-MT", "x", "-MV", "-sys-header-deps"})
      more_flags.insert(more_flags.end(), {"-Xclang", flag});
    return clang(unit, flags, more_flags);
  }

  fs::path build_library(const fs::path& folder) const {
    // The toolkit's headers would declare the same functions.
    const Dialect bare = dialect_.has_cuda_toolkit ? cuda_dialect() : dialect_;
    std::vector<std::string> flags = bare.flags;
    std::ranges::copy_if(request_.flags, std::back_inserter(flags), [](const std::string& flag) {
      return flag.starts_with("-fgpu-") || flag.starts_with("--cuda-gpu-arch");
    });
    write_file(folder / "library", fmt::format("{}\n{}", bare.prelude, dialect_.library));
    const ToolResult result = compile(folder / "library", flags, folder / "library.bc");
    if (!result.succeeded) throw Unavailable(result.output);
    return folder / "library.bc";
  }

  std::string compile_error(const ToolResult& result, std::string_view where) const {
    static const std::regex kOwnInclude("In file included from <built-in>:\\d+:\n");
    return fmt::format(
        "{} does not compile{}. Fix it, or give the compiler's flags after `--`:\n{}",
        request_.label(), where, trim(std::regex_replace(result.output, kOwnInclude, "")));
  }

  Dialect dialect_;
  SourceRequest request_;
  std::vector<std::string> flags_;
  std::vector<Function> functions_;
};

}  // namespace

std::unique_ptr<Source> open_c(const SourceRequest& request, const fs::path& folder) {
  return std::make_unique<ClangSource>(c_dialect(), request, folder);
}

std::unique_ptr<Source> open_cxx(const SourceRequest& request, const fs::path& folder) {
  static const std::regex kAsksForC(R"((^| )(-x ?c|-std=(c|gnu)\d\w)( |$))");
  const bool is_c = !request.path.empty() && std::regex_search(join(request.flags, " "), kAsksForC);
  return std::make_unique<ClangSource>(is_c ? c_dialect() : cxx_dialect(), request, folder);
}

std::unique_ptr<Source> open_dialect(Dialect dialect, const SourceRequest& request,
                                     const fs::path& folder) {
  return std::make_unique<ClangSource>(std::move(dialect), request, folder);
}

std::unique_ptr<Source> open_hip(const SourceRequest& request, const fs::path& folder) {
  return std::make_unique<ClangSource>(hip_dialect(), request, folder);
}

std::unique_ptr<Source> open_opencl_source(const SourceRequest& request, const fs::path& folder) {
  return std::make_unique<ClangSource>(opencl_dialect(), request, folder);
}

}  // namespace modcheck
