target_sources(modcheck_check PRIVATE assumptions.cpp audit.cpp shader_prover.cpp witness.cpp)
