if(NOT TARGET mien-vulkan-backend)
  return()
endif()

add_library(mien-vulkan-test-support STATIC harness.c spy.c)
target_link_libraries(mien-vulkan-test-support PUBLIC mien-vulkan-backend mien-test-support)

# Each test runs on two drivers, one with descriptor indexing and one without.
function(add_vulkan_test name label)
  foreach(kind IN ITEMS "pooled;system" "bindless;conda")
    list(GET kind 0 targets)
    list(GET kind 1 driver)
    add_test(NAME ${name}-${targets}
             COMMAND ${PROJECT_SOURCE_DIR}/scripts/with-lavapipe.sh ${driver} ${ARGN})
    set_tests_properties(${name}-${targets} PROPERTIES SKIP_RETURN_CODE 77 LABELS "${label}")
  endforeach()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS sources)
  string(REGEX REPLACE ".*/test_(.*)\\.c" "vulkan-\\1" name ${source})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE mien-vulkan-test-support)
  add_vulkan_test(${name} vulkan $<TARGET_FILE:${name}>)
endforeach()

if(TARGET mien-cli)
  add_vulkan_test(conformance-vulkan "conformance;vulkan" ${PROJECT_SOURCE_DIR}/tests/conformance.sh
                  ${MIEN_SHARED_DIR} $<TARGET_FILE:mien-cli> gltf corpus --backend vulkan)
endif()
