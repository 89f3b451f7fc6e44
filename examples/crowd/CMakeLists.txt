find_package(OpenMP COMPONENTS C)
if(CMAKE_CROSSCOMPILING OR NOT OpenMP_C_FOUND)
  return()
endif()

add_executable(example-crowd main.c)
target_link_libraries(example-crowd PRIVATE mien::mien OpenMP::OpenMP_C)
add_test(NAME example-crowd COMMAND example-crowd)
