// Fuzzing and proofs.
#include <regex>
#include <set>

#include "fuzz/check/check.h"
#include "oracle/formula/division.h"
#include "oracle/formula/terms.h"
#include "oracle/judge.h"
#include "oracle/obligations.h"
#include "oracle/prover/plain_query.h"
#include "targets/process/toolchain.h"
#include "tools/benchmarks/bench.h"
#include "tools/mutants/originals.h"

namespace modcheck {

namespace {

/// Builds the hand-written harness around a source. It stops at a wrong result or at undefined
/// behaviour.
std::string build_harness(const Original& original, const Request& spec) {
  std::string program = spec.source.path + ".fuzzer";
  output_of({llvm_tool("clang++"), "-std=c++20", "-O2", "-w", "-fuse-ld=lld",
             "-fsanitize=fuzzer,undefined", "-fsanitize-trap=undefined",
             fmt::format("-DOP={}", name(original.op)), "-include", spec.source.path, "-x", "c++",
             peer("harness.in"), "-o", program});
  return program;
}

ToolResult run_harness(const std::string& program, const Original& original, uint64_t seed,
                       int seconds, bool value_profile) {
  return run_tool({"env", "UBSAN_OPTIONS=symbolize=0", program, fmt::format("-seed={}", seed),
                   fmt::format("-max_total_time={}", seconds),
                   fmt::format("-max_len={}", 2 * byte_size(original.type)), "-len_control=0",
                   fmt::format("-use_value_profile={}", int{value_profile}), "-print_final_stats=1",
                   "-print_funcs=0", "-artifact_prefix=" + program});
}

/// True where a pair of the domain reaches a site or gives a wrong result.
Formula failure_of(const Plan& plan) {
  Builder builder;
  const Obligations owed(builder, plan.contract);
  const std::vector<Term> outputs =
      builder.import(plan.target.formula.value(), {owed.a(), owed.b()});
  return builder.extract({owed.in_domain() & (~eq(outputs[kFirstSiteOutput], 0) |
                                              ~eq(outputs[kValueOutput], owed.expected()))});
}

bool escapes_a_million_pairs(const Plan& plan, Random& random) {
  Evaluator evaluator(failure_of(plan));
  Batch batch(plan.contract.type);
  batch.resize(10'000);
  Column fails(Type::U8);
  for (int round = 0; round < 100; ++round) {
    for (size_t i = 0; i < batch.size(); ++i) batch.set(i, {random(), random()});
    evaluator.run({&batch.a, &batch.b}, {&fails});
    if (std::ranges::contains(std::span(fails.data<uint8_t>(), fails.size()), 1)) return false;
  }
  return true;
}

Job checked(Workshop& workshop, const Request& spec, const CheckOptions& options) {
  Job job = workshop.expand(spec).at(0);
  check_job(workshop, job, options);
  return job;
}

}  // namespace

void bench_fuzz(uint64_t seed) {
  ScratchFolder scratch;
  for (const Type type : {Type::I32, Type::I64}) {
    const Original original = originals({type}).front();
    const Request spec = spec_of(original, scratch);
    constexpr int kSeconds = 3;
    std::smatch count;
    ToolResult run;
    const std::string harness = build_harness(original, spec);
    const double seconds =
        seconds_of([&] { run = run_harness(harness, original, seed, kSeconds, false); });
    std::regex_search(run.output, count, std::regex(R"(executed_units: (\d+))"));
    const double theirs = std::stod(count[1]) / seconds;
    const EngineUse use =
        check({spec}, {.engines = {Engine::Fuzz}, .seconds = kSeconds, .seed = seed})
            .at(0)
            .engines.back();
    const double ours = static_cast<double>(use.pairs) / use.seconds;
    print_row(fmt::format("fuzzing {}, one core", name(type)), in_millions(ours),
              in_millions(theirs) + " libFuzzer", ours / theirs);
  }
}

void bench_faults(uint64_t seed) {
  constexpr size_t kMutants = 200;
  constexpr int kSeconds = 1;
  const std::vector<Original> correct = originals({Type::I32, Type::I64, Type::U32, Type::U64});
  Random random(seed);
  std::set<std::string> seen;
  size_t count = 0;
  constexpr double kMoment = 0.01;
  std::array<int, 5> misses{};
  while (count < kMutants) {
    const Original mutant = mutate_tokens(random.pick(correct), random);
    if (!seen.insert(mutant.source()).second) continue;
    Workshop workshop;
    const Request spec = spec_of(mutant, workshop.scratch());
    Job job = workshop.expand(spec).at(0);
    workshop.build(job);
    if (!job.plan || !escapes_a_million_pairs(*job.plan, random) ||
        !Solver({.deadline = after(5)}).find(failure_of(*job.plan)).found())
      continue;
    ++count;

    Job fuzzed = job;
    check_job(workshop, fuzzed, {.engines = {Engine::Fuzz}, .seconds = kSeconds, .seed = seed});
    const std::string library = spec.source.path + ".so";
    output_of({llvm_tool("clang++"), "-std=c++20", "-O2", "-w", "-shared", "-fPIC", "-fuse-ld=lld",
               "-fsanitize=undefined", "-fsanitize-trap=undefined", spec.source.path, "-o",
               library});
    Job hurried = job;
    check_job(workshop, hurried, {.engines = {Engine::Fuzz}, .seconds = kMoment, .seed = seed});
    // libFuzzer's own clock counts whole seconds, so its run is timed, less its start-up.
    const std::string harness = build_harness(mutant, spec);
    const double start_up =
        best_seconds(2, [&] { run_tool({harness, "-runs=1", "-artifact_prefix=" + harness}); });
    bool harness_missed = false;
    const double harness_seconds = seconds_of(
        [&] { harness_missed = run_harness(harness, mutant, seed, kSeconds, true).succeeded; });
    const std::array missed{
        fuzzed.result.verdict != Verdict::Refuted, harness_missed,
        run_tool({"python3", "-B", peer("properties.py"), library, std::string(name(mutant.op)),
                  std::string(name(mutant.type)), std::to_string(kSeconds), std::to_string(seed)})
                .output == "missed\n",
        hurried.result.verdict != Verdict::Refuted, harness_seconds - start_up > kMoment};
    for (size_t i = 0; i < misses.size(); ++i) misses[i] += int{missed[i]};
    if (missed[0]) fmt::print("  modcheck missed, at {}: {}\n", name(mutant.type), mutant.body);
  }
  print_row(fmt::format("misses of {} rare faults, {} s each", kMutants, kSeconds),
            std::to_string(misses[0]),
            fmt::format("{} libFuzzer, {} Hypothesis", misses[1], misses[2]),
            misses[0] == 0 ? 0 : 1.0 * std::min(misses[1], misses[2]) / misses[0]);
  print_row(fmt::format("  the same, {} s each", kMoment), std::to_string(misses[3]),
            fmt::format("{} libFuzzer", misses[4]),
            misses[3] == 0 ? 0 : 1.0 * misses[4] / misses[3]);
}

void bench_proofs(uint64_t /*seed*/) {
  struct Total {
    int settled = 0;
    double seconds = 0;
    std::string text(std::string_view name) const {
      return fmt::format("{} in {} {}", settled, in_seconds(seconds), name);
    }
  };
  const std::array<Words, 2> solvers{
      {{"z3", "-T:10"}, {"cvc5", "--tlimit=10000", "--bitblast=eager"}}};
  for (const int bits : {32, 64}) {
    Total ours;
    std::array<Total, 2> theirs;
    const std::vector<Original> all =
        originals({integer_type(bits, true).value(), integer_type(bits, false).value()});
    for (const Original& original : all) {
      Workshop workshop;
      const Job job =
          checked(workshop, spec_of(original, workshop.scratch()), {.engines = {Engine::Prove}});
      ours.settled += int{job.result.verdict == Verdict::Proved};
      ours.seconds += job.result.engines.at(0).seconds;
      const std::string query = workshop.scratch().path() / "query.smt2";
      write_file(query, plain_query(failure_of(job.plan.value())));
      in_parallel(solvers.size(), solvers.size(), [&](size_t i) {
        Words command = solvers[i];
        command.push_back(query);
        theirs[i].seconds +=
            seconds_of([&] { theirs[i].settled += int{run_tool(command).output == "unsat\n"}; });
      });
    }
    for (size_t i = 0; i < solvers.size(); ++i) {
      print_row(fmt::format("proofs of {} idioms at {} bits", all.size(), bits), ours.text(""),
                theirs[i].text(solvers[i][0]), theirs[i].seconds / ours.seconds);
    }
  }
}

}  // namespace modcheck
