target_sources(modcheck_lifting PRIVATE
  audit_inputs.cpp audit_lifter.cpp audit_sites.cpp buffer_writes.cpp
  glsl_source.cpp glslang.cpp glslang_flags.cpp kernel_binding.cpp
  kernel_elements.cpp kernel_launch.cpp kernel_lifter.cpp kernel_source.cpp relaxed_precision.cpp
  shader_file.cpp spirv_features.cpp spirv_interface.cpp spirv_lifter.cpp spirv_module.cpp
  spirv_operations.cpp spirv_printer.cpp spirv_values.cpp)
