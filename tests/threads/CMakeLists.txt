if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(Threads REQUIRED)
mien_add_tests(Threads::Threads)

# The same with the library's deforming replaced by a debug build's.
file(GLOB_RECURSE deform CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/deform/*.c)
add_executable(threads-stack-debug test_stack.c ${deform})
target_include_directories(threads-stack-debug PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(threads-stack-debug PRIVATE -O0)
target_link_libraries(threads-stack-debug PRIVATE Threads::Threads mien-test-support)
add_test(NAME threads-stack-debug COMMAND threads-stack-debug)

foreach(test threads-stack threads-stack-debug)
  target_compile_definitions(${test} PRIVATE _POSIX_C_SOURCE=200809L)
  if(MIEN_SANITIZE) # which changes the size of the stack
    set_tests_properties(${test} PROPERTIES DISABLED ON)
  endif()
endforeach()
