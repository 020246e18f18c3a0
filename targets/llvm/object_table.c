// The local variables that are alive in a checked native build. `memory_checks.cpp` adds the calls.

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

HOOK void modcheck_born(const void* object, Address size) {
  const Address begin = (Address)object;
  modcheck_died(object);
  overflowed |= count == kCapacity;
  if (overflowed) return;
  objects[count].begin = begin;
  objects[count++].end = begin + size;
  if (begin - kMargin < lowest) lowest = begin - kMargin;
  if (begin + size + kMargin > highest) highest = begin + size + kMargin;
}

HOOK _Bool modcheck_in_object(const void* base, const void* address, Address size) {
  const Address from = (Address)base;
  const Address at = (Address)address;
  if (from < lowest || from > highest || overflowed) return 1;
  for (unsigned i = count; i-- > 0;) {
    const Address begin = objects[i].begin;
    const Address room = objects[i].end - begin;
    if (from - begin <= room && size <= room && at - begin <= room - size) return 1;
  }
  return 0;
}
