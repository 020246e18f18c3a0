#include "targets/front/pack/pack.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/run/backend.h"
#include "targets/serialised.h"

namespace modcheck {

FIELDS(BuiltTarget, function, variant, contract, target)

namespace {

namespace fs = std::filesystem;

/// Stands for the folder into which a pack is opened.
constexpr auto kPackRoot = "{modcheck pack}";

void visit_programs(Target& target, const std::function<void(Program&)>& visit) {
  for (std::optional<Program>* program :
       {&target.subject, &target.on_gpu, &target.monitor, &target.traced}) {
    if (*program) visit(**program);
  }
}

class Packer {
 public:
  void add(Target& target) {
    headers_.clear();
    for (const std::string& file : target.dependencies.files) {
      if (!is_installed(file) && fs::file_size(file) < kLargestHeader)
        headers_.push_back(fs::absolute(file).lexically_normal());
    }
    visit_programs(target, [&](Program& program) { add(program); });
    if (!target.pair_assumption) return;
    // An element's formula would pass for that of a scalar function.
    target.formula.reset();
    target.why_no_formula = "a pack holds no model of a kernel or a loop: prove its source";
  }

  nlohmann::json files = nlohmann::json::object();

 private:
  static constexpr uintmax_t kLargestHeader = 1 << 24;

  void put(const std::string& name, const std::string& bytes) {
    files[name] = nlohmann::json::binary({bytes.begin(), bytes.end()});
  }

  void add(Program& program) {
    const Backend& backend = backend_named(program.backend);
    if (backend.host == Backend::Host::Interpreter)
      throw InputError("a Python target cannot be packed: the slim build runs it as it is");
    std::string bytes = read_file(program.artefact);
    for (const std::string& header :
         backend.has_devices() ? headers_ : std::vector<std::string>{}) {
      put("/headers" + header, read_file(header));
      bytes = replace_all(bytes, fmt::format("#include \"{}\"", header),
                          fmt::format("#include \"{}/headers{}\"", kPackRoot, header));
    }
    for (std::string& flag : program.flags) {
      const size_t start = flag.find('/');
      if (start == std::string::npos || flag.contains('=')) continue;
      const std::string folder = (fs::path(flag.substr(start)) / "").lexically_normal();
      if (std::ranges::any_of(
              headers_, [&](const std::string& header) { return header.starts_with(folder); }))
        flag = fmt::format("{}{}/headers{}", flag.substr(0, start), kPackRoot, folder);
    }
    const size_t number = numbers_.try_emplace(program.artefact, numbers_.size()).first->second;
    program.artefact =
        fmt::format("/{}/{}", number, fs::path(program.artefact).filename().string());
    put(program.artefact, bytes);
  }

  std::vector<std::string> headers_;
  std::map<std::string, size_t> numbers_;
};

class PackedSource : public Source {
 public:
  PackedSource(std::string path, std::vector<BuiltTarget> targets)
      : path_(std::move(path)), targets_(std::move(targets)) {
    for (const BuiltTarget& built : targets_) {
      const auto is_listed = [&](const Function& other) {
        return other.name == built.function && other.type == built.contract.type;
      };
      if (std::ranges::any_of(functions_, is_listed)) continue;
      functions_.push_back(
          {.name = built.function,
           .signature = fmt::format("{} at {}", built.function, name(built.contract.type)),
           .location = built.target.location,
           .shape =
               built.target.pair_assumption ? Function::Shape::Kernel : Function::Shape::Scalar,
           .type = built.contract.type});
    }
  }

  const std::vector<Function>& functions() const override { return functions_; }
  std::string_view backend() const override {
    const Target& target = targets_.front().target;
    const std::optional<Program>& program = target.on_gpu ? target.on_gpu : target.subject;
    return program ? std::string_view(program->backend) : Source::backend();
  }

  Target build(const Function& function, const Contract& contract,
               const fs::path& /*folder*/) const override {
    for (const auto& [name, variant, packed, target] : targets_) {
      if (name == function.name && packed.type == contract.type &&
          packed.divisor == contract.divisor && packed.env == contract.env &&
          (!target.pair_assumption || packed.assume == contract.assume))
        return target;
    }
    throw InputError(
        path_ +
        " was packed with another --divisor, --env or --assume: give the same, or pack it again");
  }

 private:
  std::string path_;
  std::vector<BuiltTarget> targets_;
  std::vector<Function> functions_;
};

std::vector<BuiltTarget> unpack(const std::string& path, const fs::path& folder) try {
  const nlohmann::json pack = nlohmann::json::from_cbor(read_file(path));
  if (pack.at("modcheck") != MODCHECK_VERSION)
    throw InputError(fmt::format("{} was packed by modcheck {}, and this is {}: pack it again",
                                 path, pack["modcheck"].get<std::string>(), MODCHECK_VERSION));
  const auto place = [&](const std::string& name) {
    return folder / (fs::path("/") / name).lexically_normal().relative_path();
  };
  for (const auto& [name, bytes] : pack.at("files").items()) {
    const std::string text(std::from_range, bytes.get_binary());
    write_file(place(name), replace_all(text, fmt::format("#include \"{}", kPackRoot),
                                        "#include \"" + folder.string()));
  }
  auto targets = pack.at("targets").get<std::vector<BuiltTarget>>();
  for (BuiltTarget& built : targets) {
    built.target.dependencies = {.files = {path}};
    visit_programs(built.target, [&](Program& program) {
      program.artefact = place(program.artefact);
      for (std::string& flag : program.flags) flag = replace_all(flag, kPackRoot, folder.string());
    });
  }
  return targets;
} catch (const nlohmann::json::exception&) {
  throw InputError(path + " is damaged, or was not written by `modcheck pack`");
}

}  // namespace

void write_pack(std::vector<BuiltTarget> targets, const fs::path& file) {
  Packer packer;
  std::set<std::tuple<std::string, std::string, Type, std::optional<Bits>>> seen;
  for (BuiltTarget& built : targets) {
    if (!seen.emplace(built.function, built.variant, built.contract.type, built.contract.divisor)
             .second)
      throw InputError(
          fmt::format("a pack holds one {} at each type, and this has overloads: call the one you "
                      "mean from a function of your own",
                      built.function));
    packer.add(built.target);
  }
  std::string bytes;
  nlohmann::json::to_cbor(
      {{"modcheck", MODCHECK_VERSION}, {"targets", targets}, {"files", packer.files}}, bytes);
  write_file(file, bytes);
}

std::vector<Variant> open_pack(const SourceRequest& request, const fs::path& folder,
                               const RunOnDevice& /*run_on_device*/) {
  if (!request.flags.empty() || !request.bindings.empty() || !request.constants.empty() ||
      !request.size.empty() || !request.compiler.empty() || request.language)
    throw InputError(request.path +
                     " is built already: flags, --bind, --constant, --size, --compiler and --lang "
                     "go to `modcheck pack`");
  std::map<std::string, std::vector<BuiltTarget>> by_variant;
  for (BuiltTarget& built : unpack(request.path, folder))
    by_variant[built.variant].push_back(std::move(built));
  if (by_variant.empty()) throw InputError(request.path + " holds no target");
  std::vector<Variant> variants;
  variants.reserve(by_variant.size());
  for (auto& [suffix, targets] : by_variant)
    variants.push_back({suffix, std::make_unique<PackedSource>(request.path, std::move(targets))});
  return variants;
}

}  // namespace modcheck
