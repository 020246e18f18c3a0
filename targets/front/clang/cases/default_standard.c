// GCC 16 reads C23 where no flag says otherwise, and Clang C17.
#include <stdbool.h>
unsigned f(unsigned a, unsigned b) { return sizeof(true) == 1 && a * 2654435761u == 7 && b * 40503u == 9 ? b : a % b; }
// RUN 1: check %s --compiler gcc
// SHOWS: wrong-value
// RUN 0: check %s --compiler gcc -- -std=c17
// SHOWS: PROVED
// RUN 0: check %s
// SHOWS: PROVED
// RUN 1: check %s --compiler gcc -- -D__STRICT_ANSI__
// RUN 1: check %s --compiler gcc -- -c -ounused.o --output=unused.o --output unused.o
