if(NOT MIEN_IO)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.14)
find_library(MIEN_CSV_LIBRARY csv REQUIRED)
find_library(MIEN_MESHOPT_LIBRARY meshoptimizer REQUIRED)
find_path(MIEN_MESHOPT_HEADERS meshoptimizer.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
set(links PkgConfig::JANSSON ${MIEN_CSV_LIBRARY} ${MIEN_MESHOPT_LIBRARY})
set(needs jansson csv meshoptimizer)
set(objects "")

if(MIEN_DRACO)
  pkg_check_modules(DRACO REQUIRED IMPORTED_TARGET GLOBAL draco)
  add_library(mien-draco-shim OBJECT gltf/draco_shim.cpp)
  target_include_directories(mien-draco-shim PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(mien-draco-shim PRIVATE PkgConfig::DRACO)
  mien_hide_cxx_names(mien-draco-shim objects)
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER runtime INCLUDE REGEX "c\\+\\+")
  list(APPEND links PkgConfig::DRACO ${runtime})
  list(APPEND needs draco ${runtime})
  set_source_files_properties(gltf/draco.c PROPERTIES COMPILE_DEFINITIONS MIEN_WITH_DRACO)
endif()

mien_add_library(mien-io SOURCES ${sources} OBJECTS ${objects} USES mien
                 HEADERS edit.h io.h obj.h rig_file.h save.h take.h LINKS ${links} NEEDS ${needs}
                 DESCRIPTION "Blend shapes from glTF, VRM, OBJ and capture takes")
target_compile_definitions(mien-io PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_include_directories(mien-io SYSTEM PRIVATE ${MIEN_MESHOPT_HEADERS})
