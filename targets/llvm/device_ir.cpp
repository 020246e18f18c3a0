#include "targets/llvm/device_ir.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

#include <boost/algorithm/string.hpp>
#include <map>

#include "oracle/text.h"
#include "oracle/type.h"
#include "targets/lifting/hazard_log.h"

namespace modcheck {

namespace {

using llvm::CmpInst;
using llvm::Value;
using Intrinsic = llvm::Intrinsic::ID;
using Words = std::vector<std::string>;

Words split(std::string_view text, const char* separators) {
  Words words;
  boost::split(words, text, boost::is_any_of(separators));
  std::erase(words, "");
  return words;
}

/// One `asm` statement, by the PTX ISA. Registers hold bits, and each instruction says how to read
/// them. It throws Unmodelled for what it does not know.
class PtxBlock {
 public:
  explicit PtxBlock(llvm::CallInst& call) : call_(call), builder_(&call) {}

  Value* translate() {
    const auto& code = *llvm::cast<llvm::InlineAsm>(call_.getCalledOperand());
    const llvm::InlineAsm::ConstraintInfoVector constraints = code.ParseConstraints();
    const auto outputs = llvm::count_if(constraints, [](const auto& constraint) {
      return constraint.Type == llvm::InlineAsm::isOutput;
    });
    if (outputs != 1 || constraints[0].isIndirect) fail();
    for (unsigned i = 0; i < call_.arg_size(); ++i)
      write(static_cast<int>(i) + 1 == constraints[0].MatchingInput ? "$0"
                                                                    : "$" + std::to_string(i + 1),
            call_.getArgOperand(i));
    for (const std::string& statement : split(std::string(code.getAsmString()), ";")) {
      const Words words = split(statement, " \t\n,{}");
      if (!words.empty() && words[0] != ".reg") run(words);
    }
    return read("$0", call_.getType());
  }

 private:
  [[noreturn]] static void fail() { throw Unmodelled("uses inline PTX"); }

  llvm::Type* type_of(const std::string& name) {
    const std::map<std::string, llvm::Type*> floats{{"f16", builder_.getHalfTy()},
                                                    {"bf16", builder_.getBFloatTy()},
                                                    {"f32", builder_.getFloatTy()},
                                                    {"f64", builder_.getDoubleTy()}};
    if (floats.contains(name)) return floats.at(name);
    for (const unsigned bits : {8, 16, 32, 64}) {
      if (name.substr(1) == std::to_string(bits) &&
          std::string_view("sub").find(name[0]) != std::string_view::npos)
        return builder_.getIntNTy(bits);
    }
    fail();
  }

  void write(const std::string& name, Value* value) {
    if (!value->getType()->isIntegerTy() && !value->getType()->isFloatingPointTy()) fail();
    registers_[name] =
        builder_.CreateBitCast(value, builder_.getIntNTy(value->getType()->getScalarSizeInBits()));
  }

  Value* read(const std::string& name, llvm::Type* type) {
    if (!type->isIntegerTy() && !type->isFloatingPointTy()) fail();
    llvm::Type* bits = builder_.getIntNTy(type->getScalarSizeInBits());
    if (registers_.contains(name))
      return builder_.CreateBitCast(builder_.CreateZExtOrTrunc(registers_[name], bits), type);
    llvm::StringRef digits = llvm::StringRef(name).rtrim('U');
    const bool is_float =
        digits.consume_front_insensitive("0f") || digits.consume_front_insensitive("0d");
    const bool is_negative = digits.consume_front("-");
    uint64_t number = 0;
    if (digits.getAsInteger(is_float ? 16 : 0, number) ||
        (is_float == type->isIntegerTy() && number != 0 && !is_float))
      fail();
    return builder_.CreateBitCast(
        builder_.CreateTrunc(builder_.getInt64(is_negative ? -number : number), bits), type);
  }

  bool take(std::string_view modifier) { return std::erase(modifiers_, modifier) > 0; }

  void run(const Words& words) {
    modifiers_ = split(words[0], ".");
    if (modifiers_.size() < 2 || words.size() < 3) fail();
    const std::string op = modifiers_.front();
    const std::string suffix = modifiers_.back();
    modifiers_ = {modifiers_.begin() + 1, modifiers_.end() - 1};
    llvm::Type* type = type_of(suffix);
    // `mov.b32 d, {low, high}` packs two halves.
    if (op == "mov" && words.size() == 4)
      type = builder_.getIntNTy(type->getScalarSizeInBits() / 2);
    std::vector<Value*> x;
    for (size_t i = 2; i < words.size(); ++i)
      x.push_back(read(words[i], op == "selp" && i == 4 ? builder_.getInt1Ty() : type));
    if (op == "mov" && x.size() == 2 && registers_.contains(words[3]) &&
        registers_[words[3]]->getType() != type)
      fail();

    Value* result = op == "cvt" && x.size() == 1    ? convert(x[0], suffix[0] == 's')
                    : op == "setp" && x.size() == 2 ? compare(x[0], x[1], suffix[0] == 's')
                    : op == "selp" && x.size() == 3 ? builder_.CreateSelect(x[2], x[0], x[1])
                    : op == "mov" && x.size() == 1  ? x[0]
                    : type->isIntegerTy()           ? on_integers(op, x, suffix[0] == 's')
                                                    : on_floats(op, x);
    if (!modifiers_.empty()) fail();
    write(words[1], result);
  }

  Value* on_integers(const std::string& op, const std::vector<Value*>& x, bool has_sign) {
    if (x.size() != 2) fail();
    const unsigned bits = x[0]->getType()->getScalarSizeInBits();
    const auto wide = [&](int i) {
      return builder_.CreateIntCast(x[i], builder_.getIntNTy(2 * bits), has_sign);
    };
    if (op == "mov") return builder_.CreateOr(wide(0), builder_.CreateShl(wide(1), bits));
    if (op == "add") return builder_.CreateAdd(x[0], x[1]);
    if (op == "sub") return builder_.CreateSub(x[0], x[1]);
    if (op == "mul" && take("lo")) return builder_.CreateMul(x[0], x[1]);
    if (op == "mul" && take("hi"))
      return builder_.CreateTrunc(builder_.CreateLShr(builder_.CreateMul(wide(0), wide(1)), bits),
                                  x[0]->getType());
    fail();
  }

  Value* on_floats(const std::string& op, const std::vector<Value*>& x) {
    // Without `.rn` the assembler may fuse a product into a sum.
    llvm::FastMathFlags flags;
    flags.setAllowContract(!take("rn"));
    flags.setApproxFunc(take("approx") || take("full"));
    if (flags.approxFunc()) take("ftz");
    const llvm::IRBuilderBase::FastMathFlagGuard restore(builder_);
    builder_.setFastMathFlags(flags);
    if (op == "neg" && x.size() == 1) return builder_.CreateFNeg(x[0]);
    if (op == "rcp" && x.size() == 1)
      return builder_.CreateFDiv(llvm::ConstantFP::get(x[0]->getType(), 1), x[0]);
    if (op == "add" && x.size() == 2) return builder_.CreateFAdd(x[0], x[1]);
    if (op == "sub" && x.size() == 2) return builder_.CreateFSub(x[0], x[1]);
    if (op == "mul" && x.size() == 2) return builder_.CreateFMul(x[0], x[1]);
    if (op == "div" && x.size() == 2) return builder_.CreateFDiv(x[0], x[1]);
    const std::map<std::pair<std::string, size_t>, Intrinsic> calls{
        {{"abs", 1}, llvm::Intrinsic::fabs},
        {{"min", 2}, llvm::Intrinsic::minnum},
        {{"max", 2}, llvm::Intrinsic::maxnum},
        {{"fma", 3}, llvm::Intrinsic::fma}};
    const auto call = calls.find({op, x.size()});
    if (call == calls.end()) fail();
    return builder_.CreateIntrinsic(call->second, {x[0]->getType()}, x);
  }

  Value* compare(Value* x, Value* y, bool has_sign) {
    const std::map<std::string, std::pair<CmpInst::Predicate, CmpInst::Predicate>> tests{
        {"eq", {CmpInst::FCMP_OEQ, CmpInst::ICMP_EQ}},
        {"ne", {CmpInst::FCMP_ONE, CmpInst::ICMP_NE}},
        {"lt", {CmpInst::FCMP_OLT, CmpInst::ICMP_ULT}},
        {"le", {CmpInst::FCMP_OLE, CmpInst::ICMP_ULE}},
        {"gt", {CmpInst::FCMP_OGT, CmpInst::ICMP_UGT}},
        {"ge", {CmpInst::FCMP_OGE, CmpInst::ICMP_UGE}}};
    for (const auto& [name, predicates] : tests) {
      const auto [on_floats, on_unsigned] = predicates;
      if (x->getType()->isFloatingPointTy()) {
        if (take(name)) return builder_.CreateFCmp(on_floats, x, y);
        if (take(name + "u"))
          return builder_.CreateFCmp(CmpInst::getUnorderedPredicate(on_floats), x, y);
      } else if (take(name)) {
        return builder_.CreateICmp(
            has_sign ? llvm::ICmpInst::getSignedPredicate(on_unsigned) : on_unsigned, x, y);
      }
    }
    fail();
  }

  Value* convert(Value* x, bool from_signed) {
    if (modifiers_.empty()) fail();
    const std::string name = modifiers_.back();
    modifiers_.pop_back();
    llvm::Type* to = type_of(name);
    llvm::Type* from = x->getType();
    if (from->isIntegerTy()) {
      if (to->isIntegerTy() || !take("rn")) fail();
      return from_signed ? builder_.CreateSIToFP(x, to) : builder_.CreateUIToFP(x, to);
    }
    for (const auto& [mode, rounding] : {std::pair{"rni", llvm::Intrinsic::roundeven},
                                         {"rzi", llvm::Intrinsic::trunc},
                                         {"rmi", llvm::Intrinsic::floor},
                                         {"rpi", llvm::Intrinsic::ceil}}) {
      if (take(mode)) x = builder_.CreateUnaryIntrinsic(rounding, x);
    }
    if (!to->isIntegerTy()) {
      if (from != to && from->getScalarSizeInBits() == to->getScalarSizeInBits()) fail();
      take("rn");
      return builder_.CreateFPCast(x, to);
    }
    const unsigned bits = to->getScalarSizeInBits();
    if (bits == 8) fail();
    Value* number = builder_.CreateIntrinsic(
        name[0] == 's' ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat, {to, from},
        {x});
    // A NaN gives zero, or with a 64-bit side the top bit alone.
    if (bits < 64 && !from->isDoubleTy()) return number;
    return builder_.CreateSelect(builder_.CreateFCmpUNO(x, x),
                                 builder_.getInt(llvm::APInt::getSignMask(bits)), number);
  }

  llvm::CallInst& call_;
  llvm::IRBuilder<> builder_;
  std::map<std::string, Value*> registers_;
  /// Of the instruction in hand, those that nothing has taken yet.
  Words modifiers_;
};

Value* flushed(llvm::IRBuilderBase& builder, Value* x) {
  Value* bits = builder.CreateBitCast(x, builder.getInt32Ty());
  Value* is_tiny = builder.CreateIsNull(builder.CreateAnd(bits, infinity(Type::F32)));
  return builder.CreateBitCast(
      builder.CreateSelect(is_tiny, builder.CreateAnd(bits, sign_bit(Type::F32)), bits),
      x->getType());
}

}  // namespace

void translate_inline_ptx(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr || !call->isInlineAsm()) continue;
      try {
        call->replaceAllUsesWith(PtxBlock(*call).translate());
        call->eraseFromParent();
      } catch (const Unmodelled&) {
        continue;
      }
    }
  }
}

void flush_subnormals(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.getDenormalMode(llvm::APFloat::IEEEsingle()) !=
        llvm::DenormalMode::getPreserveSign())
      continue;
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      if (!llvm::isa<llvm::BinaryOperator, llvm::FCmpInst>(instruction) ||
          !instruction.getOperand(0)->getType()->isFloatTy())
        continue;
      llvm::IRBuilder<> builder(&instruction);
      llvm::Instruction* copy = instruction.clone();
      for (llvm::Use& operand : copy->operands()) operand.set(flushed(builder, operand));
      builder.Insert(copy);
      instruction.replaceAllUsesWith(copy->getType()->isFloatTy() ? flushed(builder, copy) : copy);
      instruction.eraseFromParent();
    }
  }
}

}  // namespace modcheck
