add_library(modcheck_guard STATIC cpu/guard.cpp)
target_link_libraries(modcheck_guard PUBLIC modcheck_oracle)
if(NOT MODCHECK_PROGRAM)
  return()
endif()

# What a worker needs to run a target. It links neither LLVM nor a driver.
add_library(modcheck_runners STATIC
  array_runner.cpp device_choice.cpp formula_runner.cpp runner_registry.cpp
  cpu/native_array.cpp cpu/native_runner.cpp
  gpu/cuda_runner.cpp gpu/nvrtc.cpp gpu/opencl_runner.cpp
  process/child.cpp process/dependency_file.cpp process/scratch_folder.cpp
  python/python_runner.cpp
  spirv/vulkan_device.cpp spirv/vulkan_runner.cpp)
target_link_libraries(modcheck_runners PUBLIC modcheck_guard ${CMAKE_DL_LIBS})

pkg_check_modules(SPIRV_TOOLS REQUIRED IMPORTED_TARGET SPIRV-Tools)
add_library(modcheck_lifting STATIC
  function_choice.cpp language.cpp source_registry.cpp catalog/catalog.cpp lifting/source_excerpts.cpp
  gpu/cuda_flags.cpp gpu/cuda_kernel.cpp gpu/opencl_kernel.cpp python/python_source.cpp)
target_link_libraries(modcheck_lifting PUBLIC modcheck_runners PRIVATE PkgConfig::SPIRV_TOOLS)
add_subdirectory(spirv)

add_subdirectory(clang/plugin)

# A program that opens sources links one of these two.
add_library(modcheck_llvm OBJECT
  front_ends_full.cpp
  clang/c_like_source.cpp clang/clang_source.cpp clang/compiler_flags.cpp clang/conditions.cpp
  clang/cuda_source.cpp clang/device_sources.cpp clang/dialect.cpp clang/entry_source.cpp
  clang/hip_source.cpp clang/nvcc.cpp clang/opencl_source.cpp clang/unit_report.cpp
  clang/users_compiler.cpp cpu/library_source.cpp
  llvm/accesses.cpp llvm/aliasing.cpp llvm/ir_doubts.cpp
  llvm/determinism.cpp llvm/device_ir.cpp llvm/doubts.cpp llvm/explicit_checks.cpp llvm/ir_calls.cpp
  llvm/ir_lifter.cpp llvm/ir_locations.cpp llvm/ir_memory.cpp llvm/ir_module.cpp
  llvm/ir_operations.cpp llvm/ir_reach.cpp llvm/ir_source.cpp llvm/ir_state.cpp llvm/ir_target.cpp
  llvm/library_checks.cpp llvm/nvidia_nans.cpp llvm/unfollowed.cpp
  llvm/memory_checks.cpp llvm/native_build.cpp llvm/platform_ir.cpp llvm/poison_rules.cpp
  llvm/pointer_origins.cpp llvm/portability.cpp llvm/promises.cpp llvm/ptx/nvvm_intrinsics.cpp
  llvm/ptx/ptx_floats.cpp llvm/ptx/ptx_integers.cpp llvm/ptx/ptx_translator.cpp llvm/shadow.cpp
  llvm/source_sites.cpp llvm/stored_poison.cpp llvm/ubsan_traps.cpp llvm/undef.cpp
  mlir/generic_form.cpp mlir/mlir_source.cpp)
target_include_directories(modcheck_llvm SYSTEM PRIVATE ${llvm_root}/include)
target_compile_definitions(modcheck_llvm PUBLIC MODCHECK_LLVM_BIN="${llvm_bin}"
                           MODCHECK_CLANG_HEADERS="${clang_resources}/include")
target_link_libraries(modcheck_llvm PUBLIC modcheck_lifting PRIVATE ${LLVM_LIBRARY})
# Whatever links those objects runs Clang with the plugin.
add_library(modcheck_runs_clang INTERFACE)
add_dependencies(modcheck_runs_clang modcheck-clang)
target_link_libraries(modcheck_llvm PUBLIC modcheck_runs_clang)

add_library(modcheck_no_llvm OBJECT front_ends_slim.cpp gpu/driver_source.cpp)
target_link_libraries(modcheck_no_llvm PUBLIC modcheck_lifting)

modcheck_test(targets_test SOURCES gpu/nvrtc_test.cpp LIBRARIES modcheck_llvm)
