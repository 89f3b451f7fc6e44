# What the OpenGL and Direct3D 11 libraries share. Each compiles its own copy, so that a host links
# one library.

# mien_add_raster_library(NAME LANGUAGE) makes NAME from the sources here and in the calling folder.
# The shader is written to mien.LANGUAGE in the build folder, and embedded as shader.inc.
function(mien_add_raster_library name language)
  set(shared ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(shader "")
  foreach(piece ${shared}/words.h ${CMAKE_CURRENT_SOURCE_DIR}/fetch.${language} ${shared}/deform.glsl)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${piece})
    file(READ ${piece} text)
    string(APPEND shader "${text}\n")
  endforeach()
  # GLSL 3.30's character set lacks quotes, and it makes no exception for comments.
  string(REGEX REPLACE " */\\*([^*]|\\*[^/])*\\*/| *//[^\n]*" "" shader "${shader}")
  if(language STREQUAL hlsl)
    string(REGEX REPLACE "uvec([234])" "uint\\1" shader "${shader}")
    string(REGEX REPLACE "ivec([234])" "int\\1" shader "${shader}")
    string(REGEX REPLACE "vec([234])" "float\\1" shader "${shader}")
    string(REPLACE uintBitsToFloat asfloat shader "${shader}")
  endif()
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/mien.${language} CONTENT "${shader}")

  # As numbers, because C limits the length of a string literal.
  string(HEX "${shader}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1,\n" bytes ${bytes})
  file(GENERATE OUTPUT shader.inc CONTENT "${bytes}0\n")

  file(GLOB sources CONFIGURE_DEPENDS *.c ${shared}/*.c)
  string(REGEX REPLACE "mien-(.*)" "\\1.h" header ${name})
  mien_add_library(${name} SOURCES ${sources} USES mien HEADERS ${header} layers.h
                   DESCRIPTION "Blend shapes in an engine's own vertex shader")
  if(MIEN_INSTALL)
    install(FILES ${PROJECT_BINARY_DIR}/mien.${language} DESTINATION ${CMAKE_INSTALL_DATADIR}/mien)
  endif()
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
