#include "fuzz/corpus/call_file.h"

#include <fmt/format.h>

#include <sstream>

#include "oracle/value.h"

namespace modcheck {

Call read_call(const TomlTable& reproducer, Type type, Pair pair) {
  const TomlTable table = reproducer.table(
      "layout", {"length", "offset", "stride", "divisor", "others", "element", "launch"});
  const auto number = [&](std::string_view key, int64_t least, int64_t most) {
    const std::string text = table.required_text(key);
    int64_t value = 0;
    table.at(key, [&] { value = to_signed(Type::I64, parse_value(Type::I64, text)); });
    if (value < least || value > most)
      table.fail(key, fmt::format("'{}' must be from {} to {}", key, least, most));
    return value;
  };
  Call call{{static_cast<uint32_t>(number("offset", 0, Layout::kMostOffset)),
             static_cast<int>(number("stride", -1, Layout::kMostStride))},
            std::vector(number("length", 1, Call::kLongest), pair)};
  if (call.layout.stride == 0) table.fail("stride", "'stride' cannot be 0");
  table.at("divisor",
           [&] { call.layout.divisor = parse<DivisorForm>(table.required_text("divisor")); });
  if (table.has("element")) call.layout.element = number("element", 0, INT64_MAX);
  table.at("launch", [&] {
    for (const std::string& words : table.words("launch", false)) {
      std::array<std::string, 3> parts;
      if (!(std::istringstream(words) >> parts[0] >> parts[1] >> parts[2]))
        throw InputError("each of 'launch' is a name, a type and a value");
      const auto own_type = parse<Type>(parts[1]);
      call.layout.launch.push_back({parts[0], own_type, parse_value(own_type, parts[2])});
    }
  });
  table.at("others", [&] {
    const Type storage = integer_type(width(type), false).value();
    for (const std::string& other : table.words("others", false)) {
      size_t index = 0;
      std::string a;
      std::string b;
      if (!(std::istringstream(other) >> index >> a >> b) || index >= call.pairs.size())
        throw InputError("each of 'others' is an index and two operands");
      call.pairs[index] = {parse_value(storage, a), parse_value(storage, b)};
      if (call.layout.divisor != DivisorForm::Array && call.pairs[index].b != pair.b)
        throw InputError("in this layout all divisors are equal");
    }
  });
  return call;
}

std::string write_call(const Call& call, Type type, Pair pair) {
  std::vector<std::string> others;
  for (size_t i = 0; i < call.pairs.size(); ++i) {
    if (call.pairs[i] != pair)
      others.push_back(fmt::format("{} {} {}", i, format_bits(type, call.pairs[i].a),
                                   format_bits(type, call.pairs[i].b)));
  }
  std::vector<std::string> launch;
  launch.reserve(call.layout.launch.size());
  for (const Setting& setting : call.layout.launch)
    launch.push_back(fmt::format("{} {} {}", setting.name, name(setting.type),
                                 format_value(setting.type, setting.bits)));
  return fmt::format(
      "\n[layout]\nlength = {}\noffset = {}\nstride = {}\n{}{}{}{}", call.pairs.size(),
      call.layout.offset, call.layout.stride, toml_line("divisor", name(call.layout.divisor)),
      others.empty() ? "" : toml_line("others", others),
      call.layout.element == 0 ? "" : fmt::format("element = {}\n", call.layout.element),
      launch.empty() ? "" : toml_line("launch", launch));
}

}  // namespace modcheck
