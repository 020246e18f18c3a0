unsigned f(unsigned a, unsigned b) { return __has_feature(undefined_behavior_sanitizer) ? a % b : 0; }
// RUN 3: check %s
// SHOWS: uses __has_feature
// RUN 0: check %s -- -fsanitize=undefined
// SHOWS: PROVED
// RUN 3: check %s -- -fsanitize=undefined,address
// SHOWS: uses __has_feature
