#include "oracle/batch.h"

#include <algorithm>

namespace modcheck {

void Column::resize(size_t size) {
  const size_t blocks = (size / kPadding + 1) * byte_size(type_);
  if (blocks > blocks_.size()) blocks_.resize(blocks);
  size_ = size;
}

void Column::remove(std::span<const uint32_t> indices) {
  if (indices.empty()) return;
  with_storage(type_, [&]<class T>(T) {
    T* values = data<T>();
    T* kept = values + indices.front();
    for (size_t k = 0; k < indices.size(); ++k) {
      const size_t end = k + 1 < indices.size() ? indices[k + 1] : size_;
      kept = std::copy(values + indices[k] + 1, values + end, kept);
    }
  });
  size_ -= indices.size();
}

std::vector<Pair> Batch::pairs() const {
  std::vector<Pair> result(size());
  for (size_t i = 0; i < size(); ++i) result[i] = (*this)[i];
  return result;
}

Batch::Batch(Type type, std::span<const Pair> pairs) : Batch(type) {
  resize(pairs.size());
  for (size_t i = 0; i < pairs.size(); ++i) set(i, pairs[i]);
}

}  // namespace modcheck
