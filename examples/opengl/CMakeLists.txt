if(NOT TARGET mien-gl OR CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(WINDOW REQUIRED IMPORTED_TARGET sdl2 epoxy)

add_executable(example-opengl main.c ../shapes/shapes.c)
target_link_libraries(example-opengl PRIVATE mien::mien-gl PkgConfig::WINDOW)
