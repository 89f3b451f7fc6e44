if(NOT MIEN_IO)
  return()
endif()

# Every .c file here that is not a test is shared by the tests.
file(GLOB helpers CONFIGURE_DEPENDS *.c)
list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
add_library(mien-io-test-support STATIC ${helpers})
target_compile_definitions(mien-io-test-support PUBLIC _XOPEN_SOURCE=700)
target_include_directories(mien-io-test-support PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_include_directories(mien-io-test-support SYSTEM PUBLIC ${MIEN_MESHOPT_HEADERS})
target_link_libraries(mien-io-test-support PUBLIC mien-io mien-test-support PkgConfig::JANSSON
                      ${MIEN_MESHOPT_LIBRARY})

mien_add_tests(mien-io-test-support)
