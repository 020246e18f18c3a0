/* It was written for
#version 460
*/
// None of modcheck's own settings decides which branch is compiled.
#ifdef main
uint sees_macro(uint a, uint b) { return a % b; }
#else
uint sees_macro(uint a, uint b) { return a; }
#endif
// RUN 1: check %s --fn sees_macro

uint by_version(uint a, uint b) {
#if __VERSION__ >= 460
  return a;
#else
  return a % b;
#endif
}
// RUN 0: check %s --fn by_version
// SHOWS: #version 450
// RUN 1: check %s --fn by_version -- --glsl-version 460

// Flags that strip or inline functions change nothing that is checked.
// RUN 1: check %s --fn sees_macro -- -g0
// RUN 0: check %s --fn by_version -- -g0 -Os -e other -o out.spv
// SHOWS: PROVED
// RUN 0: check %s --fn by_version -- -V --target-env vulkan1.2 -gVS
// SHOWS: PROVED
// RUN 2: check %s --fn by_version -- -D
// SHOWS: does not know what glslang's flag '-D' does
// RUN 2: check %s --fn by_version -- -G
// RUN 2: check %s --fn by_version -- --target-env opengl
// RUN 2: check %s --fn by_version -- --target-env
