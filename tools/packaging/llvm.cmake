# The LLVM that reads targets. Its tools, its library and libFuzzer must be of one release.
find_program(MODCHECK_CLANG NAMES clang-22 clang-21 clang-20 clang-19 clang REQUIRED)
file(REAL_PATH ${MODCHECK_CLANG} clang)
cmake_path(GET clang PARENT_PATH llvm_bin)
cmake_path(GET llvm_bin PARENT_PATH llvm_root)

function(modcheck_ask_clang answer)
  execute_process(COMMAND ${clang} ${ARGN} OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  set(${answer} ${output} PARENT_SCOPE)
endfunction()
modcheck_ask_clang(llvm_version -dumpversion)
if(llvm_version VERSION_LESS 19)
  message(FATAL_ERROR "modcheck reads targets with Clang 19 or newer. Run tools/run, or set MODCHECK_CLANG.")
endif()
modcheck_ask_clang(clang_resources -print-resource-dir)
modcheck_ask_clang(clang_builtins --rtlib=compiler-rt -print-libgcc-file-name)
find_library(LLVM_LIBRARY LLVM HINTS ${llvm_root}/lib NO_DEFAULT_PATH NO_CACHE REQUIRED)
