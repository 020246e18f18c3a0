# Clang loads it, and brings the symbols that it uses.
add_library(modcheck-clang MODULE
  build_dependence.cpp casts.cpp constants.cpp declarations.cpp directives.cpp effects.cpp
  evaluation_order.cpp overlays.cpp ownership.cpp parameters.cpp plugin.cpp unseen_faults.cpp)
target_include_directories(modcheck-clang SYSTEM PRIVATE ${llvm_root}/include)
target_compile_options(modcheck-clang PRIVATE -O1)
set_target_properties(modcheck-clang PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
