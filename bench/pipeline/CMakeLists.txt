if(NOT MIEN_IO)
  return()
endif()

add_executable(mien-bench-pipeline main.c ../cpu/util.c)
target_compile_definitions(mien-bench-pipeline PRIVATE _GNU_SOURCE)
target_link_libraries(mien-bench-pipeline PRIVATE mien-io)

if(MIEN_TESTS)
  # This checks every result, and no speed.
  set(set ${PROJECT_SOURCE_DIR}/examples/pipeline)
  add_test(NAME bench-pipeline COMMAND mien-bench-pipeline ${CMAKE_CURRENT_BINARY_DIR}
           ${set}/tent.obj ${set}/lean.obj ${set}/raise.target)
endif()
