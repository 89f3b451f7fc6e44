if(NOT TARGET mien-viewer)
  return()
endif()

pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)

add_library(mien-viewer-test-support STATIC images.c program.c quad.c)
target_compile_definitions(mien-viewer-test-support PUBLIC MIEN_PROGRAM="$<TARGET_FILE:mien-cli>"
                           MIEN_EXAMPLE="${PROJECT_SOURCE_DIR}/examples/viewer/cube_to_sphere.lua")
target_link_libraries(mien-viewer-test-support PUBLIC mien-viewer mien-io-test-support
                      PkgConfig::X11)
add_dependencies(mien-viewer-test-support mien-cli)

mien_add_tests(mien-viewer-test-support)
