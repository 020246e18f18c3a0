target_sources(modcheck_lifting PRIVATE
  audit_inputs.cpp audit_lifter.cpp glsl_source.cpp kernel_binding.cpp kernel_elements.cpp
  kernel_launch.cpp kernel_lifter.cpp kernel_source.cpp shader_file.cpp spirv_interface.cpp
  spirv_lifter.cpp spirv_module.cpp spirv_operations.cpp spirv_printer.cpp spirv_values.cpp)
