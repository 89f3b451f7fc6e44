if(NOT MIEN_IO)
  return()
endif()

add_library(mien-pipeline-test-support STATIC figure.c files.c)
target_link_libraries(mien-pipeline-test-support PUBLIC mien-io-test-support)
mien_add_tests(mien-pipeline-test-support)

if(NOT MIEN_CLI)
  return()
endif()

mien_add_conformance(obj obj)
mien_add_conformance(via-glb gltf corpus --via glb)
mien_add_conformance(via-mien gltf corpus --via mien)
