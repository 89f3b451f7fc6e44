if(NOT TARGET mien-gl OR NOT TARGET mien-common)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET GLOBAL epoxy)

add_library(mien-gl-backend STATIC capture.c headless.c program.c)
target_link_libraries(mien-gl-backend PUBLIC mien-gl mien-common PkgConfig::EPOXY)
