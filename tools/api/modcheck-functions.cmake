# modcheck_add_test(NAME name [SOURCE file] [OPTIONS word...] [FLAGS word...])
#
# Adds a CTest test that runs `modcheck check SOURCE OPTIONS -- FLAGS`, or with no SOURCE
# `modcheck gate OPTIONS`, in the current source folder.
function(modcheck_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;SOURCE" "OPTIONS;FLAGS")
  if(NOT arg_NAME OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: modcheck_add_test(NAME name [SOURCE file] [OPTIONS ...] [FLAGS ...])")
  endif()
  set(program modcheck::modcheck)
  if(NOT TARGET ${program})
    find_program(MODCHECK_EXECUTABLE modcheck REQUIRED)
    set(program ${MODCHECK_EXECUTABLE})
  endif()
  set(command gate)
  if(arg_SOURCE)
    set(command check ${arg_SOURCE})
  endif()
  add_test(NAME ${arg_NAME} COMMAND ${program} ${command} ${arg_OPTIONS} -- ${arg_FLAGS}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()
