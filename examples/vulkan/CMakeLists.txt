if(NOT TARGET mien-vulkan OR CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(PICTURE REQUIRED IMPORTED_TARGET vulkan stb)

add_executable(example-vulkan main.c engine.c draw.c ../shapes/shapes.c)
target_link_libraries(example-vulkan PRIVATE mien::mien-vulkan PkgConfig::PICTURE)
mien_embed_spirv(example-vulkan vertex_spirv shape.vert)
mien_embed_spirv(example-vulkan fragment_spirv shape.frag)
