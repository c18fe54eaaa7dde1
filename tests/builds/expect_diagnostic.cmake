# cmake -DCOMMAND=<list> -DERRORS=<count> -DEXPECTED=<regular expression> -P expect_diagnostic.cmake
execute_process(COMMAND ${COMMAND} OUTPUT_VARIABLE output ERROR_VARIABLE output)
string(REGEX MATCHALL ": error" errors "${output}")
list(LENGTH errors error_count)
if(NOT error_count EQUAL ERRORS OR NOT output MATCHES "${EXPECTED}")
  message(FATAL_ERROR "Expected ${ERRORS} error(s) and \"${EXPECTED}\", but the compiler said:\n${output}")
endif()
