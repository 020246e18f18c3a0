#include "targets/front/ptx/ptx_translator.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

#include <boost/algorithm/string.hpp>
#include <map>

#include "targets/front/ptx/ptx_instruction.h"
#include "targets/routine/ir_locations.h"

namespace modcheck {

namespace {

using llvm::CmpInst;
using llvm::Value;
using Words = std::vector<std::string>;

Words split_at_any(std::string_view text, const char* separators) {
  Words words;
  boost::split(words, text, boost::is_any_of(separators));
  std::erase(words, "");
  return words;
}

/// Splits at the commas that are outside braces.
Words operands_of(llvm::StringRef text) {
  Words operands(1);
  int depth = 0;
  for (const char c : text) {
    depth += c == '{' ? 1 : c == '}' ? -1 : 0;
    if (c == ',' && depth == 0) {
      operands.emplace_back();
    } else if (std::isspace(static_cast<unsigned char>(c)) == 0) {
      operands.back() += c;
    }
  }
  return operands;
}

Value* compare(PtxInstruction& instruction) {
  static const std::map<std::string, std::pair<CmpInst::Predicate, CmpInst::Predicate>> kTests{
      {"eq", {CmpInst::FCMP_OEQ, CmpInst::ICMP_EQ}},
      {"ne", {CmpInst::FCMP_ONE, CmpInst::ICMP_NE}},
      {"lt", {CmpInst::FCMP_OLT, CmpInst::ICMP_ULT}},
      {"le", {CmpInst::FCMP_OLE, CmpInst::ICMP_ULE}},
      {"gt", {CmpInst::FCMP_OGT, CmpInst::ICMP_UGT}},
      {"ge", {CmpInst::FCMP_OGE, CmpInst::ICMP_UGE}}};
  static const std::map<std::string, CmpInst::Predicate> kUnsignedTests{{"lo", CmpInst::ICMP_ULT},
                                                                        {"ls", CmpInst::ICMP_ULE},
                                                                        {"hi", CmpInst::ICMP_UGT},
                                                                        {"hs", CmpInst::ICMP_UGE}};
  llvm::IRBuilderBase& builder = instruction.builder;
  Value* x = instruction.source(0);
  Value* y = instruction.source(1);
  const bool is_float = x->getType()->isFloatingPointTy();
  if (is_float && instruction.take("ftz")) {
    x = flushed(builder, x);
    y = flushed(builder, y);
  }
  for (const auto& [name, predicates] : kTests) {
    const auto [on_floats, on_unsigned] = predicates;
    if (is_float && instruction.take(name + "u"))
      return builder.CreateFCmp(CmpInst::getUnorderedPredicate(on_floats), x, y);
    if (!instruction.take(name)) continue;
    if (is_float) return builder.CreateFCmp(on_floats, x, y);
    return builder.CreateICmp(instruction.types.back().is_signed
                                  ? llvm::ICmpInst::getSignedPredicate(on_unsigned)
                                  : on_unsigned,
                              x, y);
  }
  for (const auto& [name, predicate] : kUnsignedTests) {
    if (!is_float && instruction.take(name)) return builder.CreateICmp(predicate, x, y);
  }
  PtxInstruction::fail();
}

/// Straight-line PTX in place of one call. It throws Unmodelled for what it does not know.
class PtxBlock {
 public:
  explicit PtxBlock(llvm::CallInst& call)
      : call_(call),
        builder_(call.getContext(), llvm::ConstantFolder(),
                 llvm::IRBuilderCallbackInserter(
                     [&call](llvm::Instruction* made) { copy_location(call, *made); })) {
    builder_.SetInsertPoint(&call);
  }

  /// The operands are numbered outputs first. `tied` gives the output that an input is also.
  Value* translate(const std::string& text, const std::map<unsigned, unsigned>& tied) {
    llvm::Type* type = call_.getType();
    if (type->isVoidTy()) PtxInstruction::fail();
    const unsigned outputs = type->isStructTy() ? type->getStructNumElements() : 1;
    for (const auto& [input, output] : tied) aliases_[numbered(input)] = numbered(output);
    for (unsigned i = 0; i < call_.arg_size(); ++i)
      write(numbered(outputs + i), call_.getArgOperand(i), true);
    const std::map<std::string, Register> inputs = registers_;
    for (const std::string& statement : split_at_any(without_comments(text), ";")) run(statement);
    // The compiler takes an input's register for unchanged.
    for (unsigned i = outputs; i < outputs + call_.arg_size(); ++i) {
      if (!tied.contains(i) && registers_.at(numbered(i)).bits != inputs.at(numbered(i)).bits)
        PtxInstruction::fail();
    }
    if (outputs == 1) return read(numbered(0), type);
    Value* result = llvm::Constant::getNullValue(type);
    for (unsigned i = 0; i < outputs; ++i)
      result =
          builder_.CreateInsertValue(result, read(numbered(i), type->getStructElementType(i)), i);
    return result;
  }

 private:
  struct Register {
    Value* bits = nullptr;
    /// How it fills a register that is wider than what was written.
    bool is_signed = false;
  };

  static std::string numbered(unsigned i) { return "$" + std::to_string(i); }

  static std::string without_comments(const std::string& text) {
    std::string code;
    for (const std::string& line : split_at_any(text, "\n"))
      code += line.substr(0, line.find("//")) + "\n";
    return code;
  }

  std::optional<PtxType> type_named(const std::string& name) {
    const std::map<std::string, llvm::Type*> named{{"pred", builder_.getInt1Ty()},
                                                   {"f16", builder_.getHalfTy()},
                                                   {"bf16", builder_.getBFloatTy()},
                                                   {"f32", builder_.getFloatTy()},
                                                   {"f64", builder_.getDoubleTy()}};
    if (named.contains(name)) return PtxType{named.at(name)};
    for (const unsigned bits : {8, 16, 32, 64}) {
      if (name.substr(1) == std::to_string(bits) && llvm::StringRef("sub").contains(name[0]))
        return PtxType{builder_.getIntNTy(bits), name[0] == 's'};
    }
    return std::nullopt;
  }

  llvm::Type* bits_of(llvm::Type* type) {
    if (!type->isIntegerTy() && !type->isFloatingPointTy()) PtxInstruction::fail();
    return builder_.getIntNTy(type->getScalarSizeInBits());
  }

  const std::string& resolved(const std::string& name) const {
    const auto alias = aliases_.find(name);
    return alias == aliases_.end() ? name : alias->second;
  }

  /// `{low, high}` is one value, in equal parts.
  void write(const std::string& name, Value* value, bool is_signed) {
    Value* bits = builder_.CreateBitCast(value, bits_of(value->getType()));
    if (!name.starts_with('{')) {
      if (name.find_first_of("|[") != std::string::npos) PtxInstruction::fail();
      registers_[resolved(name)] = {bits, is_signed};
      return;
    }
    const Words parts = split_at_any(name, "{},");
    const unsigned width =
        bits->getType()->getScalarSizeInBits() / std::max<size_t>(parts.size(), 1);
    for (size_t i = 0; i < parts.size(); ++i) {
      write(parts[i],
            builder_.CreateTrunc(builder_.CreateLShr(bits, i * width), builder_.getIntNTy(width)),
            false);
    }
  }

  Value* read(const std::string& name, llvm::Type* type) {
    llvm::Type* bits = bits_of(type);
    if (name.starts_with('!')) return builder_.CreateNot(read(name.substr(1), type));
    if (name.starts_with('{')) {
      const Words parts = split_at_any(name, "{},");
      const unsigned width = bits->getScalarSizeInBits() / std::max<size_t>(parts.size(), 1);
      Value* whole = llvm::Constant::getNullValue(bits);
      for (size_t i = 0; i < parts.size(); ++i) {
        Value* part = builder_.CreateZExt(read(parts[i], builder_.getIntNTy(width)), bits);
        whole = builder_.CreateOr(whole, builder_.CreateShl(part, i * width));
      }
      return builder_.CreateBitCast(whole, type);
    }
    const auto found = registers_.find(resolved(name));
    if (found == registers_.end()) return literal(name, type);
    return builder_.CreateBitCast(
        builder_.CreateIntCast(found->second.bits, bits, found->second.is_signed), type);
  }

  Value* literal(llvm::StringRef text, llvm::Type* type) {
    const bool is_single = text.consume_front_insensitive("0f");
    const bool is_double = !is_single && text.consume_front_insensitive("0d");
    uint64_t number = 0;
    if (is_single || is_double) {
      const unsigned bits = is_single ? 32 : 64;
      if (text.getAsInteger(16, number) || type->getScalarSizeInBits() != bits)
        PtxInstruction::fail();
      return builder_.CreateBitCast(builder_.getIntN(bits, number), type);
    }
    if (type->isFloatingPointTy()) {
      double value = 0;
      if (text.getAsDouble(value) || text.contains_insensitive('n')) PtxInstruction::fail();
      return llvm::ConstantFP::get(type, value);
    }
    const bool is_negative = text.consume_front("-");
    if (text.rtrim('U').getAsInteger(0, number)) PtxInstruction::fail();
    return builder_.CreateTrunc(builder_.getInt64(is_negative ? -number : number), type);
  }

  Value* compute(PtxInstruction& instruction) {
    const bool has_two_types = instruction.op == "cvt";
    if (instruction.types.size() != (has_two_types ? 2 : 1)) PtxInstruction::fail();
    if (instruction.is("cvt", 1)) return compute_conversion(instruction);
    if (instruction.is("setp", 2)) return compare(instruction);
    if (instruction.is("mov", 1)) return instruction.source(0);
    if (instruction.is("selp", 3)) {
      return builder_.CreateSelect(instruction.source_as(2, builder_.getInt1Ty()),
                                   instruction.source(0), instruction.source(1));
    }
    return (instruction.types[0].type->isIntegerTy() ? compute_integer
                                                     : compute_float)(instruction);
  }

  void run(llvm::StringRef statement) {
    constexpr auto kSpace = " \t\r\n";
    statement = statement.ltrim("{} \t\r\n");
    const auto take_word = [&] {
      const llvm::StringRef word = statement.take_front(statement.find_first_of(kSpace));
      statement = statement.drop_front(word.size()).ltrim(kSpace);
      return word.str();
    };
    if (statement.empty()) return;
    if (statement.starts_with(".reg")) {
      // An inner scope would hide the register, and not overwrite it.
      for (const std::string& name : split_at_any(statement, " \t\r\n,")) {
        if (registers_.contains(name)) PtxInstruction::fail();
      }
      return;
    }
    Value* guard = statement.consume_front("@") ? read(take_word(), builder_.getInt1Ty()) : nullptr;
    const Words parts = split_at_any(take_word(), ".");
    const Words operands = operands_of(statement);
    if (parts.empty()) PtxInstruction::fail();
    Value* const carry_before = carry_;
    PtxInstruction instruction{
        .builder = builder_,
        .op = parts[0],
        .source_count = operands.size() - 1,
        .source_as = [&](size_t i, llvm::Type* type) { return read(operands.at(i + 1), type); },
        .carry = carry_};
    for (const std::string& part : llvm::drop_begin(parts)) {
      if (const std::optional<PtxType> type = type_named(part)) {
        instruction.types.push_back(*type);
      } else {
        instruction.modifiers.push_back(part);
      }
    }
    Value* result = compute(instruction);
    if (!instruction.modifiers.empty()) PtxInstruction::fail();
    if (guard != nullptr) {
      if (carry_ != carry_before || instruction.op == "cvt") PtxInstruction::fail();
      result = builder_.CreateSelect(guard, result, read(operands[0], result->getType()));
    }
    write(operands[0], result, instruction.types[0].is_signed);
  }

  llvm::CallInst& call_;
  llvm::IRBuilder<llvm::ConstantFolder, llvm::IRBuilderCallbackInserter> builder_;
  std::map<std::string, Register> registers_;
  std::map<std::string, std::string> aliases_;
  Value* carry_ = nullptr;
};

Value* translated(llvm::CallInst& call) {
  std::map<unsigned, unsigned> tied;
  const auto* code = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand());
  if (code == nullptr) {
    const auto text = ptx_of_intrinsic(call.getCalledOperand()->getName(), call.arg_size());
    return text ? PtxBlock(call).translate(*text, tied) : nullptr;
  }
  for (const auto& [i, constraint] : llvm::enumerate(code->ParseConstraints())) {
    if (constraint.isIndirect) return nullptr;
    if (constraint.hasMatchingInput()) tied[constraint.MatchingInput] = i;
  }
  return PtxBlock(call).translate(std::string(code->getAsmString()), tied);
}

}  // namespace

void translate_ptx(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      try {
        Value* result = call != nullptr ? translated(*call) : nullptr;
        if (result == nullptr) continue;
        call->replaceAllUsesWith(result);
        call->eraseFromParent();
      } catch (const Unmodelled&) {
        continue;
      }
    }
  }
}

}  // namespace modcheck
