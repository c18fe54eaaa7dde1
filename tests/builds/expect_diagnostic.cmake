# cmake -DCOMMAND=<list> -DERRORS=<count> -DEXPECTED=<list of regular expressions> -P expect_diagnostic.cmake
execute_process(COMMAND ${COMMAND} OUTPUT_VARIABLE output ERROR_VARIABLE output)
string(REGEX MATCHALL ": error" errors "${output}")
list(LENGTH errors error_count)
foreach(expected IN LISTS EXPECTED)
  if(NOT error_count EQUAL ERRORS OR NOT output MATCHES "${expected}")
    message(FATAL_ERROR "Expected ${ERRORS} error(s) and \"${expected}\", but the compiler said:\n${output}")
  endif()
endforeach()
