target_sources(modcheck_check PRIVATE assumptions.cpp audit.cpp witness.cpp)
