# The tuned scan for sm_120 uses the copy engine, and no system call, for which the driver would reserve much memory.
#
#   cmake -DNVCC=<compiler> -DCUOBJDUMP=<tool> -DINCLUDE=<folder> -P no_system_calls.cmake
execute_process(COMMAND ${NVCC} -std=c++17 -arch=sm_120 -cubin -I${INCLUDE} ${CMAKE_CURRENT_LIST_DIR}/scan_library.cu -o sm120.cubin
                COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CUOBJDUMP} -sass sm120.cubin OUTPUT_VARIABLE code COMMAND_ERROR_IS_FATAL ANY)
file(STRINGS sm120.cubin system_calls REGEX "__cuda_syscall")
if(system_calls OR NOT code MATCHES "UBLKCP\\.S\\.G")
  message(FATAL_ERROR "Expected a bulk load and no system call, but the cubin has \"${system_calls}\"")
endif()
