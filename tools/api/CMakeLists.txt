# The library that other projects use. It builds with GCC too, and needs neither LLVM nor Z3.
add_library(modcheck_api SHARED api.cpp)
add_library(modcheck::oracle ALIAS modcheck_api)
set_target_properties(modcheck_api PROPERTIES OUTPUT_NAME modcheck EXPORT_NAME oracle
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(modcheck_api PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:include>)
target_compile_features(modcheck_api INTERFACE cxx_std_17)
target_link_libraries(modcheck_api PRIVATE modcheck_inputs modcheck_guard)
target_link_options(modcheck_api PRIVATE -Wl,--exclude-libs,ALL)

include(modcheck-functions.cmake)
