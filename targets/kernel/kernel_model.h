#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "oracle/contract.h"
#include "oracle/model/counted_loops.h"
#include "oracle/model/model.h"
#include "targets/kernel/signature.h"
#include "targets/routine/executor/check.h"

namespace modcheck {

/// What one thread does, at any place in any launch. The executor fills in the events.
struct KernelModel {
  /// The buffers hold fewer elements than 2 to this power.
  static constexpr int kSizeWidth = 40;
  static constexpr uint32_t kMostThreadsInBlock = 1024;
  /// No dimension has more threads than 2 to this power.
  static constexpr int kDimensionBits = 31;

  /// The operands at one index.
  struct Element {
    Term index;
    Term a;
    Term b;
  };

  /// A thread's read or write of one element of the result.
  struct Access {
    Term reached;
    Term index;
    /// The loops that it is in, outermost first, and its `Outside::stage`.
    std::vector<size_t> loops;
    size_t stage = 0;
    /// For a write: what the element holds once the thread or the pass has done with it.
    Term value;
  };

  /// Without a binding, it only shows which arrays are used and where they are written.
  KernelModel(KernelSignature signature, Contract contract, std::optional<Binding> binding,
              const std::map<uint32_t, Bits>& pinned);

  const Element& element_at(Term index);
  bool reads_operand(Term term);
  /// True for an input that is the same for every thread of a launch.
  bool is_uniform(Term input) const;
  /// Something that a question takes as one and the same for all threads.
  Term add_uniform(int width);
  void make_uniform(Term input) { later_uniforms_.insert(input.ref()); }
  /// The exact value of a slot.
  Term number(uint32_t slot) const;
  Term size() const { return values[slots.size()]; }
  /// All that the writes are computed from, to show which operations the kernel uses.
  Formula work() const;

  const KernelSignature signature;
  const Slots slots{signature};
  /// Its assumption is only about the pair.
  const Contract contract;
  const std::optional<Binding> binding;
  Model model;

  /// By slot: a constant or an unknown. For an array, its base.
  std::vector<Term> values;
  /// The thread's place in its block, and the block's in the grid.
  std::array<Term, 3> thread;
  std::array<Term, 3> block;

  std::vector<Check> checks;
  std::map<size_t, CountedLoop> loops;
  /// By the node of the index.
  std::map<Ref, Element> elements;
  std::vector<Access> writes;
  /// Every read and write of the result, if it is ever read.
  std::vector<Access> touches;
  std::set<uint32_t> arrays_read;
  std::set<uint32_t> arrays_written;
  /// The integer parameters that it never reads, pinned or not.
  std::vector<uint32_t> idle_parameters;

  LaunchPlan plan;
  /// As `count_passes` gives them.
  std::vector<Term> breaches;
  /// The clock stopped Z3 while the loops were counted.
  bool ran_out_of_time = false;

 private:
  Term add_number(uint32_t slot);
  void add_base(uint32_t parameter);
  Term add_place(Term extent, int width);
  Term scalar_divisor_;
  uint32_t first_own_input_ = 0;
  std::set<Ref> later_uniforms_;
};

}  // namespace modcheck
