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

# The leak checker sometimes crashes on a driver's thread-local storage. In a window, D-Bus and the
# GLX driver leak as they are unloaded.
set_tests_properties(viewer-render viewer-session PROPERTIES
                     ENVIRONMENT ASAN_OPTIONS=intercept_tls_get_addr=0)
set_tests_properties(viewer-window PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
