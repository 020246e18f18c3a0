#include "targets/routine/native_build.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/process/child.h"
#include "targets/process/dependency_file.h"
#include "targets/process/toolchain.h"
#include "targets/routine/checks/explicit_checks.h"
#include "targets/routine/checks/memory_checks.h"
#include "targets/routine/executor/executor.h"
#include "targets/routine/ir_module.h"
#include "targets/routine/ir_reach.h"
#include "targets/routine/kernel/native_kernel.h"
#include "targets/run/cpu/native_abi.h"

namespace modcheck {
namespace {

using llvm::BasicBlock;

void define_check(llvm::Module& module) {
  llvm::Function* check = module.getFunction(kCheckFunction);
  if (check == nullptr) return;
  llvm::LLVMContext& context = module.getContext();
  check->setLinkage(llvm::GlobalValue::InternalLinkage);
  check->addFnAttr(llvm::Attribute::AlwaysInline);
  llvm::IRBuilder<> builder(BasicBlock::Create(context, "", check));
  BasicBlock* clean = BasicBlock::Create(context, "", check);
  BasicBlock* reached = BasicBlock::Create(context, "", check);
  builder.CreateCondBr(builder.CreateIsNull(check->getArg(0)), clean, reached);
  builder.SetInsertPoint(clean);
  builder.CreateRetVoid();
  builder.SetInsertPoint(reached);
  builder
      .CreateCall(module.getOrInsertFunction(kSiteHook, check->getFunctionType()), check->getArg(0))
      ->setDoesNotReturn();
  builder.CreateUnreachable();
}

/// Turns `exit` into a result, where it would end the worker.
void redirect_exits(llvm::Module& module) {
  for (const char* name : {"exit", "_exit", "_Exit", "quick_exit"}) {
    llvm::Function* exit = module.getFunction(name);
    if (exit == nullptr || !exit->isDeclaration()) continue;
    exit->replaceAllUsesWith(
        module.getOrInsertFunction(kExitHook, exit->getFunctionType()).getCallee());
  }
}

/// A caller inlines only what was built for no more processor features than it has itself.
void share_processor_features(llvm::Module& module) {
  for (const char* attribute : {"target-cpu", "target-features"}) {
    const auto has_it = [&](const llvm::Function& function) {
      return !function.isDeclaration() && function.hasFnAttribute(attribute);
    };
    const auto model = llvm::find_if(module, has_it);
    if (model == module.end()) continue;
    for (llvm::Function& function : module) {
      if (!function.isDeclaration() && !has_it(function))
        function.addFnAttr(model->getFnAttribute(attribute));
    }
  }
}

/// Makes a NativeLoop around the entry, or an array entry itself, the only public function.
void add_loop(llvm::Module& module, const std::string& name) {
  llvm::LLVMContext& context = module.getContext();
  llvm::Function* entry = module.getFunction(kEntry);
  if (is_array_form(*entry)) return entry->setName(name);
  if (entry->hasFnAttribute(kKernelAttribute)) return add_native_thread(*entry, name);
  entry->setLinkage(llvm::GlobalValue::InternalLinkage);
  llvm::IRBuilder<> builder(context);
  llvm::Type* pointer = builder.getPtrTy();
  llvm::Type* size = builder.getInt64Ty();
  llvm::Type* element = entry->getReturnType();
  llvm::Function* loop = llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(), {pointer, pointer, pointer, size, pointer},
                              false),
      llvm::GlobalValue::ExternalLinkage, name, module);
  loop->setUWTableKind(llvm::UWTableKind::Default);
  BasicBlock* start = BasicBlock::Create(context, "", loop);
  BasicBlock* body = BasicBlock::Create(context, "", loop);
  BasicBlock* done = BasicBlock::Create(context, "", loop);
  llvm::Value* count = loop->getArg(3);
  llvm::Value* progress = loop->getArg(4);

  builder.SetInsertPoint(start);
  llvm::Value* first = builder.CreateLoad(size, progress, true);
  builder.CreateCondBr(builder.CreateICmpULT(first, count), body, done);

  builder.SetInsertPoint(body);
  llvm::PHINode* i = builder.CreatePHI(size, 2);
  const auto place = [&](int column) {
    return builder.CreateGEP(element, loop->getArg(column), i);
  };
  // Volatile accesses keep a pair's work between the two updates of `progress`.
  llvm::Value* a = builder.CreateLoad(element, place(0), true);
  llvm::Value* b = builder.CreateLoad(element, place(1), true);
  builder.CreateStore(builder.CreateCall(entry, {a, b}), place(2), true);
  llvm::Value* next = builder.CreateAdd(i, builder.getInt64(1));
  builder.CreateStore(next, progress, true);
  i->addIncoming(first, start);
  i->addIncoming(next, body);
  builder.CreateCondBr(builder.CreateICmpULT(next, count), body, done);

  builder.SetInsertPoint(done);
  builder.CreateRetVoid();
}

void prepare(llvm::Module& module, const std::string& loop_name, bool traced) {
  define_check(module);
  for (llvm::Function& loose : module) {
    if (!loose.getName().starts_with(kLoosePrefix)) continue;
    llvm::IRBuilder<>(BasicBlock::Create(module.getContext(), "", &loose))
        .CreateRet(loose.getArg(0));
    loose.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  redirect_exits(module);
  use_native_launch(module);
  add_loop(module, loop_name);
  share_processor_features(module);
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    function.addFnAttr(traced ? llvm::Attribute::OptForFuzzing
                              : llvm::Attribute::NoSanitizeCoverage);
  }
}

bool names_library(const std::string& flag) {
  return flag != "-lm" && (is_library(flag) || flag.starts_with("-l") || flag.starts_with("-Wl,"));
}

/// From the linker's trace of some symbols, a definition that is not the system's.
std::optional<std::string> foreign_definition(const std::string& trace) {
  static const llvm::Regex kSystem("/(lib(m|c|mvec)[.-][^/]*|libclang_rt[^/]*):");
  for (const std::string& line : split_lines(trace)) {
    if (line.contains("definition of ") && !kSystem.match(line)) return line;
  }
  return std::nullopt;
}

/// The user's flags that concern the back end and the linker.
std::vector<std::string> link_flags(const std::vector<std::string>& flags) {
  std::vector<std::string> kept;
  for (size_t i = 0; i < flags.size(); ++i) {
    const llvm::StringRef flag = flags[i];
    const bool takes_value = flag == "-l" || flag == "-L" || flag == "-mllvm";
    if (is_library(flags[i]) || flag.starts_with("-l") || flag.starts_with("-L") ||
        flag.starts_with("-Wl,") || flag.starts_with("-O") || flag.starts_with("-m") ||
        flag.starts_with("-stdlib=")) {
      kept.push_back(flags[i]);
    }
    if (takes_value && i + 1 < flags.size()) kept.push_back(flags[++i]);
  }
  return kept;
}

}  // namespace

std::optional<std::string> why_not_native(const llvm::Module& module, bool is_for_host,
                                          Platform platform) {
  for (const llvm::Function& function : module) {
    const llvm::StringRef name = function.getName();
    const bool is_device_only =
        !is_for_host && (function.isTargetIntrinsic() || name.starts_with("llvm.nvvm.") ||
                         name.starts_with("__nv_") || name.starts_with("__oc") ||
                         (platform == Platform::OpenCl && name.starts_with("_Z")));
    if (function.isDeclaration() && !function.use_empty() && is_device_only) {
      return "it calls " + llvm::demangle(name) + ", which only its own device has";
    }
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (!is_for_host && call != nullptr && call->isInlineAsm()) {
        return "it has inline assembly for another processor";
      }
    }
  }
  return std::nullopt;
}

void build_native(std::unique_ptr<llvm::Module> plain, std::unique_ptr<llvm::Module> checked,
                  bool tracks_objects, const std::vector<std::string>& flags,
                  const std::filesystem::path& folder, Target& target) {
  const std::string library = folder / "native.so";
  const llvm::Function& entry = *checked->getFunction(kEntry);
  const bool is_kernel = entry.hasFnAttribute(kKernelAttribute);
  const Program::Form form = is_kernel              ? Program::Form::Kernel
                             : is_array_form(entry) ? Program::Form::Array
                                                    : Program::Form::Loop;
  std::vector<std::unique_ptr<llvm::Module>> parts;
  const auto add = [&](std::unique_ptr<llvm::Module> part, const char* name,
                       std::optional<Program>& program) {
    program = {.backend = "cpu",
               .artefact = library,
               .entry = name,
               .form = form,
               .is_checked = &program != &target.subject};
    prepare(*parts.emplace_back(std::move(part)), name, &program == &target.traced);
  };
  if (plain) add(std::move(plain), "modcheck_plain", target.subject);
  // An element's formula steers libFuzzer as well, and costs no launch.
  if (!is_kernel || !target.formula)
    add(llvm::CloneModule(*checked), "modcheck_traced", target.traced);
  add(std::move(checked), "modcheck_checked", target.monitor);
  plain = std::move(parts.front());
  std::string complaint;
  llvm::raw_string_ostream complaints(complaint);
  const auto fails_to_link = [&](std::unique_ptr<llvm::Module>& part) {
    return llvm::Linker::linkModules(*plain, std::move(part));
  };
  if (llvm::any_of(llvm::drop_begin(parts), fails_to_link) ||
      llvm::verifyModule(*plain, &complaints)) {
    throw Unavailable("the target cannot be instrumented: " + complaint);
  }
  plain->setModuleFlag(llvm::Module::Min, "PIC Level", uint32_t{llvm::PICLevel::BigPIC});
  plain->setModuleFlag(llvm::Module::Max, "PIE Level", uint32_t{llvm::PIELevel::Default});
  for (llvm::GlobalValue& value : plain->global_values()) {
    if (!value.isDeclaration()) continue;
    value.setVisibility(llvm::GlobalValue::DefaultVisibility);
    value.setDSOLocal(false);
  }
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(*plain, stream);
  write_file(folder / "native.bc", bitcode);

  std::vector<std::string> command{
      "env",
      "TMPDIR=" + folder.string(),
      llvm_tool("clang++"),
      folder / "native.bc",
      "-o",
      library,
      "-shared",
      "-fPIC",
      "-O2",
      "-w",
      "-fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp,trace-div",
      "-fno-sanitize-link-runtime",
      "-fno-crash-diagnostics",
      "-fuse-ld=lld",
      "--rtlib=compiler-rt",
      "--unwindlib=libgcc"};
  if (tracks_objects) {
    write_file(folder / "object_table.c", object_table_source());
    llvm::append_range(
        command, std::vector<std::string>{"-x", "c", folder / "object_table.c", "-x", "none"});
  }
  const bool links_libraries = llvm::any_of(flags, names_library);
  if (links_libraries) {
    command.insert(command.end(), {"-Xlinker", "--dependency-file=" + library + ".d"});
    for (const std::string& name : exact_functions_used(*plain))
      command.push_back("-Wl,-y," + name);
  }
  llvm::append_range(command, link_flags(flags));
  const ToolResult result = run_tool(command);
  if (!result.succeeded)
    throw InputError("the target cannot be built for this CPU:\n" + result.output);
  if (!links_libraries) return;
  target.dependencies.add(files_read(library + ".d", folder.parent_path()));
  // A shared library finds its own at run time.
  target.dependencies.is_complete = false;
  if (const std::optional<std::string> line = foreign_definition(result.output))
    target.withhold_proof("the C library's function is not the only one: " + *line);
}

}  // namespace modcheck
