#include "targets/front/ptx/ptx_module.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

#include "oracle/errors.h"
#include "oracle/text.h"
#include "targets/front/ptx/ptx_body.h"
#include "targets/front/ptx/ptx_gaps.h"
#include "targets/front/ptx/ptx_locations.h"
#include "targets/front/ptx/ptx_parameters.h"
#include "targets/front/ptx/ptx_passes.h"

namespace modcheck {

namespace {

class PtxModuleWriter {
 public:
  PtxModuleWriter(const PtxFile& file, const PtxOrigin& origin)
      : origin_(origin),
        module_(file.path, context_),
        builder_(context_),
        lines_(module_),
        locations_(file, origin.is_library),
        surroundings_{.file = file} {
    constexpr auto kTriple = "nvptx64-nvidia-cuda";
#if LLVM_VERSION_MAJOR >= 21
    module_.setTargetTriple(llvm::Triple(kTriple));
#else
    module_.setTargetTriple(kTriple);
#endif
    module_.setDataLayout("e-i64:64-i128:128-v16:16-v32:32-n16:32:64");
    surroundings_.locate = [this](const PtxOperation& operation) {
      const std::optional<Location> location = locations_.of(operation);
      return location ? lines_.at(*location) : builder_.getCurrentDebugLocation();
    };
  }

  void add_kernel(const PtxFunction& kernel) {
    std::vector<llvm::Type*> types;
    for (const PtxVariable& parameter : kernel.parameters) {
      if (parameter.space != "param" || !ptx_size(parameter, context_) ||
          !parameter.initial_values.empty() || ptx_type(parameter.type, context_)->is_pair) {
        throw InputError(fmt::format(
            "{}:{}: the parameter {} is not understood: pass a number, a struct or a pointer to "
            "global memory",
            surroundings_.file.path, kernel.line, parameter.name));
      }
      types.push_back(parameter.length ? builder_.getPtrTy()
                                       : ptx_type(parameter.type, context_)->type);
    }
    llvm::Function& draft = start(kernel, builder_.getVoidTy(), types);
    PtxBody body(builder_, surroundings_, kernel);
    for (const auto& [parameter, argument] : llvm::zip(kernel.parameters, draft.args())) {
      if (parameter.length) {
        body.frame().bind(parameter.name, {&argument, "param", *ptx_size(parameter, context_)});
      } else {
        builder_.CreateStore(&argument, declare(body, parameter));
      }
    }
    body.lower();
    builder_.CreateRetVoid();
    simplify_ptx(draft);
    llvm::Function& typed = type_ptx_parameters(draft, kernel);
    describe_launch(typed, kernel);
    finish(typed);
  }

  void add_function(const PtxFunction& function, Type type) {
    llvm::Type* bits = builder_.getIntNTy(width(type));
    llvm::Type* operand = is_float(type) ? ptx_type(name(type), context_)->type : bits;
    llvm::Type* passed = builder_.getIntNTy(8 * *ptx_size(function.results[0], context_));
    llvm::Function& scalar = start(function, operand, {operand, operand});
    PtxBody body(builder_, surroundings_, function);
    for (const auto& [parameter, argument] : llvm::zip(function.parameters, scalar.args())) {
      llvm::Value* value =
          builder_.CreateIntCast(builder_.CreateBitCast(&argument, bits), passed, is_signed(type));
      builder_.CreateAlignedStore(value, declare(body, parameter), llvm::Align(1));
    }
    llvm::Value* result = declare(body, function.results[0]);
    body.lower();
    result = builder_.CreateAlignedLoad(passed, result, llvm::Align(1));
    builder_.CreateRet(builder_.CreateBitCast(builder_.CreateTrunc(result, bits), operand));
    finish(scalar);
  }

  PtxGaps write(const std::filesystem::path& output) {
    lines_.finish();
    std::string bitcode;
    llvm::raw_string_ostream stream(bitcode);
    llvm::WriteBitcodeToFile(module_, stream);
    write_file(output, bitcode);
    return gaps_;
  }

 private:
  llvm::Function& start(const PtxFunction& source, llvm::Type* result,
                        llvm::ArrayRef<llvm::Type*> parameters) {
    llvm::Function* function =
        llvm::Function::Create(llvm::FunctionType::get(result, parameters, false),
                               llvm::GlobalValue::ExternalLinkage, source.name, module_);
    const Location location = origin_.location.value_or(locations_.of(source));
    lines_.start(*function, location);
    builder_.SetInsertPoint(llvm::BasicBlock::Create(context_, "", function));
    builder_.SetCurrentDebugLocation(lines_.at(location));
    return *function;
  }

  static llvm::Value* declare(PtxBody& body, const PtxVariable& variable) {
    body.frame().declare(variable);
    return body.frame().symbol(variable.name).address;
  }

  void describe_launch(llvm::Function& function, const PtxFunction& kernel) const {
    function.setCallingConv(llvm::CallingConv::PTX_Kernel);
    for (llvm::Argument& argument : function.args()) {
      const unsigned i = argument.getArgNo();
      argument.setName(i < origin_.parameter_names.size() ? origin_.parameter_names[i]
                                                          : fmt::format("param_{}", i));
    }
    for (const auto& [directive, numbers] : kernel.directives) {
      if (directive == "reqntid" || directive == "maxntid")
        function.addFnAttr("nvvm." + directive, join(numbers, ","));
    }
    if (origin_.lanes > 0) function.addFnAttr("modcheck.lanes", std::to_string(origin_.lanes));
    function.addFnAttr("modcheck.numbers", fmt::to_string(fmt::join(origin_.numbers, ",")));
  }

  void finish(llvm::Function& function) {
    simplify_ptx(function);
    finish_ptx(function);
    if (std::optional<std::string> gap = first_ptx_gap(function))
      gaps_[function.getName().str()] = std::move(*gap);
  }

  const PtxOrigin& origin_;
  llvm::LLVMContext context_;
  llvm::Module module_;
  llvm::IRBuilder<> builder_;
  DebugLines lines_;
  PtxLocations locations_;
  PtxSurroundings surroundings_;
  PtxGaps gaps_;
};

}  // namespace

PtxGaps lower_ptx_kernels(const PtxFile& file, const PtxOrigin& origin,
                          const std::filesystem::path& output) {
  PtxModuleWriter writer(file, origin);
  for (const PtxFunction& function : llvm::make_second_range(file.functions)) {
    if (function.is_kernel && !function.body.empty()) writer.add_kernel(function);
  }
  return writer.write(output);
}

PtxGaps lower_ptx_function(const PtxFile& file, const PtxFunction& function, Type type,
                           const std::filesystem::path& output) {
  const PtxOrigin origin;
  PtxModuleWriter writer(file, origin);
  writer.add_function(function, type);
  return writer.write(output);
}

bool takes_two_operands(const PtxFunction& function, Type type) {
  if (function.is_kernel || function.parameters.size() != 2 || function.results.size() != 1)
    return false;
  llvm::LLVMContext context;
  const std::optional<uint64_t> size = ptx_size(function.results[0], context);
  const auto fits = [&](const PtxVariable& variable) {
    const bool is_plain =
        !variable.register_count && variable.initial_values.empty() &&
        (variable.space == "param" || (variable.space == "reg" && !variable.length));
    return is_plain && ptx_size(variable, context) == size;
  };
  // A narrow integer is passed in 32 bits.
  const uint64_t bytes = width(type) / 8;
  return fits(function.results[0]) && llvm::all_of(function.parameters, fits) &&
         (size == bytes || (size == 4 && bytes < 4 && !is_float(type)));
}

}  // namespace modcheck
