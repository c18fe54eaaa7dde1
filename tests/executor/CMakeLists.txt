# The unit tests again, compiled as plain C++ and run on the executor.
find_path(BOOST_INCLUDE_DIR boost/context/fiber.hpp REQUIRED)
find_library(BOOST_CONTEXT_LIBRARY boost_context REQUIRED)

# The scheduler is the hot loop and not under test, so it is spared the sanitizers.
add_library(executor OBJECT scheduler.cpp runtime.cpp)
target_include_directories(executor SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
target_compile_options(executor PRIVATE -O2)
target_link_libraries(executor PUBLIC test_settings ${BOOST_CONTEXT_LIBRARY})

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_library(on_executor INTERFACE)
target_compile_options(on_executor INTERFACE ${sanitizers} -Og -Wno-unknown-pragmas
                       "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/cuda_on_cpu.hpp")
target_compile_definitions(on_executor INTERFACE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
target_link_options(on_executor INTERFACE ${sanitizers})

function(add_executor_program name)
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE executor on_executor)
endfunction()

list(TRANSFORM executor_subjects REPLACE ".+" "../unit/\\0_test.cu" OUTPUT_VARIABLE sources)
add_executor_program(executor_tests ${sources})
target_link_libraries(executor_tests PRIVATE test_support)
# Thrust's own code binds references to null execution policies.
set_source_files_properties(../unit/iterators_test.cu ../unit/peers_test.cu PROPERTIES COMPILE_OPTIONS -fno-sanitize=null)
add_unit_tests(executor "${executor_subjects}" executor_tests gpu --small)

add_executor_program(executor_self_test self_test.cu)
add_test(NAME executor.static_shared_and_masks COMMAND executor_self_test)
add_test(NAME executor.reports_diverging_barrier COMMAND executor_self_test diverge)
add_test(NAME executor.reports_deadlock COMMAND executor_self_test deadlock)
set_tests_properties(executor.reports_diverging_barrier PROPERTIES PASS_REGULAR_EXPRESSION "a barrier diverges")
set_tests_properties(executor.reports_deadlock PROPERTIES PASS_REGULAR_EXPRESSION "no block can move")
