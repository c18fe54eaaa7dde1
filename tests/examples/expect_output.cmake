# cmake -DCOMMAND=<list> -DEXPECTED=<regular expression> -P expect_output.cmake
# ctest's own PASS_REGULAR_EXPRESSION would ignore the exit status.
execute_process(COMMAND ${COMMAND} OUTPUT_VARIABLE output RESULT_VARIABLE status)
if(NOT status EQUAL 0 OR NOT output MATCHES "${EXPECTED}")
  message(FATAL_ERROR "Expected status 0 and \"${EXPECTED}\", but the status is ${status}, after:\n${output}")
endif()
