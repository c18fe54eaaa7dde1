set(docs ${PROJECT_SOURCE_DIR}/docs)
file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${docs}/*.md)
add_custom_command(OUTPUT snippets.cu DEPENDS snippets.py ${pages} ${library_headers}
                   COMMAND ${GPUPRIM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/snippets.py ${docs} snippets.cu)
add_executable(snippets ${CMAKE_CURRENT_BINARY_DIR}/snippets.cu)
target_link_libraries(snippets PRIVATE gpuprim_development gpuprim::distributed)
add_gpu_test(gpu.snippets $<TARGET_FILE:snippets>)
