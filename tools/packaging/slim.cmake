# Lays out the slim build under OUT, and packs it as OUT.tar.gz. Run by `ninja slim`.
file(REMOVE_RECURSE ${OUT})
file(COPY ${BIN}/modcheck-worker ${SOURCE}/tools/gpu-check DESTINATION ${OUT}/bin)
file(COPY_FILE ${BIN}/modcheck-slim ${OUT}/bin/modcheck)
file(COPY ${SOURCE}/LICENSE DESTINATION ${OUT})

# The C library is the runner's own, as its driver needs it to be. Its C++ library may be too old.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${BIN}/modcheck-slim ${BIN}/modcheck-worker
     RESOLVED_DEPENDENCIES_VAR libraries PRE_EXCLUDE_REGEXES "^(ld-|lib(c|m|dl|pthread|rt)\\.so)")
file(COPY ${libraries} DESTINATION ${OUT}/lib/modcheck FOLLOW_SYMLINK_CHAIN)
file(GLOB copies ${OUT}/lib/modcheck/*)
execute_process(COMMAND strip --strip-unneeded ${copies} COMMAND_ERROR_IS_FATAL ANY)

set(catalog ${OUT}/share/modcheck/gpu)
file(MAKE_DIRECTORY ${catalog})
foreach(type i16 i32 i64 f64)
  foreach(language cu cl)
    execute_process(COMMAND ${BIN}/modcheck-slim emit --type ${type} --lang ${language}
                    OUTPUT_FILE ${catalog}/floormod_${type}.${language} COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endforeach()
foreach(bits 16 32 64)
  execute_process(COMMAND glslangValidator --quiet --target-env vulkan1.1 -DT=int${bits}_t -DU=uint${bits}_t
                          ${SOURCE}/targets/catalog/correct/kernel.comp -o ${catalog}/floormod_i${bits}.spv
                  COMMAND_ERROR_IS_FATAL ANY)
endforeach()

cmake_path(GET OUT PARENT_PATH parent)
cmake_path(GET OUT FILENAME name)
execute_process(COMMAND ${CMAKE_COMMAND} -E tar czf ${name}.tar.gz ${name} WORKING_DIRECTORY ${parent}
                COMMAND_ERROR_IS_FATAL ANY)
