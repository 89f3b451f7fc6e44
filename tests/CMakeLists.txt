set(MIEN_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
    "The corpus and the conformance suite; tests that need them are skipped without")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(mien-test-support STATIC ${sources})
target_include_directories(mien-test-support PUBLIC .)
target_compile_definitions(mien-test-support PUBLIC MIEN_SHARED_DIR="${MIEN_SHARED_DIR}"
                           MIEN_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(mien-test-support PUBLIC mien)
if(CMAKE_CROSSCOMPILING)
  target_include_directories(mien-test-support SYSTEM PUBLIC support/cross)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
  target_link_libraries(mien-test-support PUBLIC PkgConfig::CMOCKA)
endif()

# mien_add_tests([libraries]) makes the program and test FOLDER-NAME of each test_NAME.c here.
function(mien_add_tests)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  file(GLOB sources CONFIGURE_DEPENDS test_*.c)
  foreach(source IN LISTS sources)
    string(REGEX REPLACE ".*/test_(.*)\\.c" "${folder}-\\1" name ${source})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${ARGN} mien-test-support)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS ${folder})
  endforeach()
endfunction()

# mien_add_program_tests(names...) makes the test FOLDER-NAME of each test_NAME.py, which runs the
# mien program through support/program.py.
function(mien_add_program_tests)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(environment MIEN=$<TARGET_FILE:mien-cli> MIEN_SHARED_DIR=${MIEN_SHARED_DIR}
                  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support)
  foreach(name IN LISTS ARGN)
    add_test(NAME ${folder}-${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py -v)
    set_tests_properties(${folder}-${name} PROPERTIES LABELS ${folder} ENVIRONMENT "${environment}")
  endforeach()
endfunction()

# mien_add_conformance(NAME arguments...) runs the outside suite on the mien program.
function(mien_add_conformance name)
  add_test(NAME conformance-${name} COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/conformance.sh
           ${MIEN_SHARED_DIR} $<TARGET_FILE:mien-cli> ${ARGN})
  set_tests_properties(conformance-${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS conformance)
endfunction()

mien_add_subfolders()
