#pragma once

#include "fuzz/campaign/suite.h"

namespace modcheck {

struct CampaignStatus {
  /// From 0 to 1.
  double done = 0;
  uint64_t pairs = 0;
  size_t findings = 0;
  size_t new_inputs = 0;
  std::string_view target;
};

struct CampaignOptions {
  double seconds = 0;
  CheckOptions check;
  /// May be called from any thread.
  std::function<void(const CampaignStatus&)> on_status;
};

/// Checks the suite, and then fuzzes its targets until the time is up. Each new cause is saved in
/// the corpus once it is shrunk.
std::vector<Result> run_campaign(Suite suite, const CampaignOptions& options);

}  // namespace modcheck
