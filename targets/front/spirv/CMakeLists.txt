target_sources(modcheck_lifting PRIVATE
  glslang.cpp glslang_flags.cpp shader_file.cpp spirv_features.cpp spirv_interface.cpp spirv_module.cpp)
target_sources(modcheck_llvm PRIVATE
  audit_inputs.cpp audit_outside.cpp audit_sites.cpp audit_translator.cpp audited_shader.cpp buffer_writes.cpp
  glsl_source.cpp kernel_source.cpp kernel_translator.cpp relaxed_precision.cpp shader_routines.cpp
  shader_signature.cpp spirv_code.cpp spirv_operations.cpp spirv_printer.cpp spirv_translator.cpp
  spirv_values.cpp spirv_variables.cpp)
