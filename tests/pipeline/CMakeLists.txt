if(NOT MIEN_IO)
  return()
endif()

add_library(mien-pipeline-test-support STATIC figure.c files.c)
target_link_libraries(mien-pipeline-test-support PUBLIC mien-io-test-support)
mien_add_tests(mien-pipeline-test-support)
get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} APPEND PROPERTY LABELS io)

if(NOT MIEN_CLI)
  return()
endif()

mien_add_conformance(obj obj)
mien_add_conformance(via-glb gltf corpus --via glb)
mien_add_conformance(via-mien gltf corpus --via mien)

set(mien $<TARGET_FILE:mien-cli>)
mien_add_program_tests(convert check)
if(MIEN_EXAMPLES)
  set_property(TEST pipeline-convert APPEND PROPERTY ENVIRONMENT
               MIEN_EXAMPLE_BAKE=$<TARGET_FILE:mien-example-bake>)
endif()

add_test(NAME pipeline-blender COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/blender.sh ${mien} ${MIEN_SHARED_DIR}/corpus)
set_tests_properties(pipeline-blender PROPERTIES SKIP_RETURN_CODE 77 LABELS oracles)
