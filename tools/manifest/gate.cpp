#include "tools/manifest/gate.h"

#include "tools/manifest/result_cache.h"

namespace modcheck {

std::vector<Result> run_gate(Suite suite, const CheckOptions& options,
                             const std::optional<std::filesystem::path>& cache_folder) {
  std::optional<ResultCache> cache;
  if (cache_folder) cache.emplace(*cache_folder, suite, options);
  std::vector<const Entry*> fresh;
  for (Entry& entry : suite.entries) {
    if (cache) entry.jobs = cache->find(entry);
    if (entry.jobs.empty()) fresh.push_back(&entry);
  }
  Workshop workshop;
  check_entries(suite, workshop, options, [](const Entry&, Job&) {});
  if (cache) cache->forget_files();
  for (const Entry* entry : fresh) {
    if (cache && !interrupted) cache->store(*entry);
  }
  return results_of(suite, workshop, options.jobs);
}

}  // namespace modcheck
