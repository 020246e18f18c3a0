#include "targets/front/spirv/spirv_code.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/SCCP.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "targets/routine/checks/explicit_checks.h"
#include "targets/routine/executor/executor.h"
#include "targets/routine/executor/limits.h"
#include "targets/routine/ir_locations.h"
#include "targets/routine/ir_module.h"

namespace modcheck {

SpirvCode::SpirvCode(const SpirvModule& module, Env env, llvm::Function& function, SiteTable& sites,
                     Faults faults)
    : module(module),
      env(env),
      function(function),
      sites(sites),
      ir(function.getContext(), llvm::ConstantFolder(),
         llvm::IRBuilderCallbackInserter([this](llvm::Instruction* made) {
           made->setMetadata(kLocationKind, location_node_);
           ++size_;
         })),
      faults_(faults),
      poison_type_(ir.getIntNTy(faults == Faults::Stop ? kSiteWidth : 1)) {
  retarget_to_host(*function.getParent());
  ir.SetInsertPoint(add_block());
}

void SpirvCode::count_work() {
  constexpr size_t kMostInstructions = 1'000'000;
  if (++size_ > kMostInstructions) throw Unmodelled("is too large once its calls are inlined");
}

void SpirvCode::begin(const SpirvInstruction& instruction) {
  count_work();
  if (instruction.location == location_) return;
  location_ = instruction.location;
  location_node_ = location_node(function.getContext(), location_);
}

llvm::BasicBlock* SpirvCode::add_block() {
  return llvm::BasicBlock::Create(function.getContext(), "", &function);
}

llvm::AllocaInst* SpirvCode::add_slot(llvm::Type* type) {
  ++size_;
  return llvm::IRBuilder<>(&function.getEntryBlock(), function.getEntryBlock().begin())
      .CreateAlloca(type);
}

void SpirvCode::finish() {
  // A block that a jump was made for may have lost it to a gap.
  for (llvm::BasicBlock& block : function) {
    if (block.empty()) llvm::IRBuilder<>(&block).CreateUnreachable();
  }
  llvm::EliminateUnreachableBlocks(function);
  promote_variables(*function.getParent());
  llvm::FunctionAnalysisManager analyses;
  llvm::PassBuilder().registerFunctionAnalyses(analyses);
  llvm::FunctionPassManager passes;
  passes.addPass(llvm::SCCPPass());
  passes.addPass(llvm::ADCEPass());
  passes.run(function, analyses);
}

llvm::Type* SpirvCode::type_of(SpirvId type) {
  if (module[type].opcode == spv::Op::OpTypeBool) return ir.getInt1Ty();
  const std::optional<Type> number = module.number_type(type);
  if (!number) throw Unmodelled("uses " + opcode_name(module[type].opcode));
  if (!is_float(*number)) return ir.getIntNTy(width(*number));
  return number == Type::F16   ? ir.getHalfTy()
         : number == Type::F32 ? ir.getFloatTy()
                               : ir.getDoubleTy();
}

llvm::Value* SpirvCode::number(SpirvId type, Bits bits) {
  llvm::Type* lane = type_of(type);
  return ir.CreateBitCast(
      ir.CreateTrunc(ir.getInt64(bits), ir.getIntNTy(lane->getScalarSizeInBits())), lane);
}

llvm::Value* SpirvCode::site(Hazard hazard, std::string_view cause, const SpirvInstruction& where) {
  if (faults_ == Faults::Pass) return ir.getTrue();
  const std::string text =
      hazard == Hazard::Unmodelled ? std::string(cause) : excerpts_.describe(cause, where.location);
  return ir.getInt32(sites.add({hazard, text, where.location}));
}

llvm::Value* SpirvCode::first(llvm::Value* x, llvm::Value* y) {
  if (x == clean() || x == y) return y;
  if (y == clean()) return x;
  return faults_ == Faults::Pass ? ir.CreateOr(x, y) : select(ir.CreateIsNull(x), y, x);
}

llvm::Value* SpirvCode::select(llvm::Value* condition, llvm::Value* x, llvm::Value* y) {
  if (x == y || condition == ir.getTrue()) return x;
  return condition == ir.getFalse() ? y : ir.CreateSelect(condition, x, y);
}

SpirvScalar SpirvCode::select(llvm::Value* condition, const SpirvScalar& x, const SpirvScalar& y) {
  return {select(condition, x.bits, y.bits), select(condition, x.poison, y.poison)};
}

void SpirvCode::stop_at(llvm::Value* poison) {
  if (faults_ == Faults::Stop) emit_check(ir, poison);
}

void SpirvCode::give_up(std::string_view cause, const SpirvInstruction& where) {
  emit_check(ir, ir.getInt32(sites.add({Hazard::Unmodelled, std::string(cause), where.location})));
  ir.CreateUnreachable();
}

llvm::Value* SpirvCode::loose(llvm::Value* value) {
  llvm::Type* type = value->getType();
  llvm::CallInst* call = ir.CreateCall(
      function.getParent()->getOrInsertFunction(kLoosePrefix + printed(*type), type, type), value);
  allow_removal(*call, llvm::MemoryEffects::none());
  return call;
}

void allow_removal(llvm::CallInst& call, llvm::MemoryEffects effects) {
  call.setMemoryEffects(effects);
  call.setDoesNotThrow();
  call.addFnAttr(llvm::Attribute::WillReturn);
}

std::vector<Term> stand_ins(const SpirvValue& pointer, Builder& builder) {
  std::vector<Term> path;
  for (const SpirvScalar& index : pointer.scalars) {
    const int width = scalar_width(index.bits->getType());
    const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(index.bits);
    path.push_back(fixed != nullptr ? builder.constant(width, fixed->getZExtValue())
                                    : builder.input(width));
  }
  return path;
}

}  // namespace modcheck
