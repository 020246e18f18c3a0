// GCC 16 reads C++20 where no flag says otherwise, and has a C++ library of its own.
#include <version>
unsigned by_the_language(unsigned a, unsigned b) { return u8"é"[0] > 0 && a * 2654435761u == 7 && b * 40503u == 9 ? b : a % b; }
// RUN 1: check %s --fn by_the_language --compiler g++
// SHOWS: wrong-value
// RUN 0: check %s --fn by_the_language --compiler g++ -- -std=c++17
// SHOWS: PROVED

unsigned by_the_library(unsigned a, unsigned b) { return _GLIBCXX_RELEASE >= 16 && a * 2654435761u == 7 && b * 40503u == 9 ? b : a % b; }
// RUN 1: check %s --fn by_the_library --compiler g++
// SHOWS: wrong-value
