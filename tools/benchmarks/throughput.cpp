// The oracle, sweeps and devices.
#include <hwy/targets.h>

#include <sstream>

#include "fuzz/check/workshop.h"
#include "fuzz/inputs/random.h"
#include "oracle/batch_oracle.h"
#include "oracle/reference.h"
#include "targets/catalog/catalog.h"
#include "targets/process/toolchain.h"
#include "tools/benchmarks/bench.h"

namespace modcheck {

namespace {

Batch random_batch(Operation op, Type type, size_t size, Random& random) {
  Batch batch(type);
  batch.resize(size);
  for (size_t i = 0; i < size; ++i) {
    do {
      batch.set(i, {random(), random()});
    } while (is_exceptional(op, type, batch[i]));
  }
  return batch;
}

double oracle_rate(Operation op, const Batch& batch) {
  constexpr int kRounds = 8;
  Column out(batch.type());
  return kRounds * static_cast<double>(batch.size()) / best_seconds(20, [&] {
           for (int i = 0; i < kRounds; ++i) reference_batch(op, batch, out);
         });
}

double engine_seconds(const nlohmann::json& result) {
  return result.at("engines").back().at("seconds");
}

}  // namespace

void bench_oracle(uint64_t seed) {
  struct Row {
    double ratio = INFINITY;
    double on_avx2 = INFINITY;
    std::string op, ours, theirs;
  };
  std::map<Type, Row> worst;
  Random random(seed);
  std::istringstream lines(output_of({"python3", peer("oracle.py")}));
  std::string op;
  std::string type_name;
  std::string library;
  for (double theirs = 0; lines >> op >> type_name >> library >> theirs;) {
    const Type type = parse<Type>(type_name);
    const Batch batch = random_batch(parse<Operation>(op), type, 1 << 15, random);
    const double ours = oracle_rate(parse<Operation>(op), batch);
    hwy::DisableTargets(HWY_AVX2 - 1);
    const double on_avx2 = oracle_rate(parse<Operation>(op), batch);
    hwy::DisableTargets(0);
    Row& row = worst[type];
    row.on_avx2 = std::min(row.on_avx2, on_avx2 / theirs);
    if (ours / theirs < row.ratio)
      row = {ours / theirs, row.on_avx2, op, in_millions(ours),
             in_millions(theirs) + " " + library};
  }
  for (const auto& [type, row] : worst) {
    print_row(fmt::format("oracle {}, worst: {} (AVX2 {:.2f}x)", name(type), row.op, row.on_avx2),
              row.ours, row.theirs, row.ratio);
  }
}

void bench_sweep(uint64_t /*seed*/) {
  const ScratchFolder scratch;
  for (const Type type : {Type::I16, Type::F16}) {
    const std::string source = scratch.path() / "target.cpp";
    const std::string library = scratch.path() / fmt::format("{}.so", name(type));
    write_file(source, emit(Operation::FloorMod, type, Language::Cxx));
    write_file(scratch.path() / "loop.cpp", fmt::format(R"(#include "target.cpp"
extern "C" void loop(const {0}* a, const {0}* b, {0}* out, long n) {{
  for (long i = 0; i < n; ++i) out[i] = floormod_{1}(a[i], b[i]);
}})",
                                                        spelling(type, Language::Cxx), name(type)));
    output_of({llvm_tool("clang++"), "-O2", "-march=native", "-shared", "-fPIC",
               scratch.path() / "loop.cpp", "-o", library});
    double script = 0;
    double bare = 0;
    std::istringstream(output_of(
        {"python3", peer("sweep.py"), library, type == Type::I16 ? "int16" : "float16"})) >>
        script >> bare;
    const auto sweep = [&](const char* jobs) {
      const nlohmann::json result =
          result_of({"check", source, "--engine", "sweep", "--jobs", jobs, "--", "-march=native"});
      return result.at("verdict") == "exhausted" ? engine_seconds(result) : NAN;
    };
    const double one = sweep("1");
    const double two = sweep("2");
    print_row(fmt::format("sweep {}, one core", name(type)), in_seconds(one),
              in_seconds(script) + " NumPy", script / one);
    print_row("  against the bare target", in_seconds(one), in_seconds(bare), bare / one);
    print_row("  two cores against one", in_seconds(two), in_seconds(one), one / two);
  }
}

void bench_devices(uint64_t seed) {
  Random random(seed);
  Workshop workshop;
  for (const auto& [language, file] :
       {std::pair{Language::Glsl, "target.glsl"}, {Language::OpenCl, "target.cl"}}) {
    const std::string source = workshop.scratch().path() / file;
    write_file(source, emit(Operation::FloorMod, Type::I32, language));
    Job job = workshop.expand({.source = {.path = source}, .types = {Type::I32}}).at(0);
    workshop.build(job);
    const std::unique_ptr<Runner> runner =
        open_runner(job.plan.value().target.subject.value(), job.plan->contract);
    const Batch batch = random_batch(Operation::FloorMod, Type::I32, runner->batch_size(), random);
    Results results(Type::I32);
    results.values.resize(batch.size());
    constexpr int kRounds = 300;
    const double bare = kRounds * static_cast<double>(batch.size()) / best_seconds(5, [&] {
                          for (int i = 0; i < kRounds; ++i) runner->run(batch, results, {});
                        });
    const nlohmann::json result =
        result_of({"check", source, "--type", "i32", "--engine", "fuzz", "--time", "5s"});
    const double ours = result.at("pairs").get<double>() / engine_seconds(result);
    print_row("fuzzing i32 on " + runner->device().backend, in_millions(ours),
              in_millions(bare) + " bare dispatch", ours / bare);
  }
}

}  // namespace modcheck
