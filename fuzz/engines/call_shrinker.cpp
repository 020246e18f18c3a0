#include "fuzz/engines/call_shrinker.h"

#include "fuzz/engines/shrinker.h"
#include "fuzz/inputs/operands.h"

namespace modcheck {

namespace {

constexpr double kSecondsForCall = 1.5;
/// Up to here every length is tried, since a fault can come and go with it.
constexpr size_t kShortCall = 130;

class CallShrinker {
 public:
  CallShrinker(Examiner& examiner, Failure failure)
      : examiner_(examiner), best_(std::move(failure)) {}

  std::optional<Failure> run() {
    examiner_.limits = {};
    if (!attempt(best_.call ? *best_.call : Call{.pairs = {best_.pair}})) return std::nullopt;
    deadline_ = after(kSecondsForCall);
    examiner_.limits = {deadline_, 10 * RunLimits::kShortPatience};
    if (!attempt({.pairs = {best_.pair}})) {
      simplify_launch();
      simplify_layout();
      shorten();
      simplify_neighbours();
      shorten();
    }
    while (!passed(deadline_) && simplify_pair()) {
    }
    if (call().pairs.size() > 1) shorten();

    examiner_.limits = {};
    Call shorter = call();
    Call simplest = call();
    shorter.pairs.pop_back();
    simplest.is_right_when_shorter =
        std::ranges::contains(shorter.pairs, best_.pair) && examiner_.examine(shorter).empty();
    best_.call = std::make_shared<const Call>(simplest);
    return best_;
  }

 private:
  const Call& call() const { return *best_.call; }

  /// Takes the call as the witness if it fails in the same way.
  bool attempt(const Call& candidate) {
    if (passed(deadline_)) return false;
    std::optional<Failure> same;
    for (const Failure& failure : examiner_.examine(candidate)) {
      if (failure.cause == best_.cause && (!same || failure.pair == best_.pair)) same = failure;
    }
    if (same) best_ = *same;
    return same.has_value();
  }

  template <class Change>
  bool attempt_with(Change change) {
    Call candidate = call();
    change(candidate);
    return (candidate.layout != call().layout || candidate.pairs != call().pairs) &&
           attempt(candidate);
  }

  void simplify_launch() {
    attempt_with([](Call& next) { next.layout.element = 0; });
    for (const Setting& setting : std::vector(call().layout.launch)) {
      const auto is_it = [&](const Setting& other) { return other.name == setting.name; };
      if (attempt_with([&](Call& next) { std::erase_if(next.layout.launch, is_it); })) continue;
      for (Bits small = 0; small < std::min<Bits>(setting.bits, 4); ++small) {
        if (attempt_with(
                [&](Call& next) { std::ranges::find_if(next.layout.launch, is_it)->bits = small; }))
          break;
      }
    }
  }

  void simplify_layout() {
    attempt_with([](Call& next) { next.layout.stride = 1; });
    for (const uint32_t offset : {1, 0})
      attempt_with([&](Call& next) { next.layout.offset = std::min(offset, next.layout.offset); });
    attempt_with([](Call& next) {
      next.layout.divisor = std::min(next.layout.divisor, DivisorForm::Uniform);
    });
    attempt_with([&](Call& next) { std::ranges::fill(next.pairs, best_.pair); });
    // Equal divisors that make no difference are not worth a word.
    const Failure uniform = best_;
    const bool varies = call().layout.divisor == DivisorForm::Uniform &&
                        !examiner_.plan().contract.divisor && attempt_with([&](Call& next) {
                          next.layout.divisor = DivisorForm::Array;
                          next.pairs.push_back({best_.pair.a, best_.pair.b ^ 2});
                        });
    best_ = uniform;
    if (varies) attempt_with([](Call& next) { next.layout.divisor = DivisorForm::Array; });
  }

  void shorten() {
    for (size_t length = 1; length < std::min(kShortCall, call().pairs.size()); ++length) {
      if (attempt({call().layout, std::vector(length, best_.pair)})) return;
    }
    for_each_chunk([](std::vector<Pair>& pairs, auto begin, auto end) {
      if (end - begin < std::ssize(pairs)) pairs.erase(begin, end);
    });
  }

  void simplify_neighbours() {
    for_each_chunk([&](std::vector<Pair>& /*pairs*/, auto begin, auto end) {
      std::fill(begin, end, best_.pair);
    });
  }

  template <class Edit>
  void for_each_chunk(Edit edit) {
    for (size_t size = std::bit_floor(call().pairs.size()); size > 0 && !passed(deadline_);
         size /= 2) {
      const bool is_uniform =
          std::ranges::count(call().pairs, best_.pair) == std::ssize(call().pairs);
      for (size_t start = 0;
           start < (is_uniform ? 1 : call().pairs.size()) && !passed(deadline_);) {
        const auto change = [&](Call& next) {
          edit(next.pairs, next.pairs.begin() + start,
               next.pairs.begin() + std::min(start + size, next.pairs.size()));
        };
        if (!attempt_with(change)) start += size;
      }
    }
  }

  bool simplify_pair() {
    const Contract& contract = examiner_.plan().contract;
    const Pair old = best_.pair;
    for (const Pair simpler : simpler_pairs(contract, old, boundaries_)) {
      // Each new constant may cost a compilation.
      if (call().layout.divisor == DivisorForm::Constant && simpler.b != old.b) continue;
      const bool fails = attempt_with([&](Call& next) {
        for (Pair& pair : next.pairs)
          pair = {pair == old ? simpler.a : pair.a, pair.b == old.b ? simpler.b : pair.b};
      });
      if (fails) return complexity(contract.type, best_.pair) < complexity(contract.type, old);
    }
    return false;
  }

  Examiner& examiner_;
  Failure best_;
  Deadline deadline_ = kNoDeadline;
  std::vector<Bits> boundaries_ = boundary_values(examiner_.plan().contract.type);
};

}  // namespace

std::optional<Failure> shrink_call(Examiner& examiner, const Failure& failure) {
  return CallShrinker(examiner, failure).run();
}

}  // namespace modcheck
