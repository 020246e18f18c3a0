#include "targets/front/mlir/array_functions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <regex>
#include <span>

#include "oracle/text.h"
#include "targets/front/mlir/generic_form.h"

namespace modcheck {
namespace {

constexpr auto kResultCopy = "modcheck.result";

/// A number, or a tensor, memref or vector of numbers.
struct MlirType {
  explicit MlirType(std::string spelling) : text(std::move(spelling)), element(text) {
    static const std::regex kShaped(
        R"((tensor|memref|vector)<((?:(?:\d{1,12}|\?)x){0,16})(\w{1,8})(, .{1,200})?>)");
    if (std::smatch parts; std::regex_match(text, parts, kShaped)) {
      std::tie(kind, element, has_layout) =
          std::tuple(parts.str(1), parts.str(3), parts[4].matched);
      for (const auto extent : std::views::split(parts.str(2), 'x')) {
        if (!extent.empty()) shape.emplace_back(std::from_range, extent);
      }
    }
    for (const Type type : all_of<Type>()) {
      if (name(type) == (element == "index" ? "i64" : element)) number = type;
    }
  }
  bool is_single() const { return std::ranges::count(shape, "1") == std::ssize(shape); }
  std::string memref() const {
    return fmt::format("memref<{}{}{}>", join(shape, "x"), shape.empty() ? "" : "x", element);
  }

  std::string text;
  /// Empty for a number.
  std::string kind;
  std::vector<std::string> shape;
  std::string element;
  std::optional<Type> number;
  bool has_layout = false;
};

struct MlirFunction {
  std::string name;
  std::string type;
  std::vector<MlirType> operands;
  size_t argument_count = 0;
  bool is_private = false;
  Location location;
  std::string place;
};

/// `next` is the line after, which has the arguments if the function has a body.
std::optional<MlirFunction> parse_function(const std::string& line, const std::string& next) {
  static const std::regex kName(R"re(sym_name = "([\w.$]+)")re");
  static const std::regex kPlace(R"re(loc\("([^"]*)":(\d+):\d+\))re");
  constexpr std::string_view kType = "function_type = ";
  std::smatch name;
  if (!trim(line).starts_with(R"("func.func")") || !trim(next).starts_with("^bb0") ||
      !std::regex_search(line, name, kName))
    return std::nullopt;
  MlirFunction function{.name = name[1],
                        .type = items_of(line.substr(line.find(kType) + kType.size())).at(0),
                        .is_private = line.contains("sym_visibility = \"private\"")};
  const size_t arrow = function.type.find(") -> ");
  const std::string results = function.type.substr(arrow + 5);
  for (const std::string& type : items_of(function.type.substr(1, arrow - 1)))
    function.operands.emplace_back(type);
  function.argument_count = function.operands.size();
  for (const std::string& type :
       items_of(results.starts_with('(') ? results.substr(1, results.size() - 2) : results))
    function.operands.emplace_back(type);
  if (std::smatch place; std::regex_search(next, place, kPlace))
    std::tie(function.place, function.location) =
        std::tuple(place.str(), Location{place[1], std::stoi(place[2])});
  return function;
}

class WrapperWriter {
 public:
  explicit WrapperWriter(const MlirFunction& function) : function_(function) {
    signature_ = {.label = function.name, .is_signless = true, .has_launch = false};
    for (const MlirType& operand : function.operands) {
      if (!operand.number)
        signature_.obstacle = fmt::format(
            "it takes or returns {}, where a kernel has numbers and ranked arrays of signless "
            "numbers",
            operand.text);
      if (!operand.is_single()) unify(operand);
    }
  }

  Function describe() const {
    return {.name = function_.name,
            .signature = function_.name + ": " + function_.type,
            .location = function_.location,
            .shape = Function::Shape::Kernel,
            .usual_type = signature_.usual_type().value_or(Type::I32),
            .is_helper = function_.is_private,
            .id = symbol(),
            .parameters = signature_};
  }

  std::string write() {
    if (!signature_.obstacle.empty())
      return fmt::format("func.func @{}() {{\nreturn\n}}\n", symbol());
    write_extents();
    std::vector<std::string> arguments;
    arguments.reserve(function_.argument_count);
    for (size_t i = 0; i < function_.argument_count; ++i)
      arguments.push_back(pass(function_.operands[i], fmt::format("arg{}", i)));
    const std::span results = std::span(function_.operands).subspan(function_.argument_count);
    const auto name_of = [&](size_t i) {
      return results.size() == 1 ? "result" : fmt::format("result{}", i);
    };
    // A number, or an array of one beside larger ones, is not judged.
    const auto is_kept = [&](size_t i) {
      return !results[i].kind.empty() && (!results[i].is_single() || shape_.empty());
    };
    const auto kept = std::views::iota(size_t{0}, results.size()) | std::views::filter(is_kept) |
                      std::ranges::to<std::vector>();
    for (const size_t i : kept) as_memref(results[i], name_of(i));
    emit("{}func.call @{}({}) : {}",
         results.empty() ? "" : fmt::format("%results:{} = ", results.size()), function_.name,
         join(arguments, ", "), function_.type);
    for (const size_t i : kept) keep(results[i], fmt::format("%results#{}", i), name_of(i));
    add_extents();
    emit("return");
    return fmt::format("func.func @{}({}) {{\n{}}} {}\n", symbol(), join(declared_, ", "), body_,
                       function_.place);
  }

 private:
  std::string symbol() const { return "modcheck.kernel." + function_.name; }
  std::string extent_name(size_t i) const {
    return shape_.size() == 1 ? "n" : fmt::format("n{}", i);
  }

  template <class... Arguments>
  void emit(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
    body_ +=
        fmt::format(text, std::forward<Arguments>(arguments)...) + " " + function_.place + "\n";
  }

  void unify(const MlirType& operand) {
    if (shape_.empty()) shape_ = operand.shape;
    bool is_alike = shape_.size() == operand.shape.size();
    for (const auto& [ours, theirs] : std::views::zip(shape_, operand.shape)) {
      if (ours == "?") ours = theirs;
      is_alike = is_alike && (theirs == "?" || theirs == ours);
    }
    if (!is_alike)
      signature_.obstacle =
          "its arrays have different shapes: only a divisor of one element may be broadcast";
  }

  void declare(const std::string& name, const std::string& spelling, Type type,
               KernelSignature::Detail detail = {}) {
    const uint32_t number = declared_.size();
    declared_.push_back(fmt::format("%{}: {}", name, spelling));
    const bool is_array = spelling == "!llvm.ptr";
    signature_.interface.arguments.push_back(
        {.size = static_cast<uint32_t>(is_array ? 8 : byte_size(type))});
    signature_.add({.name = name,
                    .other_names = {std::to_string(number)},
                    .type = type,
                    .is_array = is_array,
                    .argument = number},
                   detail);
  }

  /// `%stride0` is the size, and `%strideN` is 1.
  void write_extents() {
    emit("%zero = llvm.mlir.constant(0 : i64) : i64");
    emit("%stride{} = llvm.mlir.constant(1 : i64) : i64", shape_.size());
    for (size_t i = shape_.size(); i-- > 0;) {
      if (shape_[i] != "?")
        emit("%{} = llvm.mlir.constant({} : i64) : i64", extent_name(i), shape_[i]);
      emit("%stride{} = llvm.mul %{}, %stride{} : i64", i, extent_name(i), i + 1);
    }
  }

  void add_extents() {
    // A count that is passed beside memrefs may be the size, and they are then just as long.
    const bool may_count =
        std::ranges::any_of(function_.operands,
                            [](const MlirType& type) {
                              return type.kind.empty() && !is_float(type.number.value());
                            }) &&
        std::ranges::none_of(function_.operands,
                             [](const MlirType& type) { return type.kind == "tensor"; });
    signature_.arrays_have_length =
        may_count && shape_ == std::vector<std::string>{"?"} && signature_.usual_type();
    if (signature_.arrays_have_length)
      return declare("n", "i64", Type::I64,
                     {.length_unit = static_cast<uint32_t>(byte_size(*signature_.usual_type()))});
    std::vector<std::string> factors = shape_;
    for (size_t i = 0; i < shape_.size(); ++i) {
      if (shape_[i] == "?")
        declare(factors[i] = extent_name(i), "i64", Type::I64, {.most = uint64_t{1} << 40});
    }
    signature_.size = factors.empty() ? "1" : join(factors, " * ");
  }

  /// Declares a pointer, and returns the memref that it stands for.
  std::string as_memref(const MlirType& type, const std::string& name) {
    declare(name, "!llvm.ptr", type.number.value());
    const std::string descriptor =
        fmt::format("!llvm.struct<(ptr, ptr, i64{})>",
                    type.shape.empty()
                        ? ""
                        : fmt::format(", array<{0} x i64>, array<{0} x i64>", type.shape.size()));
    int step = 0;
    emit("%{}_0 = llvm.mlir.zero : {}", name, descriptor);
    const auto insert = [&](const std::string& value, const std::string& place) {
      emit("%{0}_{1} = llvm.insertvalue %{2}, %{0}_{3}[{4}] : {5}", name, step + 1, value, step,
           place, descriptor);
      ++step;
    };
    insert(name, "0");
    insert(name, "1");
    insert("zero", "2");
    for (size_t i = 0; i < type.shape.size(); ++i) {
      insert(shape_.empty() ? "stride0" : extent_name(i), fmt::format("3, {}", i));
      insert(fmt::format("stride{}", shape_.empty() ? 0 : i + 1), fmt::format("4, {}", i));
    }
    emit("%{0}_memref = builtin.unrealized_conversion_cast %{0}_{1} : {2} to {3}", name, step,
         descriptor, type.memref());
    return "%" + name + "_memref";
  }

  std::string flat(const MlirType& vector) const {
    uint64_t lanes = 1;
    for (const std::string& extent : vector.shape) lanes *= std::stoull(extent);
    return fmt::format("vector<{}x{}>", lanes, vector.element);
  }

  /// Returns the value that the function is given.
  std::string pass(const MlirType& type, const std::string& name) {
    const bool is_broadcast = !type.kind.empty() && type.is_single() && !shape_.empty();
    if (type.kind.empty() || is_broadcast) declare(name, type.element, type.number.value());
    if (type.kind.empty()) return "%" + name;
    if (type.kind == "vector" && is_broadcast) {
      emit("%{0}_value = vector.broadcast %{0} : {1} to {2}", name, type.element, type.text);
    } else if (type.kind == "vector") {
      declare(name, "!llvm.ptr", type.number.value());
      emit("%{0}_flat = llvm.load %{0} {{alignment = 1 : i64}} : !llvm.ptr -> {1}", name,
           flat(type));
      emit("%{0}_value = vector.shape_cast %{0}_flat : {1} to {2}", name, flat(type), type.text);
    } else {
      const std::string memref = is_broadcast ? "%" + name + "_memref" : as_memref(type, name);
      if (is_broadcast) {
        emit("{} = memref.alloca() : {}", memref, type.memref());
        emit("%{}_start = arith.constant 0 : index", name);
        emit("memref.store %{}, {}[{}] : {}", name, memref,
             join(std::vector(type.shape.size(), "%" + name + "_start"), ", "), type.memref());
      }
      emit("%{}_value = {} {}{} : {} to {}", name,
           type.kind == "tensor" ? "bufferization.to_tensor" : "memref.cast", memref,
           type.kind == "tensor" ? " restrict" : "", type.memref(), type.text);
    }
    return "%" + name + "_value";
  }

  void keep(const MlirType& type, const std::string& value, const std::string& name) {
    if (type.kind == "vector") {
      emit("%{}_flat = vector.shape_cast {} : {} to {}", name, value, type.text, flat(type));
      emit("llvm.store %{0}_flat, %{0} {{alignment = 1 : i64}} : {1}, !llvm.ptr", name, flat(type));
      return;
    }
    const std::string memref = "%" + name + "_memref";
    for (size_t i = 0; type.kind == "tensor" && i < type.shape.size(); ++i) {
      if (type.shape[i] != "?") continue;
      const std::string extent = fmt::format("%{}_extent{}", name, i);
      emit("{}_axis = arith.constant {} : index", extent, i);
      emit("{0} = tensor.dim {1}, {0}_axis : {2}", extent, value, type.text);
      emit("{0}_wanted = memref.dim {1}, {0}_axis : {2}", extent, memref, type.memref());
      emit("{0}_fits = arith.cmpi eq, {0}, {0}_wanted : index", extent);
      emit("cf.assert {}_fits, \"the result has another shape\"", extent);
    }
    if (type.kind == "tensor")
      return emit(
          "bufferization.materialize_in_destination {} in restrict writable {} : ({}, {}) -> ()",
          value, memref, type.text, type.memref());
    emit("memref.copy {}, {} {{{}}} : {} to {}", value, memref, kResultCopy, type.text,
         type.memref());
  }

  const MlirFunction& function_;
  KernelSignature signature_;
  /// That of all its arrays, apart from those of one element.
  std::vector<std::string> shape_;
  std::vector<std::string> declared_;
  std::string body_;
};

}  // namespace

WrappedModule wrap_array_functions(const std::string& text, const std::string& wanted) {
  WrappedModule module;
  const std::vector<std::string> lines = split_lines(text);
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::optional<MlirFunction> function =
        i + 1 < lines.size() ? parse_function(lines[i], lines[i + 1]) : std::nullopt;
    const auto is_array = [](const MlirType& type) {
      return type.text.starts_with("tensor<") || type.text.starts_with("memref<") ||
             type.text.starts_with("vector<");
    };
    if (function && std::ranges::any_of(function->operands, is_array)) {
      WrapperWriter writer(*function);
      module.text += writer.write();
      module.symbols.push_back(module.kernels.emplace_back(writer.describe()).id);
      if (module.assumes.empty() && std::ranges::any_of(function->operands, &MlirType::has_layout))
        module.assumes.emplace_back("memrefs with no offset and no gaps");
    } else if (function) {
      if (wanted.empty() ? !function->is_private && function->argument_count == 2 &&
                               function->operands.size() == 3
                         : wanted == function->name)
        return {text};
      module.symbols.push_back(function->name);
    }
    module.text += lines[i] + "\n";
  }
  return module;
}

std::string reuse_result_buffers(const std::string& text) {
  static const std::regex kCopy(R"re("memref\.copy"\((%\w+), (%\w+)\).*modcheck\.result)re");
  std::vector<std::string> lines = split_lines(text);
  for (auto copy = lines.begin(); copy != lines.end(); ++copy) {
    std::smatch operands;
    if (!copy->contains(kResultCopy) || !std::regex_search(*copy, operands, kCopy)) continue;
    const auto defines = [&](const std::string& name) {
      return std::find_if(std::reverse_iterator(copy), lines.rend(), [&](const std::string& line) {
        return trim(line).starts_with(name + " = ");
      });
    };
    const auto made = defines(operands[1]);
    const std::optional<MlirOperation> allocation =
        made == lines.rend() ? std::nullopt : parse_operation(*made);
    if (!allocation || allocation->name != "memref.alloc" || MlirType(allocation->to).has_layout)
      continue;
    std::string reuse = fmt::format("{0} = memref.cast {1} : {2} to {2} {3}\n", allocation->result,
                                    operands.str(2), allocation->to, allocation->place);
    const std::vector<std::string> sizes = items_of(allocation->operands);
    auto size = sizes.begin();
    for (const auto& [i, extent] : std::views::enumerate(MlirType(allocation->to).shape)) {
      if (extent != "?") continue;
      reuse += fmt::format(
          "{0}_axis = arith.constant {1} : index {2}\n{0} = memref.dim {3}, {0}_axis : {4} "
          "{2}\n{0}_fits = arith.cmpi eq, {0}, {5} : index {2}\n"
          "cf.assert {0}_fits, \"the result has another shape\" {2}\n",
          fmt::format("%extent{}_{}", copy - lines.begin(), i), i, allocation->place,
          allocation->result, allocation->to, *size++);
    }
    *made = reuse;
    copy->clear();
  }
  return join(lines, "\n");
}

}  // namespace modcheck
