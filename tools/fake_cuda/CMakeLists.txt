# Tests of the CUDA backend on a stand-in for NVIDIA's driver. They need the toolkit, and no GPU.
if(NOT MODCHECK_TESTS)
  return()
endif()
find_path(MODCHECK_CUDA_TOOLKIT include/nvrtc.h HINTS ENV CUDA_PATH ENV CUDA_HOME /usr/local/cuda
          NO_DEFAULT_PATH)
if(NOT MODCHECK_CUDA_TOOLKIT)
  return()
endif()
include_directories(SYSTEM ${MODCHECK_CUDA_TOOLKIT}/include)
add_compile_definitions(MODCHECK_CUDA_TOOLKIT="${MODCHECK_CUDA_TOOLKIT}"
                        MODCHECK_FAKE_DRIVER="${CMAKE_CURRENT_BINARY_DIR}")

add_library(modcheck_fake_cuda SHARED fake_driver.cpp fake_loader.cpp)
set_target_properties(modcheck_fake_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
target_link_libraries(modcheck_fake_cuda PRIVATE modcheck_runners)
target_link_options(modcheck_fake_cuda PRIVATE LINKER:--exclude-libs,ALL)

modcheck_test(cuda_test SOURCES command_test.cpp declarations_test.cpp launcher_test.cpp
  LIBRARIES modcheck_no_llvm nlohmann_json::nlohmann_json NEEDS modcheck modcheck_fake_cuda)
