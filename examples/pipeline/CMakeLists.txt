if(NOT MIEN_IO)
  return()
endif()

add_executable(mien-example-bake bake.c)
target_link_libraries(mien-example-bake PRIVATE mien::mien-io)
