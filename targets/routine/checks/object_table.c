// The variables that are alive in a checked native build. `memory_checks.cpp` adds the calls.

typedef __UINTPTR_TYPE__ Address;

#define HOOK __attribute__((visibility("hidden"), no_sanitize("coverage")))

enum { kCapacity = 512, kMargin = 64 };

static struct {
  Address begin, end;
} objects[kCapacity];
static unsigned count;
static _Bool overflowed;
// All that this run has had on the stack lies between these.
static Address lowest, highest;

HOOK void modcheck_start(void) {
  count = 0;
  overflowed = 0;
  lowest = ~(Address)0;
  highest = 0;
}

HOOK void modcheck_died(const void* object) {
  for (unsigned i = count; i-- > 0;) {
    if (objects[i].begin == (Address)object) objects[i] = objects[--count];
  }
}

HOOK void modcheck_global(const void* object, Address size) {
  overflowed |= count == kCapacity;
  if (overflowed) return;
  objects[count].begin = (Address)object;
  objects[count++].end = (Address)object + size;
}

HOOK void modcheck_born(const void* object, Address size) {
  const Address begin = (Address)object;
  modcheck_died(object);
  modcheck_global(object, size);
  if (begin - kMargin < lowest) lowest = begin - kMargin;
  if (begin + size + kMargin > highest) highest = begin + size + kMargin;
}

HOOK _Bool modcheck_in_object(const void* base, const void* address, Address size,
                              Address alignment) {
  const Address from = (Address)base;
  _Bool is_known = from >= lowest && from <= highest;
  for (unsigned i = count; i-- > 0;) {
    const Address room = objects[i].end - objects[i].begin;
    const Address offset = (Address)address - objects[i].begin;
    if (from - objects[i].begin > room) continue;
    if (size <= room && offset <= room - size && (offset & (alignment - 1)) == 0) return 1;
    // The end of a global may be the start of one that is not in the table.
    is_known |= from != objects[i].end;
  }
  return overflowed || !is_known;
}
