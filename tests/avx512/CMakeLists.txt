# The kernel tests again, with AVX-512 emulated, so that its kernel is checked on any x86 machine.
if(CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  return()
endif()

find_path(SIMDE_INCLUDE_DIR simde/x86/avx512.h)
if(NOT SIMDE_INCLUDE_DIR)
  add_test(NAME avx512-emulated COMMAND sh -c "echo 'skipped: SIMDe is not installed'; exit 77")
  set_tests_properties(avx512-emulated PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

# These two files take the place of the library's.
add_executable(avx512-emulated ../core/test_kernels.c ${PROJECT_SOURCE_DIR}/src/deform/dispatch.c
               ${PROJECT_SOURCE_DIR}/src/deform/kernels/avx512.c)
target_include_directories(avx512-emulated PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(avx512-emulated PRIVATE MIEN_EMULATE_AVX512="avx512/emulation.h")
target_compile_options(avx512-emulated PRIVATE -O0 -Wno-psabi)
target_link_libraries(avx512-emulated PRIVATE mien-test-support)
add_test(NAME avx512-emulated COMMAND avx512-emulated avx512)
