#pragma once

#include <future>
#include <mutex>

#include "fuzz/check/result.h"
#include "targets/front/pack/pack.h"
#include "targets/process/scratch_folder.h"

namespace modcheck {

/// One target at one type and divisor, on its way from a spec to a verdict.
struct Job {
  /// Its `spec` is always set. A failure to open or build is recorded here.
  Result result;
  /// Once it is built.
  std::optional<Plan> plan;
  /// Tells its name from those of the target's other overloads, variants and devices.
  std::string suffix;
  /// What it is built from. They last as long as the Workshop.
  const Source* source = nullptr;
  const Function* function = nullptr;

  const Request& spec() const { return result.spec.value(); }
  bool failed() const { return !plan && !result.reason.empty(); }
};

/// Builds targets from specs, parsing each source once. What it builds lasts as long as it does.
/// Its members may be called from several threads.
class Workshop {
 public:
  /// One job for each type, divisor, device, variant and overload of the spec.
  std::vector<Job> expand(const Request& spec);
  std::vector<Job> expand(const std::vector<Request>& specs, unsigned threads);

  /// Gives the job its plan, unless it has failed.
  void build(Job& job);

  /// The first half of that, which no device has a part in. Throws as `Source::build` does.
  BuiltTarget build_target(Job& job);
  ScratchFolder& scratch() { return scratch_; }

 private:
  const std::vector<Variant>& variants(const SourceRequest& request, const std::string& device);
  std::vector<Job> jobs_on(const Request& spec, const std::string& device);
  const std::vector<Device>& devices(std::string_view backend);
  /// Applies `--device`.
  void place(Target& target, const std::string& device);
  Plan make_plan(Job& job);

  ScratchFolder scratch_;
  std::mutex mutex_;
  std::map<std::string, std::vector<Device>> devices_;
  /// By device too, since a driver has macros of its own.
  std::map<std::pair<SourceRequest, std::string>, std::shared_future<std::vector<Variant>>>
      sources_;
};

/// Calls `work` with each index below `count`, on up to `threads` threads.
void in_parallel(size_t count, unsigned threads, const std::function<void(size_t)>& work);

}  // namespace modcheck
