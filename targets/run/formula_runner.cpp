#include "targets/run/formula_runner.h"

#include "oracle/formula/evaluator.h"
#include "oracle/value.h"

namespace modcheck {
namespace {

class FormulaRunner : public Runner {
 public:
  FormulaRunner(const Formula& formula, Type type, SiteId open_bits_site)
      : evaluator_(formula),
        open_bits_site_(formula.input_count() > 2 ? open_bits_site : 0),
        other_values_(type) {}

  void run(const Batch& batch, Results& results, const RunLimits& /*limits*/) override {
    evaluator_.run({&batch.a, &batch.b}, {&results.values, &sites_});
    if (open_bits_site_ != 0) try_other_fillers(batch, results.values);
    const SiteId* sites = sites_.data<SiteId>();
    for (uint32_t i = 0; i < batch.size(); ++i) {
      if (sites[i] != 0) results.stops.push_back({i, Stop::Reason::Site, sites[i]});
    }
  }

  Device device() const override { return {.backend = "none", .name = "the formula alone"}; }

 private:
  void try_other_fillers(const Batch& batch, const Column& values) {
    for (const Bits filler : {~Bits{0}, Bits{1}, Bits{0x6A09E667F3BCC908}}) {
      evaluator_.run({&batch.a, &batch.b}, {&other_values_, &other_sites_}, filler);
      for (size_t i = 0; i < batch.size(); ++i) {
        if (sites_[i] != 0) continue;
        const bool same = same_value(batch.type(), values[i], other_values_[i]);
        sites_.set(i, other_sites_[i] != 0 || same ? other_sites_[i] : open_bits_site_);
      }
    }
  }

  Evaluator evaluator_;
  SiteId open_bits_site_;
  Column sites_{Type::U32};
  Column other_sites_{Type::U32};
  Column other_values_;
};

}  // namespace

std::unique_ptr<Runner> open_formula(const Formula& formula, Type type, SiteId open_bits_site) {
  return std::make_unique<FormulaRunner>(formula, type, open_bits_site);
}

}  // namespace modcheck
