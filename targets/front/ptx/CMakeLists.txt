target_sources(modcheck_llvm PRIVATE
  ptx_accesses.cpp ptx_bit_fields.cpp ptx_body.cpp ptx_calls.cpp ptx_comparisons.cpp
  ptx_declarations.cpp ptx_frame.cpp ptx_gaps.cpp ptx_instruction.cpp ptx_locals.cpp
  ptx_locations.cpp ptx_memory.cpp ptx_module.cpp ptx_operands.cpp ptx_parameters.cpp
  ptx_parser.cpp ptx_passes.cpp ptx_pointers.cpp ptx_registers.cpp ptx_source.cpp ptx_tokens.cpp
  nvvm_intrinsics.cpp ptx_floats.cpp ptx_integers.cpp ptx_translator.cpp ptx_unspecified.cpp ptx_variables.cpp)
