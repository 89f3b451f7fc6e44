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
  add_test(NAME vulkan-no-device COMMAND mien-cli pose builtin:cube --backend vulkan --json)
  set_tests_properties(vulkan-no-device PROPERTIES LABELS vulkan
                       ENVIRONMENT "VK_ICD_FILENAMES=${CMAKE_CURRENT_BINARY_DIR}/no-driver.json"
                       PASS_REGULAR_EXPRESSION "no usable Vulkan driver|Vulkan is not installed")
endif()

# The benchmark checks every method's output before it times anything.
set(avatar ${MIEN_SHARED_DIR}/corpus/avatar/avatar.glb)
if(TARGET mien-bench-gpu AND EXISTS ${avatar})
  add_vulkan_test(vulkan-bench vulkan $<TARGET_FILE:mien-bench-gpu> ${avatar} 1 1)
elseif(TARGET mien-bench-gpu)
  add_test(NAME vulkan-bench COMMAND ${CMAKE_COMMAND} -E echo "skipped: there is no ${avatar}")
  set_tests_properties(vulkan-bench PROPERTIES LABELS vulkan SKIP_REGULAR_EXPRESSION "skipped: ")
endif()

if(TARGET example-vulkan)
  pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
  add_executable(vulkan-check-picture check_picture.c)
  target_link_libraries(vulkan-check-picture PRIVATE PkgConfig::STB mien-test-support)
  add_vulkan_test(vulkan-example vulkan ${CMAKE_CURRENT_SOURCE_DIR}/example.sh
                  $<TARGET_FILE:example-vulkan> $<TARGET_FILE:vulkan-check-picture>)
endif()
