#include "oracle/formula/evaluator.h"

#include <algorithm>

#include "oracle/formula/lane.h"
#include "oracle/formula/semantics.h"

namespace modcheck {
namespace {

template <class Lane>
int stored_width(const Node& node) {
  return node.width == kUnbounded ? LaneTraits<Lane>::kWidth : node.width;
}

/// Node `i` keeps its values at `lanes[i * chunk]`. Constants are written here, once.
template <class Lane>
std::vector<Lane> make_lanes(const Formula& formula, size_t chunk) {
  std::vector<Lane> lanes(formula.nodes.size() * chunk);
  for (size_t i = 0; i < formula.nodes.size(); ++i) {
    const Node& node = formula.nodes[i];
    if (node.op != Op::Constant) continue;
    std::fill_n(&lanes[i * chunk], chunk,
                LaneTraits<Lane>::from_big(formula.constants[node.index]));
  }
  return lanes;
}

template <class Lane, class LoadInput>
void run_chunk(const Formula& formula, std::vector<Lane>& lanes, size_t chunk, size_t count,
               LoadInput load_input) {
  for (size_t i = 0; i < formula.nodes.size(); ++i) {
    const Node& node = formula.nodes[i];
    Lane* out = &lanes[i * chunk];
    if (node.op == Op::Input) {
      load_input(node, out);
    } else if (node.op != Op::Constant) {
      const auto [x, y, z] = node.args;
      compute<Lane>(node, formula.nodes[x].width,
                    {&lanes[x * chunk], &lanes[y * chunk], &lanes[z * chunk]}, out, count);
    }
  }
}

template <class Lane>
void load_column(const Column& column, size_t start, size_t count, Lane* out) {
  with_storage(column.type(),
               [&]<class T>(T) { std::copy_n(column.data<T>() + start, count, out); });
}

template <class Lane>
void store_column(const Lane* values, size_t start, size_t count, Column& column) {
  with_storage(column.type(), [&]<class T>(T) {
    std::transform(values, values + count, column.data<T>() + start,
                   [](const Lane& x) { return static_cast<T>(LaneTraits<Lane>::low_word(x)); });
  });
}

}  // namespace

std::vector<BigInt> evaluate_nodes(const Formula& formula, std::span<const BigInt> inputs) {
  std::vector<BigInt> values = make_lanes<BigInt>(formula, 1);
  run_chunk(formula, values, 1, 1, [&](const Node& node, BigInt* out) {
    if (node.index < inputs.size()) *out = wrap(inputs[node.index], node.width);
  });
  return values;
}

std::vector<BigInt> evaluate(const Formula& formula, std::span<const BigInt> inputs) {
  const std::vector<BigInt> values = evaluate_nodes(formula, inputs);
  std::vector<BigInt> outputs;
  outputs.reserve(formula.outputs.size());
  for (const Ref output : formula.outputs) outputs.push_back(values[output]);
  return outputs;
}

Evaluator::Evaluator(Formula formula)
    : formula_(std::move(formula)),
      chunk_(std::clamp<size_t>(65536 / formula_.nodes.size(), 16, 256)) {
  int widest = formula_.sufficient_width();
  const bool bounded = widest != kUnbounded;
  for (const Node& node : formula_.nodes) widest = std::max(widest, node.width);
  if (!bounded || widest > 128) {
    lanes_ = make_lanes<BigInt>(formula_, chunk_);
  } else if (widest > 64) {
    lanes_ = make_lanes<unsigned __int128>(formula_, chunk_);
  } else {
    lanes_ = make_lanes<uint64_t>(formula_, chunk_);
  }
}

void Evaluator::run(std::initializer_list<const Column*> inputs,
                    std::initializer_list<Column*> outputs, Bits filler) {
  const size_t size = (*inputs.begin())->size();
  for (Column* output : outputs) output->resize(size);
  const auto run_all = [&]<class Lane>(std::vector<Lane>& lanes) {
    for (size_t start = 0; start < size; start += chunk_) {
      const size_t count = std::min(chunk_, size - start);
      run_chunk(formula_, lanes, chunk_, count, [&](const Node& node, Lane* out) {
        if (node.index < inputs.size()) {
          load_column(*inputs.begin()[node.index], start, count, out);
        } else {
          std::fill_n(out, count, LaneTraits<Lane>::wrap(filler, stored_width<Lane>(node)));
        }
      });
      for (size_t k = 0; k < outputs.size(); ++k) {
        store_column(&lanes[formula_.outputs[k] * chunk_], start, count, *outputs.begin()[k]);
      }
    }
  };
  std::visit(run_all, lanes_);
}

}  // namespace modcheck
