#include "targets/front/ptx/ptx_source.h"

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>

#include "oracle/errors.h"
#include "targets/front/ptx/ptx_locations.h"
#include "targets/front/ptx/ptx_parser.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;

/// The parts of a C++ function's mangled name. They are empty for any other.
struct DemangledName {
  explicit DemangledName(const std::string& symbol) {
    llvm::ItaniumPartialDemangler parts;
    constexpr size_t kLongestSymbol = 2000;
    if (symbol.size() > kLongestSymbol || parts.partialDemangle(symbol.c_str()) ||
        !parts.isFunction())
      return;
    using Text = std::unique_ptr<char, decltype(&std::free)>;
    name = Text(parts.getFunctionName(nullptr, nullptr), std::free).get();
    parameters = Text(parts.getFunctionParameters(nullptr, nullptr), std::free).get();
  }

  std::string name;
  std::string parameters;
};

/// PTX's own types rarely tell: compilers declare every operand as bits.
std::optional<Type> declared_operand_type(const PtxFunction& function) {
  static const std::map<std::string, Type> kOtherSpellings{{"long long", Type::I64},
                                                           {"unsigned int", Type::U32},
                                                           {"unsigned long long", Type::U64},
                                                           {"__half", Type::F16},
                                                           {"__nv_bfloat16", Type::BF16}};
  const std::string parameters = DemangledName(function.name).parameters;
  const auto are_both = [&](std::string_view spelt) {
    return parameters == fmt::format("({0}, {0})", spelt);
  };
  for (const auto& [spelt, type] : kOtherSpellings) {
    if (are_both(spelt)) return type;
  }
  for (const Type type : all_of<Type>()) {
    std::string own(name(type));
    if (own[0] == 'i') own[0] = 's';
    const auto has_it = [&](const PtxVariable& variable) { return variable.type == own; };
    if (are_both(spelling(type, Language::Cuda)) ||
        (own[0] != 'u' && std::ranges::all_of(function.parameters, has_it)))
      return type;
  }
  return std::nullopt;
}

class PtxSource : public Source {
 public:
  PtxSource(SourceRequest request, const fs::path& ptx, const PtxOrigin& origin, LoweredIr ir,
            const fs::path& folder)
      : request_(std::move(request)), file_(parse_ptx(ptx, read_file(ptx))), ir_(std::move(ir)) {
    ir_.file = folder / "kernels.bc";
    gaps_ = lower_ptx_kernels(file_, origin, ir_.file);
    ir_.ptx = fs::absolute(ptx);
    kernels_ = open_lowered_ir(request_, ir_);
    functions_ = kernels_->functions();
    // What a kernel stores is bits, which may be floats or several narrow integers.
    for (Function& kernel : functions_) kernel.usual_type.reset();
    const PtxLocations locations(file_, origin.is_library);
    for (const auto& [symbol, function] : file_.functions) {
      if (!function.is_kernel && !function.body.empty())
        functions_.push_back(describe(function, locations.of(function)));
    }
    use_source_names();
  }

  const std::vector<Function>& functions() const override { return functions_; }
  std::string_view backend() const override { return kernels_->backend(); }

  Target build(const Function& function, const Contract& contract,
               const fs::path& folder) const override {
    const PtxFunction& code = file_.functions.at(symbols_.at(function.name));
    if (code.is_kernel) return build_from(*kernels_, gaps_, code.name, contract, folder);
    if (!takes_two_operands(code, contract.type)) {
      throw UnsupportedType(
          fmt::format("{} does not take operands of the size of {}: change --type", function.name,
                      name(contract.type)));
    }
    LoweredIr ir = ir_;
    ir.file = folder / "function.bc";
    ir.ptx.clear();
    const PtxGaps gaps = lower_ptx_function(file_, code, contract.type, ir.file);
    return build_from(*open_lowered_ir(request_, std::move(ir)), gaps, code.name, contract, folder);
  }

 private:
  Function describe(const PtxFunction& code, Location location) const {
    Function function{.name = code.name,
                      .signature = llvm::demangle(code.name),
                      .location = std::move(location),
                      .is_helper = !code.is_visible || !kernels_->functions().empty()};
    const auto is_taken = [&](Type type) { return takes_two_operands(code, type); };
    const std::optional<Type> type = declared_operand_type(code);
    // The name of a C++ function that takes pointers, say, tells that it is no target.
    const bool may_take_any = !type && DemangledName(code.name).name.empty();
    if (type ? is_taken(*type) : may_take_any && std::ranges::any_of(all_of<Type>(), is_taken)) {
      function.shape = Function::Shape::Scalar;
      function.type = type;
    }
    return function;
  }

  /// `--fn` takes the name in the C++ source where only one function has it, and always the symbol.
  void use_source_names() {
    std::map<std::string, int> counts;
    for (const Function& function : functions_) {
      ++counts[function.name];
      ++counts[DemangledName(function.name).name];
    }
    for (Function& function : functions_) {
      const std::string symbol = function.name;
      const std::string plain = DemangledName(symbol).name;
      if (!plain.empty() && !plain.contains('<') && counts[plain] == 1 &&
          request_.function != symbol)
        function.name = plain;
      symbols_[function.name] = symbol;
    }
  }

  static Target build_from(const Source& lowered, const PtxGaps& gaps, const std::string& symbol,
                           const Contract& contract, const fs::path& folder) {
    const Function& function = *std::ranges::find(lowered.functions(), symbol, &Function::name);
    const auto gap = gaps.find(symbol);
    if (gap == gaps.end()) return lowered.build(function, contract, folder);
    try {
      Target target = lowered.build(function, contract, folder);
      target.withhold_proof(gap->second);
      if (!target.subject) target.why_not_run = gap->second + ", so only a GPU can run it";
      return target;
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}\nThat may be because {}", error.what(), gap->second));
    }
  }

  SourceRequest request_;
  PtxFile file_;
  LoweredIr ir_;
  PtxGaps gaps_;
  std::unique_ptr<Source> kernels_;
  std::vector<Function> functions_;
  std::map<std::string, std::string> symbols_;
};

}  // namespace

std::unique_ptr<Source> open_ptx(const SourceRequest& request, const fs::path& folder) {
  return open_compiled_ptx(request, request.path, {},
                           {.language = Language::Cuda, .dependencies = {.files = {request.path}}},
                           folder);
}

std::unique_ptr<Source> open_compiled_ptx(const SourceRequest& request, const fs::path& ptx,
                                          const PtxOrigin& origin, LoweredIr ir,
                                          const fs::path& folder) {
  return std::make_unique<PtxSource>(request, ptx, origin, std::move(ir), folder);
}

}  // namespace modcheck
