#include "targets/routine/executor/memory.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>

#include <set>

#include "targets/routine/checks/explicit_checks.h"
#include "targets/routine/executor/limits.h"

namespace modcheck {
namespace {

constexpr int kOffsetBits = 32;
constexpr uint64_t kFirstNumber = AddressSpace::kFirstObject >> kOffsetBits;
constexpr uint64_t kMaxPlaces = 1024;
constexpr int kDeepestSearch = 10;

uint64_t size_of(Term value) { return value.width() / 8; }
uint64_t offset_of(uint64_t address) { return address & ((uint64_t{1} << kOffsetBits) - 1); }

bool carries_poison(const llvm::GlobalVariable& global) {
  return global.getName().starts_with(kPoisonGlobalPrefix);
}

}  // namespace

Term AddressSpace::allocate(uint64_t size, uint64_t alignment) {
  if (size >> (kOffsetBits - 1) != 0) throw Unmodelled("has a very large variable");
  objects_.push_back({size, alignment});
  return builder_.constant(kPointerWidth, (kFirstNumber + objects_.size() - 1) << kOffsetBits);
}

Term AddressSpace::address_of(const llvm::GlobalVariable& global) {
  if (const auto known = globals_.find(&global); known != globals_.end()) return known->second;
  if (!(global.isConstant() || carries_poison(global)) || !global.hasInitializer()) {
    const std::optional<Term> base = outside.buffer_for(global);
    if (!base) throw Unmodelled("uses the global variable " + global.getName().str());
    add_buffer(*base);
    return globals_[&global] = *base;
  }
  const Term address = allocate(layout_.getTypeAllocSize(global.getValueType()),
                                global.getPointerAlignment(layout_).value());
  objects_.back().global = &global;
  return globals_[&global] = address;
}

std::optional<AddressSpace::InBuffer> AddressSpace::in_buffer(Term address) {
  const Op op = address.node().op;
  if (buffer_places_.empty() || address.width() != kPointerWidth) return std::nullopt;
  if (const auto known = buffer_places_.find(address.ref()); known != buffer_places_.end())
    return known->second;
  if (op != Op::Add && op != Op::Sub && op != Op::Select) return std::nullopt;
  const Term left = address.operand(arity(op) - 2);
  const Term right = address.operand(arity(op) - 1);
  const std::optional<InBuffer> x = in_buffer(left);
  const std::optional<InBuffer> y = in_buffer(right);
  std::optional<InBuffer> place;
  if (op == Op::Select) {
    if (x && y && x->base == y->base)
      place = {x->base, select(address.operand(0), x->offset, y->offset)};
  } else if (x && !y) {
    place = {x->base, apply(op, x->offset, right)};
  } else if (y && !x && op == Op::Add) {
    place = {y->base, left + y->offset};
  }
  return buffer_places_[address.ref()] = place;
}

Term AddressSpace::anchor_of(Term value) {
  if (const std::optional<InBuffer> place = in_buffer(value)) return place->base;
  if (value.width() != kPointerWidth) return value.like(0);
  const std::set<uint64_t> objects = objects_behind(value);
  return value.like(objects.size() == 1 ? *objects.begin() : 0);
}

AddressSpace::Object* AddressSpace::object_at(uint64_t address) {
  const uint64_t index = (address >> kOffsetBits) - kFirstNumber;
  return index < objects_.size() ? &objects_[index] : nullptr;
}

bool AddressSpace::is_writable(uint64_t address) {
  const llvm::GlobalVariable* global = object_at(address)->global;
  return global == nullptr || carries_poison(*global);
}

/// Maps each constant that an address is built from to whether nothing is added to it.
void AddressSpace::find_bases(Term address, int depth, std::map<uint64_t, bool>& bases,
                              bool exact) {
  if (const auto value = address.constant()) {
    bases.try_emplace(value->get_ui(), true).first->second &= exact;
  } else if (depth > 0 && address.node().op == Op::Select) {
    for (const int arm : {1, 2}) find_bases(address.operand(arm), depth - 1, bases, exact);
  } else if (depth > 0 && address.node().op == Op::Add) {
    for (const int side : {0, 1}) find_bases(address.operand(side), depth - 1, bases, false);
  }
}

uint64_t AddressSpace::death_mark(uint64_t address) {
  return address - offset_of(address) + (uint64_t{1} << (kOffsetBits - 1));
}

Term AddressSpace::have_one_object(Term one, Term other) {
  constexpr int kNumberBits = kPointerWidth - kOffsetBits;
  return eq(bit_field(one, kOffsetBits, kNumberBits), bit_field(other, kOffsetBits, kNumberBits));
}

std::set<uint64_t> AddressSpace::objects_behind(Term address) {
  if (in_buffer(address)) return {};
  std::map<uint64_t, bool> bases;
  find_bases(address, kDeepestSearch, bases, true);
  std::set<uint64_t> starts;
  for (const auto& entry : bases) {
    if (object_at(entry.first) != nullptr) starts.insert(entry.first - offset_of(entry.first));
  }
  return starts;
}

std::vector<AddressSpace::Place> AddressSpace::resolve(Term address, uint64_t size) {
  if (in_buffer(address)) return {};
  std::map<uint64_t, bool> bases;
  find_bases(address, kDeepestSearch, bases, true);
  std::set<uint64_t> candidates;
  for (const auto& [base, exact] : bases) {
    const Object* object = object_at(base);
    if (object == nullptr) continue;
    const uint64_t start = base - offset_of(base);
    if (exact && offset_of(base) + size <= object->size) candidates.insert(base);
    if (exact || object->size / size > kMaxPlaces) continue;
    for (uint64_t offset = 0; offset + size <= object->size; offset += size) {
      candidates.insert(start + offset);
    }
  }
  std::vector<Place> places;
  places.reserve(candidates.size());
  for (const uint64_t candidate : candidates) places.push_back({eq(address, candidate), candidate});
  return places;
}

Term AddressSpace::initial_byte(uint64_t address) {
  if (address == death_mark(address)) return builder_.constant(8, 0);
  const llvm::GlobalVariable* global = object_at(address)->global;
  if (global == nullptr) {
    const auto [place, is_new] = open_bytes_.try_emplace(address);
    if (is_new) {
      place->second = builder_.input(8);
      zeroed_[place->second.ref()] = builder_.constant(8, 0);
    }
    return place->second;
  }
  const auto* byte = llvm::dyn_cast_or_null<llvm::ConstantInt>(llvm::ConstantFoldLoadFromConst(
      const_cast<llvm::Constant*>(global->getInitializer()),
      llvm::Type::getInt8Ty(global->getContext()), llvm::APInt(64, offset_of(address)), layout_));
  if (byte == nullptr) throw Unmodelled("reads a constant that is not made of numbers");
  return builder_.constant(8, byte->getZExtValue());
}

Term AddressSpace::is_set(Term value) {
  if (open_bytes_.empty()) return builder_.boolean(true);
  for (std::vector pending{value}; !pending.empty();) {
    const Term term = pending.back();
    const Node node = term.node();
    std::vector<Term> operands;
    bool is_changed = false;
    for (int i = 0; i < arity(node.op) && !zeroed_.contains(term.ref()); ++i) {
      const auto known = zeroed_.find(node.args[i]);
      if (known == zeroed_.end()) {
        pending.push_back(term.operand(i));
      } else {
        operands.push_back(known->second);
        is_changed = is_changed || known->second != term.operand(i);
      }
    }
    if (pending.back() != term) continue;
    zeroed_.try_emplace(
        term.ref(),
        is_changed ? builder_.make(node.op, node.width, operands, node.from, node.to) : term);
    pending.pop_back();
  }
  const Term zeroed = zeroed_.at(value.ref());
  return zeroed == value ? builder_.boolean(true) : eq(value, zeroed);
}

void AddressSpace::note_pointer(Term address, uint64_t size) {
  for (const Place& place : resolve(address, size)) {
    for (uint64_t i = 0; i < size; ++i) pointer_bytes_.insert(place.address + i);
  }
}

bool AddressSpace::may_hold_pointer(Term address, uint64_t size) {
  return !pointer_bytes_.empty() && llvm::any_of(resolve(address, size), [&](const Place& place) {
    const auto byte = pointer_bytes_.lower_bound(place.address);
    return byte != pointer_bytes_.end() && *byte < place.address + size;
  });
}

Term Memory::load(uint64_t address, uint64_t size) const {
  auto cell = cells_.upper_bound(address);
  Term piece;
  if (cell != cells_.begin() &&
      address < std::prev(cell)->first + size_of(std::prev(cell)->second)) {
    const auto& [start, value] = *std::prev(cell);
    const uint64_t available = std::min(size, start + size_of(value) - address);
    piece =
        bit_field(value, static_cast<int>(8 * (address - start)), static_cast<int>(8 * available));
  } else {
    piece = space_->initial_byte(address);
  }
  const uint64_t done = size_of(piece);
  return done == size ? piece : concatenate(load(address + done, size - done), piece);
}

uint64_t Memory::piece_size(uint64_t address) const {
  const auto cell = cells_.find(address);
  return cell == cells_.end() ? 1 : size_of(cell->second);
}

void Memory::erase(uint64_t address, uint64_t size) {
  // A value that straddles either end is first cut in two there.
  for (const uint64_t edge : {address, address + size}) {
    const auto next = cells_.lower_bound(edge);
    if (next == cells_.begin()) continue;
    const uint64_t start = std::prev(next)->first;
    const uint64_t end = start + size_of(std::prev(next)->second);
    if (end <= edge) continue;
    const Term high = load(edge, end - edge);
    cells_[start] = load(start, edge - start);
    cells_[edge] = high;
  }
  cells_.erase(cells_.lower_bound(address), cells_.lower_bound(address + size));
}

bool Memory::may_point_into(uint64_t object) const {
  return llvm::any_of(llvm::make_second_range(cells_), [&](Term value) {
    return value.width() == AddressSpace::kPointerWidth &&
           space_->objects_behind(value).contains(object);
  });
}

void Memory::store(uint64_t address, Term value) {
  erase(address, size_of(value));
  cells_[address] = value;
}

std::vector<std::pair<uint64_t, uint64_t>> Memory::differences(const Memory& other) const {
  std::vector<std::pair<uint64_t, uint64_t>> places;
  for (const Memory* side : {this, &other}) {
    for (const auto& [address, value] : side->cells_) {
      if (load(address, size_of(value)) != other.load(address, size_of(value)))
        places.emplace_back(address, size_of(value));
    }
  }
  return places;
}

void Memory::absorb(const Memory& other, Term condition) {
  const Memory before = *this;
  for (const Memory* side : {&before, &other}) {
    for (const auto& [address, value] : side->cells_) {
      const uint64_t size = size_of(value);
      store(address, select(condition, other.load(address, size), before.load(address, size)));
    }
  }
}

}  // namespace modcheck
