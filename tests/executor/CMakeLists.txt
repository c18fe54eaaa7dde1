# The unit tests again, compiled as plain C++ and run on the executor.
find_path(BOOST_INCLUDE_DIR boost/context/fiber.hpp REQUIRED)
find_library(BOOST_CONTEXT_LIBRARY boost_context REQUIRED)

# The scheduler is the hot loop and not under test, so it is spared the sanitizers.
add_library(executor OBJECT driver.cpp runtime.cpp scheduler.cpp)
target_include_directories(executor SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
target_compile_options(executor PRIVATE -O2)
target_link_libraries(executor PUBLIC test_settings ${BOOST_CONTEXT_LIBRARY})

# UBSan's checks of pointers, which AddressSanitizer makes too, and inlining the latter's, would double the build.
set(sanitizers -fsanitize=address,undefined -fno-sanitize=null,object-size,pointer-overflow,vptr -fno-sanitize-recover=all
               --param=asan-instrumentation-with-call-threshold=0)
# GCC would call a null function before a kernel first names its shared memory, but for -fno-extern-tls-init.
add_library(on_executor INTERFACE)
target_compile_options(on_executor INTERFACE ${sanitizers} -Og -Wno-unknown-pragmas -fno-extern-tls-init
                       "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/cuda_on_cpu.hpp")
target_compile_definitions(on_executor INTERFACE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
target_link_options(on_executor INTERFACE ${sanitizers})

function(add_executor_program name)
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE executor on_executor)
endfunction()

unit_sources(sources ../unit ${executor_subjects})
list(TRANSFORM card_subjects REPLACE ".+" "../unit/\\0_test.cu" OUTPUT_VARIABLE subjects)
join_sources(cards ${subjects})
add_executor_program(executor_tests ${sources} ${cards})
target_link_libraries(executor_tests PRIVATE test_support traps)
add_unit_tests(executor "${executor_subjects}" executor_tests gpu --small)
add_tests_as(sm_75 executor "${card_subjects}" executor_tests gpu --small)
add_tests_as(sm_86 executor "${card_subjects}" executor_tests gpu --small)
add_tests_as(sm_90 executor "by_key;bytes;scan;segmented;select" executor_tests gpu --small)
add_tests_as(no_pools executor scratch executor_tests gpu --small)

add_executor_program(executor_self_test self_test.cu)
add_test(NAME executor.static_shared_and_masks COMMAND executor_self_test)
add_test(NAME executor.reports_diverging_barrier COMMAND executor_self_test diverge)
add_test(NAME executor.reports_deadlock COMMAND executor_self_test deadlock)
set_tests_properties(executor.reports_diverging_barrier PROPERTIES PASS_REGULAR_EXPRESSION "a barrier diverges")
set_tests_properties(executor.reports_deadlock PROPERTIES PASS_REGULAR_EXPRESSION "no block can move")

# The executor must have teeth: with one line of the library broken, the unit tests fail with the expected symptom.
function(plant_fault name subject symptom header right wrong)
  set(original ${PROJECT_SOURCE_DIR}/include/gpuprim/${header})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${original})
  file(READ ${original} source)
  string(FIND "${source}" "${right}" found)
  if(found EQUAL -1)
    message(FATAL_ERROR "${header} no longer has \"${right}\", so the fault ${name} needs another place")
  endif()
  string(REPLACE "${right}" "${wrong}" source "${source}")
  file(GLOB_RECURSE stale ${CMAKE_CURRENT_BINARY_DIR}/${name}_include/*.cuh) # from when the fault lay in another header
  list(FILTER stale EXCLUDE REGEX "/gpuprim/${header}$")
  if(stale)
    file(REMOVE ${stale})
  endif()
  file(CONFIGURE OUTPUT ${name}_include/gpuprim/${header} CONTENT "@source@" @ONLY)

  add_executor_program(${name} ../unit/${subject}_test.cu)
  target_include_directories(${name} BEFORE PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}_include)
  target_link_libraries(${name} PRIVATE test_support)
  set_source_files_properties(../unit/${subject}_test.cu PROPERTIES COMPILE_OPTIONS $<TARGET_PROPERTY:FAULT_OPTIONS>)
  set_target_properties(${name} PROPERTIES FAULT_OPTIONS -fno-sanitize=undefined) # builds faster, and is not needed
  add_test(NAME executor.catches_${name} COMMAND ${name} gpu --small --abort-after=1)
  set_tests_properties(executor.catches_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${symptom}")
endfunction()

plant_fault(missing_barrier transpose "element [0-9]+ of [0-9]+ differs" transpose/shared_memory.cuh "__syncthreads();" "")
plant_fault(short_last_tile transform "element [0-9]+ of [0-9]+ differs" device/tile.cuh "position < count" "position + 1 < count")
plant_fault(swapped_operands scan "element [0-9]+ of [0-9]+ differs" device/warp.cuh "op(left, value)" "op(value, left)")
plant_fault(trusted_block_index scan "no block can move" single_pass/tile_status.cuh "shared_slot = detail::draw_ticket(memory, blocks)" "shared_slot = (detail::draw_ticket(memory, blocks), block_index())")
plant_fault(shared_overrun histogram "heap-buffer-overflow" device/private_bins.cuh "slot < count" "slot < count + 4")
