if(NOT TARGET mien-d3d11)
  return()
endif()

add_executable(example-direct3d main.c window.c ../shapes/shapes.c)
target_link_libraries(example-direct3d PRIVATE mien::mien-d3d11 d3d11 d3dcompiler dxguid)

if(TARGET mien-io)
  target_link_libraries(example-direct3d PRIVATE mien::mien-io)
else()
  # The OBJ reader alone needs none of the libraries that the rest of mien-io does.
  set(io ${PROJECT_SOURCE_DIR}/src/io)
  file(GLOB obj CONFIGURE_DEPENDS ${io}/obj/*.c)
  target_sources(example-direct3d PRIVATE ${obj} ${io}/source.c ${io}/file.c ${io}/number.c
                 ${io}/edit/normal_deltas.c ${io}/edit/sheet.c)
  target_include_directories(example-direct3d PRIVATE ${PROJECT_SOURCE_DIR}/src)
endif()
