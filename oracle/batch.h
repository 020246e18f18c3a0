#pragma once

#include <span>
#include <vector>

#include "oracle/layout.h"
#include "oracle/type.h"

namespace modcheck {

/// Values of one type, packed as a target reads them.
class Column {
 public:
  /// Storage is padded to a multiple of this many values, so that vector code needs no tail.
  static constexpr size_t kPadding = 64;

  explicit Column(Type type) : type_(type) {}

  Type type() const { return type_; }
  size_t size() const { return size_; }
  void resize(size_t size);

  /// `Element` is any type of the column's width.
  template <class Element = std::byte>
  Element* data() {
    return reinterpret_cast<Element*>(blocks_.data());
  }
  template <class Element = std::byte>
  const Element* data() const {
    return reinterpret_cast<const Element*>(blocks_.data());
  }

  Bits operator[](size_t i) const {
    return with_storage(type_, [&]<class T>(T) -> Bits { return data<T>()[i]; });
  }
  void set(size_t i, Bits bits) {
    with_storage(type_, [&]<class T>(T) { data<T>()[i] = static_cast<T>(bits); });
  }

  /// Drops the values at these ascending indices.
  void remove(std::span<const uint32_t> indices);

 private:
  struct alignas(kPadding) Block {
    std::array<std::byte, kPadding> bytes;
  };

  Type type_;
  size_t size_ = 0;
  std::vector<Block> blocks_;
};

struct Batch {
  explicit Batch(Type type) : a(type), b(type) {}
  Batch(Type type, std::span<const Pair> pairs);

  Type type() const { return a.type(); }
  size_t size() const { return a.size(); }
  Pair operator[](size_t i) const { return {a[i], b[i]}; }

  std::vector<Pair> pairs() const;

  void resize(size_t size) {
    a.resize(size);
    b.resize(size);
  }
  void set(size_t i, Pair pair) {
    a.set(i, pair.a);
    b.set(i, pair.b);
  }
  void remove(std::span<const uint32_t> indices) {
    a.remove(indices);
    b.remove(indices);
  }

  Column a;
  Column b;
  /// Only an array target reads it.
  Layout layout;
};

}  // namespace modcheck
