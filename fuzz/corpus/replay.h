#pragma once

#include "fuzz/check/workshop.h"
#include "fuzz/corpus/reproducer.h"

namespace modcheck {

/// A folder's reproducers, and an Error result for each file that cannot be read.
struct LoadedCorpus {
  std::vector<Reproducer> reproducers;
  std::vector<Result> damaged;
};

LoadedCorpus load_reproducers(const std::vector<std::filesystem::path>& files);

/// One result for each reproducer: Refuted while it still fails in any variant of its target, and
/// Tested once it is fixed in all. Each is built once.
std::vector<Result> replay(Workshop& workshop, const std::vector<Reproducer>& reproducers,
                           unsigned threads);

/// Replays libFuzzer inputs, such as `crash-*` files, on a target. One result for each input and
/// type.
std::vector<Result> replay_fuzz_inputs(Workshop& workshop,
                                       const std::vector<std::filesystem::path>& files,
                                       const Request& spec);

}  // namespace modcheck
