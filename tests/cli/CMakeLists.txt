if(NOT TARGET mien-cli OR CMAKE_CROSSCOMPILING)
  return()
endif()

mien_add_program_tests(usage info pose manual)

foreach(group gltf corpus refusals takes vrm)
  mien_add_conformance(${group} ${group})
endforeach()
