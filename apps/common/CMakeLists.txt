if(NOT MIEN_IO OR NOT MIEN_CLI)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(mien-common STATIC ${sources})
target_include_directories(mien-common PUBLIC ..)
target_compile_definitions(mien-common PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(mien-common PUBLIC mien-io mien-builtin
                      PRIVATE PkgConfig::JANSSON ${CMAKE_DL_LIBS})
