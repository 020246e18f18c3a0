#pragma once

#include "fuzz/check/result.h"

namespace modcheck {

/// One saved finding: a target at one type, and the pair that broke it.
struct Reproducer {
  static constexpr int kFormat = 1;

  std::filesystem::path file;
  Request spec;
  Witness witness;
  /// For people. A replay decides afresh what is wrong.
  std::vector<NamedValue> finding;
  std::vector<NamedValue> recorded_with;
  /// For one that was read: the identity of its request's build.
  std::string build;
};

/// Throws InputError if the file is damaged, or has a later format.
Reproducer read_reproducer(const std::filesystem::path& file);

/// The reproducer of one of a result's findings, which must have a pair.
Reproducer make_reproducer(const Result& result, const Finding& finding);

/// Writes into `folder`, under a name that depends only on the target, the contract and the pair. A
/// file of that name is never replaced. Returns its path.
std::filesystem::path save_reproducer(const Reproducer& reproducer,
                                      const std::filesystem::path& folder);

bool is_reproducer(const std::filesystem::path& file);

/// The reproducers under a folder, in the order of their names.
std::vector<std::filesystem::path> find_reproducers(const std::filesystem::path& folder);

}  // namespace modcheck
