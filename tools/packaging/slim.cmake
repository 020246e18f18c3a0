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
set(correct ${SOURCE}/targets/catalog/correct)
function(pack name)
  execute_process(COMMAND ${BIN}/modcheck pack --out ${catalog}/${name}.pack ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()
foreach(type i16 i32 i64 f64)
  foreach(language cu cl)
    set(source ${OUT}-sources/floormod_${type}.${language})
    file(MAKE_DIRECTORY ${OUT}-sources)
    execute_process(COMMAND ${BIN}/modcheck emit --type ${type} --lang ${language}
                    OUTPUT_FILE ${source} COMMAND_ERROR_IS_FATAL ANY)
    pack(floormod_${type}.${language} ${source})
  endforeach()
endforeach()
foreach(bits 16 32 64)
  pack(floormod_i${bits}.comp ${correct}/kernel.comp -- -DT=int${bits}_t -DU=uint${bits}_t)
endforeach()
foreach(language cu cl comp)
  pack(kernel.${language} ${correct}/kernel.${language})
endforeach()

cmake_path(GET OUT PARENT_PATH parent)
cmake_path(GET OUT FILENAME name)
execute_process(COMMAND ${CMAKE_COMMAND} -E tar czf ${name}.tar.gz ${name} WORKING_DIRECTORY ${parent}
                COMMAND_ERROR_IS_FATAL ANY)
