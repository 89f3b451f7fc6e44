if(NOT TARGET mien-cli OR CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(name usage info pose manual)
  add_test(NAME cli-${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py -v)
  set_tests_properties(cli-${name} PROPERTIES LABELS cli ENVIRONMENT
                       "MIEN=$<TARGET_FILE:mien-cli>;MIEN_SHARED_DIR=${MIEN_SHARED_DIR}")
endforeach()

foreach(group gltf corpus refusals takes vrm)
  mien_add_conformance(${group} ${group})
endforeach()
