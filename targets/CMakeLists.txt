add_library(modcheck_guard STATIC run/cpu/guard.cpp)
target_link_libraries(modcheck_guard PUBLIC modcheck_oracle)
if(NOT MODCHECK_PROGRAM)
  return()
endif()

# What a worker needs to run a target. It links neither LLVM nor a driver.
add_library(modcheck_runners STATIC
  run/array_runner.cpp run/device_choice.cpp run/formula_runner.cpp run/runner_registry.cpp
  run/kernel_runner.cpp run/launch_plan.cpp
  run/cpu/block_threads.cpp run/cpu/buffer_watch.cpp run/cpu/native_launcher.cpp
  run/cpu/native_array.cpp run/cpu/native_runner.cpp
  process/child.cpp process/dependency_file.cpp process/scratch_folder.cpp
  run/python/python_runner.cpp run/python/python_script.cpp platform.cpp)
target_sources(modcheck_runners PRIVATE
  run/argument_bytes.cpp run/wrapper_runner.cpp
  run/cuda/card.cpp run/cuda/cuda_device.cpp run/cuda/cuda_image.cpp run/cuda/cuda_launcher.cpp
  run/cuda/cuda_options.cpp run/cuda/image_cache.cpp run/cuda/nvcc_compiler.cpp run/cuda/nvrtc.cpp
  run/cuda/nvrtc_headers.cpp run/cuda/ptx_image.cpp run/cuda/toolkits.cpp
  run/opencl/opencl_device.cpp run/opencl/opencl_launcher.cpp
  run/vulkan/shader_needs.cpp run/vulkan/vulkan_device.cpp run/vulkan/vulkan_features.cpp
  run/vulkan/vulkan_launcher.cpp run/vulkan/vulkan_pipeline.cpp)
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost CONFIG REQUIRED COMPONENTS context)
target_link_libraries(modcheck_runners PUBLIC modcheck_guard ${CMAKE_DL_LIBS} PRIVATE Boost::context)

pkg_check_modules(SPIRV_TOOLS REQUIRED IMPORTED_TARGET SPIRV-Tools)
add_library(modcheck_lifting STATIC
  function_choice.cpp language.cpp source_registry.cpp catalog/catalog.cpp
  kernel/assumption.cpp kernel/binding.cpp kernel/coverage.cpp kernel/digits.cpp kernel/monomial.cpp kernel/unwrapping.cpp kernel/geometry.cpp kernel/index_form.cpp
  kernel/kernel_claims.cpp kernel/kernel_model.cpp kernel/kernel_target.cpp kernel/launch_rules.cpp
  kernel/planning.cpp kernel/signature.cpp kernel/size.cpp kernel/sizing.cpp kernel/witness.cpp
  routine/source_excerpts.cpp front/pack/pack.cpp
  front/device/cuda_flags.cpp front/device/cuda_kernel.cpp front/device/opencl_kernel.cpp front/python/python_source.cpp)
target_link_libraries(modcheck_lifting PUBLIC modcheck_runners PRIVATE PkgConfig::SPIRV_TOOLS nlohmann_json::nlohmann_json)
target_compile_definitions(modcheck_lifting PUBLIC MODCHECK_VERSION="${PROJECT_VERSION}")

add_subdirectory(front/clang/plugin)

# A program that opens sources links one of these two.
add_library(modcheck_llvm OBJECT
  front_ends_full.cpp
  front/clang/c_like_source.cpp front/clang/clang_source.cpp front/clang/compiler_flags.cpp front/clang/conditions.cpp
  front/clang/cuda_source.cpp front/clang/device_sources.cpp front/clang/dialect.cpp front/clang/entry_source.cpp
  front/clang/hip_source.cpp front/clang/nvcc.cpp front/clang/opencl_source.cpp front/clang/unit_report.cpp
  front/clang/users_compiler.cpp front/library/library_source.cpp
  routine/doubts/accesses.cpp routine/doubts/held_pointers.cpp routine/doubts/aliasing.cpp routine/executor/path_doubts.cpp
  routine/doubts/determinism.cpp routine/platforms/device_ir.cpp routine/doubts/doubts.cpp routine/checks/explicit_checks.cpp routine/executor/known_calls.cpp
  routine/kernel/buffer_checks.cpp routine/kernel/kernel_entry.cpp routine/kernel/kernel_outside.cpp
  routine/kernel/kernel_routine.cpp routine/kernel/launch_registers.cpp routine/kernel/native_kernel.cpp
  routine/executor/executor.cpp routine/executor/instructions.cpp routine/executor/loops.cpp routine/ir_locations.cpp routine/executor/memory.cpp routine/ir_module.cpp
  routine/executor/operations.cpp routine/ir_reach.cpp front/llvm/ir_source.cpp front/llvm/nvptx.cpp routine/executor/state.cpp routine/ir_target.cpp
  routine/checks/library_checks.cpp routine/platforms/nvidia_nans.cpp routine/doubts/unfollowed.cpp
  routine/checks/memory_checks.cpp routine/native_build.cpp routine/platforms/platform_ir.cpp routine/checks/poison_rules.cpp
  routine/doubts/pointer_origins.cpp routine/doubts/portability.cpp routine/doubts/promises.cpp routine/checks/shadow.cpp
  routine/checks/source_sites.cpp routine/checks/stored_poison.cpp routine/checks/ubsan_traps.cpp routine/checks/undef.cpp
  front/mlir/array_functions.cpp front/mlir/generic_form.cpp front/mlir/mlir_source.cpp)
add_subdirectory(front/ptx)
add_subdirectory(front/triton)
target_include_directories(modcheck_llvm SYSTEM PRIVATE ${llvm_root}/include)
target_compile_definitions(modcheck_llvm PUBLIC MODCHECK_LLVM_BIN="${llvm_bin}"
                           MODCHECK_CLANG_HEADERS="${clang_resources}/include")
target_link_libraries(modcheck_llvm PUBLIC modcheck_lifting PRIVATE ${LLVM_LIBRARY})
add_subdirectory(front/spirv)
# Whatever links those objects runs Clang with the plugin.
add_library(modcheck_runs_clang INTERFACE)
add_dependencies(modcheck_runs_clang modcheck-clang)
target_link_libraries(modcheck_llvm PUBLIC modcheck_runs_clang)

add_library(modcheck_no_llvm OBJECT front_ends_slim.cpp)
target_link_libraries(modcheck_no_llvm PUBLIC modcheck_lifting)

modcheck_test(targets_test SOURCES run/cuda/nvrtc_test.cpp LIBRARIES modcheck_llvm modcheck_prover)
# Drivers bring an LLVM of their own, which cannot share a process with ours.
modcheck_test(launchers_test
  SOURCES run/opencl/opencl_launcher_test.cpp run/vulkan/vulkan_launcher_test.cpp
  LIBRARIES modcheck_no_llvm)
