#include "targets/routine/ir_module.h"

#include <fmt/format.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Scalar/ScalarizeMaskedMemIntrin.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/routine/ir_locations.h"

namespace modcheck {
namespace {

#if LLVM_VERSION_MAJOR >= 21
using TripleArgument = llvm::Triple;
#else
using TripleArgument = std::string;
#endif

const llvm::TargetMachine& host_machine() {
  static const std::unique_ptr<llvm::TargetMachine> kMachine = [] {
    llvm::InitializeNativeTarget();
    const TripleArgument triple(llvm::sys::getDefaultTargetTriple());
    std::string error;
    const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
    if (target == nullptr) throw Unavailable(error);
    return std::unique_ptr<llvm::TargetMachine>(
        target->createTargetMachine(triple, "", "", {}, std::nullopt));
  }();
  return *kMachine;
}

/// LLVM's parser recurses with no limit of its own.
void require_shallow(const std::string& name, const std::vector<std::string>& lines) {
  constexpr int kMaxNesting = 500;
  int depth = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    bool is_quoted = false;
    for (const char c : lines[i]) {
      if (c == ';' && !is_quoted) break;
      is_quoted = is_quoted != (c == '"');
      if (!is_quoted)
        depth += c == '(' || c == '[' || c == '{' || c == '<'   ? 1
                 : c == ')' || c == ']' || c == '}' || c == '>' ? -1
                                                                : 0;
      if (depth > kMaxNesting)
        throw InputError(fmt::format("{}:{}: nested more than {} deep", name, i + 1, kMaxNesting));
    }
  }
}

std::unique_ptr<llvm::Module> parse_text(const std::string& name, const std::string& contents,
                                         llvm::LLVMContext& context) {
  const std::vector<std::string> lines = split_lines(contents);
  require_shallow(name, lines);
  const std::string text = join(lines, "\n");
  auto module = std::make_unique<llvm::Module>(name, context);
  llvm::SMDiagnostic error;
  // LLVM's usual entry point aborts on a broken module that has debug information.
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, name), llvm::SMLoc());
  if (llvm::LLParser(text, sources, error, module.get(), nullptr, context).Run(false)) {
    std::string message;
    llvm::raw_string_ostream stream(message);
    error.print(nullptr, stream, false);
    throw InputError(std::string(trim(message)));
  }
  attach_text_locations(*module, lines);
  return module;
}

std::unique_ptr<llvm::Module> parse_bitcode(const std::string& name, const std::string& contents,
                                            llvm::LLVMContext& context) {
  auto module = llvm::parseBitcodeFile(llvm::MemoryBufferRef(contents, name), context);
  if (module) return std::move(*module);
  throw InputError(fmt::format("{} is not bitcode that LLVM {} reads: {}", name, LLVM_VERSION_MAJOR,
                               llvm::toString(module.takeError())));
}

/// The verifier names no line, but it prints the instructions that it objects to.
Location blamed_location(const llvm::Module& module, const std::string& complaint) {
  for (const llvm::Function& function : module) {
    if (function.isDeclaration() || !llvm::verifyFunction(function)) continue;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const std::string text = printed(instruction);
      if (complaint.contains(text.substr(0, text.find(", !")))) {
        return location_of(instruction).value_or(location_of(function));
      }
    }
    return location_of(function);
  }
  return {module.getModuleIdentifier()};
}

}  // namespace

void keep_only_entry(llvm::Module& module) {
  for (const char* list : {"llvm.used", "llvm.compiler.used"}) {
    if (llvm::GlobalVariable* used = module.getNamedGlobal(list)) used->eraseFromParent();
  }
  for (llvm::GlobalValue& value : module.global_values()) {
    if (value.isDeclaration() || value.getName() == kEntry || value.hasAppendingLinkage()) continue;
    value.setLinkage(llvm::GlobalValue::InternalLinkage);
    // Under the library's name, the optimiser and the back end would take it for the library's.
    if (llvm::isa<llvm::Function>(value) && !value.getName().starts_with("_Z") &&
        !value.getName().ends_with(".own"))
      value.setName(value.getName() + ".own");
    if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(&value)) object->setComdat(nullptr);
  }
  llvm::ModuleAnalysisManager analyses;
  llvm::GlobalDCEPass().run(module, analyses);
}

std::unique_ptr<llvm::Module> load_module(const std::filesystem::path& file,
                                          llvm::LLVMContext& context) {
  const std::string contents = read_file(file);
  const auto parse = lower_case(file.extension().string()) == ".bc" ? parse_bitcode : parse_text;
  std::unique_ptr<llvm::Module> module = parse(file.string(), contents, context);
  std::string complaint;
  llvm::raw_string_ostream stream(complaint);
  bool broken_debug_info = false;
  if (llvm::verifyModule(*module, &stream, &broken_debug_info)) {
    throw InputError(fmt::format("{}: invalid LLVM IR: {}",
                                 blamed_location(*module, complaint).text(), trim(complaint)));
  }
  if (!broken_debug_info) attach_debug_locations(*module);
  llvm::StripDebugInfo(*module);
  // Triton names no target until it makes PTX.
  const auto is_of_nvidia = [](const llvm::Function& function) {
    return function.getCallingConv() == llvm::CallingConv::PTX_Kernel ||
           function.getName().starts_with("llvm.nvvm.");
  };
  if (llvm::Triple(module->getTargetTriple()).str().empty() && llvm::any_of(*module, is_of_nvidia))
    module->setTargetTriple(TripleArgument("nvptx64-nvidia-cuda"));
  return module;
}

bool is_array_form(const llvm::Function& function) {
  const auto is_pointer = [](const llvm::Argument& argument) {
    return argument.getType()->isPointerTy();
  };
  return !function.hasFnAttribute(kKernelAttribute) && function.arg_size() == 4 &&
         function.getReturnType()->isVoidTy() &&
         llvm::all_of(llvm::drop_end(function.args()), is_pointer) &&
         function.getArg(3)->getType()->isIntegerTy(64);
}

void isolate_entry(llvm::Module& module, llvm::Function& function, std::optional<Bits> divisor) {
  llvm::Function* entry = llvm::Function::Create(
      function.getFunctionType(), llvm::GlobalValue::ExternalLinkage, kEntry, module);
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", entry));
  std::vector<llvm::Value*> arguments;
  for (llvm::Argument& argument : entry->args()) arguments.push_back(&argument);
  llvm::Value*& b = arguments[1];
  if (divisor && !is_array_form(*entry)) {
    b = builder.CreateBitCast(builder.getIntN(b->getType()->getScalarSizeInBits(), *divisor),
                              b->getType());
  }
  llvm::CallInst* call = builder.CreateCall(&function, arguments);
  call->setCallingConv(function.getCallingConv());
  // Inlined even past the usual limits, so that the back end sees the constant.
  if (divisor && !function.hasOptNone()) call->addFnAttr(llvm::Attribute::AlwaysInline);
  builder.CreateRet(is_array_form(*entry) ? nullptr : call);
  keep_only_entry(module);
}

void promote_variables(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    std::vector<llvm::AllocaInst*> variables;
    for (llvm::Instruction& instruction : function.getEntryBlock()) {
      auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (variable != nullptr && !variable->getAllocatedType()->isAggregateType() &&
          llvm::isAllocaPromotable(variable))
        variables.push_back(variable);
    }
    llvm::DominatorTree dominators(function);
    llvm::PromoteMemToReg(variables, dominators);
  }
}

void split_masked_accesses(llvm::Module& module) {
  if (llvm::none_of(module, [](const llvm::Function& function) {
        return function.getName().starts_with("llvm.masked.");
      }))
    return;
  llvm::FunctionAnalysisManager analyses;
  llvm::PassBuilder().registerFunctionAnalyses(analyses);
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) llvm::ScalarizeMaskedMemIntrinPass().run(function, analyses);
  }
}

void link_definitions(llvm::Module& module, std::unique_ptr<llvm::Module> library) {
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded)) {
    throw Unavailable("the built-in functions do not link with this target");
  }
  keep_only_entry(module);
}

bool is_host(const llvm::Triple& triple) {
  return triple.str().empty() || triple.getArchName() == "unknown" ||
         triple.getArch() == host_machine().getTargetTriple().getArch();
}

llvm::DataLayout host_layout() { return host_machine().createDataLayout(); }

void retarget_to_host(llvm::Module& module) {
  const llvm::TargetMachine& host = host_machine();
  const llvm::Triple source(module.getTargetTriple());
  module.setTargetTriple(TripleArgument(host.getTargetTriple().str()));
  module.setDataLayout(host.createDataLayout());
  if (source.getArch() == host.getTargetTriple().getArch()) return;
  for (llvm::NamedMDNode& list : llvm::make_early_inc_range(module.named_metadata())) {
    module.eraseNamedMetadata(&list);
  }
  for (llvm::Function& function : module) {
    function.setCallingConv(llvm::CallingConv::C);
    for (const char* attribute : {"target-cpu", "target-features", "tune-cpu"}) {
      function.removeFnAttr(attribute);
    }
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
        call->setCallingConv(llvm::CallingConv::C);
      }
    }
  }
}

std::optional<Type> float_type(const llvm::Type* type) {
  if (type->isHalfTy()) return Type::F16;
  if (type->isBFloatTy()) return Type::BF16;
  if (type->isFloatTy()) return Type::F32;
  if (type->isDoubleTy()) return Type::F64;
  return std::nullopt;
}

}  // namespace modcheck
