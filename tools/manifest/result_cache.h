#pragma once

#include "fuzz/campaign/suite.h"
#include "tools/manifest/file_states.h"

namespace modcheck {

/// Keeps each entry's results under a digest of all that could change them. It is only ever a
/// short cut: whatever it cannot vouch for, read or write is simply checked again.
class ResultCache {
 public:
  ResultCache(std::filesystem::path folder, const Suite& suite, const CheckOptions& options);

  /// Empty unless the entry and its inputs are unchanged.
  std::vector<Job> find(const Entry& entry);
  /// To be called between checking entries and storing them.
  void forget_files() { files_.clear(); }
  void store(const Entry& entry);

 private:
  std::filesystem::path file_of(const Entry& entry) const;
  std::string state_of(const Entry& entry, const Dependencies& inputs, bool uses_devices);

  std::filesystem::path folder_;
  const Suite& suite_;
  FileStates files_;
  std::string tools_;
  std::string devices_;
};

}  // namespace modcheck
