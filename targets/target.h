#pragma once

#include <memory>

#include "oracle/site.h"
#include "targets/dependencies.h"
#include "targets/language.h"
#include "targets/platform.h"
#include "targets/run/runner.h"

namespace modcheck {

struct KernelModel;

/// One implementation of one operation at one type, built and ready for a worker.
struct Target {
  /// Such as `mod.cu:f`.
  std::string name;
  /// The language in which to suggest a proved version.
  std::optional<Language> language;
  Location location;
  Platform platform = Platform::Cpu;

  /// The real thing.
  std::optional<Program> subject;
  /// For CUDA: what takes its place where there is a GPU.
  std::optional<Program> on_gpu;
  /// A native build that stops at the first undefined operation.
  std::optional<Program> monitor;
  /// The monitor again, with libFuzzer's coverage and compare tracing.
  std::optional<Program> traced;
  /// Why the CPU runs it in place of a GPU, if it does.
  std::string stand_in;
  /// Why there is no subject, if there is none.
  std::string why_not_run;

  std::optional<Formula> formula;
  /// For a kernel or an array function, what is proved in its place. The formula is then only that
  /// of one element, if all elements have the same.
  std::shared_ptr<KernelModel> kernel;
  /// For those too: the part of `--assume` that is about the pair.
  std::optional<std::string> pair_assumption;
  /// For a kernel: the form, the interface and the plan that all its programs have.
  std::optional<Program> launch;
  std::string why_no_formula;
  SiteTable sites;
  /// The site that stands for a result made of bits that the platform leaves open.
  SiteId open_bits_site = 0;
  /// Device capabilities that the formula takes for granted.
  std::vector<std::string> needs;
  /// What else any passing verdict rests on.
  std::vector<std::string> assumes;
  /// Why no verdict may be a pass, if none may.
  std::string doubt;
  /// Why running every pair would not settle it, if it would not.
  std::string why_never_exhausted;
  /// The subject rounds each Loose operation in the only way that the user's build can, so that a
  /// run of a pair settles that pair.
  bool has_one_rounding = false;
  Dependencies dependencies{.is_complete = false};

  /// A program with this kernel's launch.
  Program launched(Program program) const {
    program.form = launch.value().form;
    program.interface = launch->interface;
    program.plan = launch->plan;
    return program;
  }

  /// For code whose meaning is in doubt: it still runs, but is at best tested. `reason` completes
  /// "there is no proof, because ...".
  void withhold_proof(const std::string& reason) {
    formula.reset();
    kernel.reset();
    why_no_formula = why_never_exhausted = reason;
  }
};

}  // namespace modcheck
