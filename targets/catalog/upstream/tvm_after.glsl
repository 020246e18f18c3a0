// The fix shifts a numerator that is known to be at least -2 up by one period. The sum overflows
// near INT_MAX. Check it with --op floordiv --divisor 8 --assume 'a >= -2'.
int floordiv(int a, int b) { return (a + b) / b - 1; }
