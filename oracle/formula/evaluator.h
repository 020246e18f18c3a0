#pragma once

#include <initializer_list>
#include <span>
#include <variant>

#include "oracle/batch.h"
#include "oracle/formula/formula.h"

namespace modcheck {

/// The value of every node at one point. Inputs that are not given are 0.
std::vector<BigInt> evaluate_nodes(const Formula& formula, std::span<const BigInt> inputs);

/// The value of every output at one point.
std::vector<BigInt> evaluate(const Formula& formula, std::span<const BigInt> inputs);

/// Runs a formula over columns of inputs, node by node, a cache-sized chunk at a time.
class Evaluator {
 public:
  explicit Evaluator(Formula formula);

  /// Fills one column for each output. Inputs past those given take the bits of `filler`.
  void run(std::initializer_list<const Column*> inputs, std::initializer_list<Column*> outputs,
           Bits filler = 0);

 private:
  Formula formula_;
  size_t chunk_;
  std::variant<std::vector<uint64_t>, std::vector<unsigned __int128>, std::vector<BigInt>> lanes_;
};

}  // namespace modcheck
