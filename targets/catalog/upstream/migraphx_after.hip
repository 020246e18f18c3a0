// The merged forms add the divisor back whether or not that is needed. The integer sum overflows at
// 1 % INT_MAX, and the float sum swallows the remainder at 1.0f % 1e8f.
__device__ int mod(int a, int b) { return ((a % b) + b) % b; }

__device__ float mod(float a, float b) { return fmodf(remainderf(a, b) + b, b); }
