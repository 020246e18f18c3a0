#!/usr/bin/env bash
# To be sourced at the root, after tools/setup. It tells a script how to run Clang on modcheck's own code.
configured() { sed -n "s/^$1:.*=//p" build/CMakeCache.txt; }
llvm_bin=$(dirname "$(readlink -f "$(configured MODCHECK_CLANG)")")
with_gcc_library=--gcc-install-dir=$(dirname "$("$(configured CMAKE_CXX_COMPILER)" -print-file-name=crtbegin.o)")
export llvm_bin with_gcc_library
