if(NOT MIEN_IO OR NOT MIEN_CLI)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(mien-builtin STATIC ${sources})
target_include_directories(mien-builtin PUBLIC ..)
target_link_libraries(mien-builtin PUBLIC mien-io)
