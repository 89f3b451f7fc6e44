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

if(MIEN_DRACO)
  pkg_check_modules(DRACO REQUIRED IMPORTED_TARGET GLOBAL draco)
  list(APPEND sources gltf/draco_shim.cpp)
  list(APPEND links PkgConfig::DRACO)
  set_source_files_properties(gltf/draco.c PROPERTIES COMPILE_DEFINITIONS MIEN_WITH_DRACO)
endif()

mien_add_library(mien-io SOURCES ${sources} USES mien LINKS ${links})
target_compile_definitions(mien-io PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_include_directories(mien-io SYSTEM PRIVATE ${MIEN_MESHOPT_HEADERS})
