#include <fmt/format.h>
#include <llvm/IR/Module.h>

#include "oracle/errors.h"
#include "targets/front/ptx/ptx_body.h"

namespace modcheck {

namespace {

/// Takes a list in parentheses off the front, if there is one.
std::vector<PtxOperand> take_ptx_list(llvm::ArrayRef<PtxOperand>& operands) {
  if (operands.empty() || operands[0].kind != PtxOperand::Kind::List) return {};
  std::vector<PtxOperand> list = operands[0].parts;
  operands = operands.drop_front();
  return list;
}

/// The type of all the bits of a parameter that a register can be given for.
llvm::Type* ptx_scalar_type(const PtxVariable& variable, llvm::LLVMContext& context) {
  const std::optional<PtxType> type = ptx_type(variable.type, context);
  if (!type || type->is_pair || variable.length) PtxInstruction::fail();
  return type->type;
}

}  // namespace

void PtxBody::call(const std::vector<PtxOperand>& operands) {
  constexpr int kDeepestCall = 64;
  llvm::ArrayRef<PtxOperand> rest = operands;
  const std::vector<PtxOperand> results = take_ptx_list(rest);
  if (rest.empty()) PtxInstruction::fail();
  const auto found = surroundings_.file.functions.find(rest[0].text);
  rest = rest.drop_front();
  const std::vector<PtxOperand> arguments = take_ptx_list(rest);
  // What follows the arguments describes a call through a register.
  if (!rest.empty()) PtxInstruction::fail();
  if (found == surroundings_.file.functions.end())
    throw InputError("the function that is called is not declared: add its `.func`");
  const PtxFunction& callee = found->second;
  if (arguments.size() != callee.parameters.size() || results.size() != callee.results.size())
    throw InputError(fmt::format("give {} its {} arguments and {} results", callee.name,
                                 callee.parameters.size(), callee.results.size()));
  if (callee.body.empty()) return call_system(callee.name, results);
  int depth = 0;
  for (const PtxBody* body = this; body != nullptr; body = body->caller_) {
    if (&body->function_ == &callee || ++depth > kDeepestCall) PtxInstruction::fail();
  }
  if (callee.is_kernel || callee.body.size() > surroundings_.copies_left) PtxInstruction::fail();
  surroundings_.copies_left -= callee.body.size();

  // A `.param` of the caller's is the callee's too. Any other operand is copied.
  llvm::LLVMContext& context = builder_.getContext();
  std::map<std::string, PtxSymbol> bound;
  const auto bind_or_make = [&](const PtxVariable& formal, const PtxOperand& actual) {
    const bool is_name = actual.kind == PtxOperand::Kind::Name && actual.text != "_";
    const bool is_bound = is_name && frame_.symbol(actual.text).space == "param";
    const PtxSymbol& symbol = bound[formal.name] =
        is_bound ? frame_.symbol(actual.text) : make_ptx_variable(formal, *end_->getParent());
    if (symbol.address == nullptr ||
        (is_bound && (formal.space != "param" || ptx_size(formal, context) != symbol.size)))
      PtxInstruction::fail();
    return is_bound ? nullptr : symbol.address;
  };
  for (const auto& [formal, actual] : llvm::zip(callee.parameters, arguments)) {
    llvm::Value* copy = bind_or_make(formal, actual);
    if (copy == nullptr) continue;
    llvm::Value* value = frame_.read(actual, ptx_scalar_type(formal, context));
    builder_.CreateStore(
        builder_.CreateBitCast(value, builder_.getIntNTy(value->getType()->getScalarSizeInBits())),
        copy);
  }
  std::vector<std::tuple<const PtxOperand*, llvm::Value*, llvm::Type*>> copied_results;
  for (const auto& [formal, actual] : llvm::zip(callee.results, results)) {
    if (llvm::Value* copy = bind_or_make(formal, actual)) {
      copied_results.emplace_back(
          &actual, copy,
          builder_.getIntNTy(ptx_scalar_type(formal, context)->getScalarSizeInBits()));
    }
  }
  const llvm::DebugLoc place = builder_.getCurrentDebugLocation();
  PtxBody body(builder_, surroundings_, callee, this);
  for (const auto& [name, symbol] : bound) body.frame().bind(name, symbol);
  body.lower();
  builder_.SetCurrentDebugLocation(place);
  for (const auto& [actual, copy, type] : copied_results)
    frame_.write(*actual, builder_.CreateLoad(type, copy), false);
}

/// The driver supplies these two. Neither's arguments have a bearing on a result.
void PtxBody::call_system(const std::string& name, const std::vector<PtxOperand>& results) {
  if (name == "vprintf" && results.size() == 1) return;
  if (name != "__assertfail") PtxInstruction::fail();
  llvm::Value* text = builder_.CreateGlobalString("", ".str");
  llvm::Type* pointer = builder_.getPtrTy();
  builder_.CreateCall(
      end_->getModule()->getOrInsertFunction(name, builder_.getVoidTy(), pointer, pointer,
                                             builder_.getInt32Ty(), pointer, builder_.getInt64Ty()),
      {text, text, builder_.getInt32(0), text, builder_.getInt64(1)});
  jump(nullptr);
}

}  // namespace modcheck
