unsigned f(const unsigned& a, const unsigned& b) { return a % b; }
unsigned f(unsigned&& a, unsigned&& b) { return a & (b - 1); }
// RUN 2: check %s --fn f
// SHOWS: a call with two such operands goes to
