#include <fmt/format.h>

#include <map>

#include "oracle/text.h"
#include "targets/front/ptx/ptx_translator.h"

namespace modcheck {

std::optional<std::string> ptx_of_intrinsic(llvm::StringRef name, size_t operand_count) {
  using Table = std::map<llvm::StringRef, llvm::StringRef>;
  static const Table kWhole{{"lohi.i2d", "mov.b64 $0, {$1, $2};"},
                            {"d2i.lo", "mov.b64 {$0, _}, $1;"},
                            {"d2i.hi", "mov.b64 {_, $0}, $1;"},
                            {"prmt", "prmt.b32 $0, $1, $2, $3;"},
                            {"sqrt.f", "sqrt.approx.f32 $0, $1;"}};
  static const Table kTypes{{"s", "s16"},    {"us", "u16"},  {"i", "s32"},   {"ui", "u32"},
                            {"ll", "s64"},   {"ull", "u64"}, {"h", "f16"},   {"f", "f32"},
                            {"d", "f64"},    {"f16", "f16"}, {"f32", "f32"}, {"f64", "f64"},
                            {"bf16", "bf16"}};
  static const Table kOperations{
      {"floor", "cvt.rmi"},    {"ceil", "cvt.rpi"},  {"trunc", "cvt.rzi"}, {"round", "cvt.rni"},
      {"saturate", "cvt.sat"}, {"fmin", "min"},      {"fmax", "max"},      {"fabs", "abs"},
      {"mulhi", "mul.hi"},     {"mul24", "mul24.lo"}};
  if (!name.consume_front("llvm.nvvm.")) return std::nullopt;
  if (kWhole.contains(name)) return kWhole.at(name).str();
  std::string operands = "$0";
  for (size_t i = 1; i <= operand_count; ++i) operands += fmt::format(", ${}", i);
  const auto instruction = [&](std::vector<std::string> words) {
    std::erase(words, "");
    return fmt::format("{} {};", join(words, "."), operands);
  };
  const auto [head, tail] = name.split('.');
  // A conversion is named like `f2ui.rz.ftz`.
  if (const auto [from, to] = head.split('2'); kTypes.contains(from) && kTypes.contains(to)) {
    const auto [rounding, flush] = tail.split('.');
    return instruction({"cvt", rounding.str() + (kTypes.at(to)[0] == 'f' ? "" : "i"), flush.str(),
                        kTypes.at(to).str(), kTypes.at(from).str()});
  }
  const llvm::StringRef suffix = name.rsplit('.').second;
  if (!kTypes.contains(suffix)) return std::nullopt;
  const llvm::StringRef operation = kOperations.contains(head) ? kOperations.at(head) : head;
  const std::string type = kTypes.at(suffix).str();
  return instruction({operation.str(), tail.drop_back(suffix.size()).rtrim('.').str(),
                      operation.starts_with("cvt") ? type : "", type});
}

}  // namespace modcheck
