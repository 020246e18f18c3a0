#pragma once

#include <filesystem>
#include <vector>

#include "fuzz/check/workshop.h"
#include "fuzz/corpus/replay.h"
#include "fuzz/request/options.h"

namespace modcheck {

/// One table of a manifest, and what has become of it.
struct Entry {
  Place table = Place::TargetTable;
  /// For rules and shaders, the request names the file or folder.
  Settings settings;
  /// Empty until it is checked. Only a target's have plans.
  std::vector<Job> jobs;
  /// For rules and shaders: the files that were read.
  Dependencies inputs;

  const Request& request() const { return settings.request; }
};

/// What the gate and a campaign work through.
struct Suite {
  std::vector<Entry> entries;
  std::filesystem::path corpus_folder;
  LoadedCorpus corpus;
  /// Then the reproducers of targets that it does not list are not its business.
  bool is_partial = false;
};

/// The reproducers that may be of this target, at any type.
std::vector<const Reproducer*> reproducers_of(const Suite& suite, const Request& spec);

/// The saved witnesses of one job of an entry.
std::vector<Witness> witnesses_of(const Suite& suite, const Entry& entry, const Result& result);

/// Checks the entries that have no jobs yet: the corpus, edges, a proof, and a fixed amount of
/// fuzzing. `on_checked` sees each target's job, in any thread.
void check_entries(Suite& suite, Workshop& workshop, const CheckOptions& common,
                   const std::function<void(const Entry&, Job&)>& on_checked);

/// The entries' results, and then those of the reproducers that belong to none of them.
std::vector<Result> results_of(const Suite& suite, Workshop& workshop, unsigned threads);

}  // namespace modcheck
