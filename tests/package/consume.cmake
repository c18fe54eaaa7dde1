# Builds and runs the consumer against a copy of gpuprim, all in a temporary folder outside the checkout.
#
#   cmake -DWAY=<find_package|add_subdirectory|fetch_content> -DSOURCE=<checkout> -DNVCC=<compiler>
#         -DNCCL_ROOT=<folder> -P consume.cmake
execute_process(COMMAND mktemp -d OUTPUT_VARIABLE work OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${work} RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    file(REMOVE_RECURSE ${work})
    message(FATAL_ERROR "Failed: ${ARGN}")
  endif()
endfunction()

file(COPY ${SOURCE}/CMakeLists.txt ${SOURCE}/LICENSE ${SOURCE}/cmake ${SOURCE}/include DESTINATION ${work}/gpuprim)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/consumer ${CMAKE_CURRENT_LIST_DIR}/without_cuda DESTINATION ${work})

if(WAY STREQUAL "find_package")
  run(${CMAKE_COMMAND} -G Ninja -S gpuprim -B gpuprim/build)
  run(${CMAKE_COMMAND} --install gpuprim/build --prefix ${work}/installed)
  file(REMOVE_RECURSE ${work}/gpuprim)
  file(RENAME ${work}/installed ${work}/moved)
  run(${CMAKE_COMMAND} -G Ninja -S without_cuda -B plain -DCMAKE_PREFIX_PATH=${work}/moved -DCMAKE_CUDA_COMPILER=${NVCC}
      -DCMAKE_CUDA_ARCHITECTURES=75)
  run(${CMAKE_COMMAND} --build plain --target kernels)
elseif(WAY STREQUAL "fetch_content")
  run(git -C gpuprim init --quiet --initial-branch=main)
  run(git -C gpuprim add .)
  run(git -C gpuprim -c user.name=test -c user.email=test@example.invalid commit --quiet --no-gpg-sign --message=copy)
endif()

run(${CMAKE_COMMAND} -G Ninja -S consumer -B build --no-warn-unused-cli -DWAY=${WAY} -DGPUPRIM_LOCATION=${work}/gpuprim
    -DCMAKE_PREFIX_PATH=${work}/moved -DCMAKE_CUDA_COMPILER=${NVCC} -DCMAKE_CUDA_ARCHITECTURES=75 -DNCCL_ROOT=${NCCL_ROOT}
    -DCMAKE_BUILD_RPATH=${NCCL_ROOT}/lib:${NCCL_ROOT}/lib64) # CMake leaves it out if NCCL lies in the toolkit
run(${CMAKE_COMMAND} --build build)
run(${work}/build/consumer)
if(NCCL_ROOT)
  run(${work}/build/with_nccl)
endif()
file(REMOVE_RECURSE ${work})
