if(NOT TARGET mien-gl-backend)
  return()
endif()

add_library(mien-graphics MODULE module.c)
set_target_properties(mien-graphics PROPERTIES PREFIX "")
target_link_libraries(mien-graphics PRIVATE mien-gl-backend)
add_dependencies(mien-cli mien-graphics)
