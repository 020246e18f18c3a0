target_sources(modcheck_llvm PRIVATE triton_script.cpp triton_source.cpp)
