# The proof of compatibility: each folder has the examples and the manual's snippets of one release, and never changes.
# They are compiled as one file, each program in a namespace of its own, after all the headers that they include.
file(GLOB programs CONFIGURE_DEPENDS */*.cu)
set(includes "#undef NDEBUG")
foreach(program IN LISTS programs)
  file(STRINGS ${program} lines REGEX "^#include")
  if((lines MATCHES "stb" AND NOT TARGET stb) OR (lines MATCHES "distributed" AND NOT TARGET mpi))
    cmake_path(GET program STEM name)
    add_skipped_test(build.released_${name} "stb, NCCL or MPI is not installed")
    continue()
  endif()
  list(APPEND includes ${lines})
  file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${program})
  string(MAKE_C_IDENTIFIER "release_${name}" name)
  string(APPEND bodies "namespace ${name} {\n#include \"${program}\"\n}\n")
endforeach()
list(REMOVE_DUPLICATES includes)
list(JOIN includes "\n" includes)
file(CONFIGURE OUTPUT released.cu CONTENT "@includes@\n@bodies@" @ONLY)

add_library(released OBJECT ${CMAKE_CURRENT_BINARY_DIR}/released.cu)
target_link_libraries(released PRIVATE gpuprim_development $<TARGET_NAME_IF_EXISTS:stb> $<TARGET_NAME_IF_EXISTS:mpi>
                                       $<TARGET_NAME_IF_EXISTS:gpuprim::distributed>)
# Only the real main may end without a return.
target_compile_options(released PRIVATE -diag-suppress=940 -Xcompiler=-Wno-return-type)
