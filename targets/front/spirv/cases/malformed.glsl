int f(int a, int b) { return a % c; }
// RUN 2: check %s
// SHOWS: malformed.glsl:1
// SHOWS: undeclared identifier
