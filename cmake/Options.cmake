# What is built. docs/installing.md describes each option.

option(MIEN_ALL "The default of every optional part" ${PROJECT_IS_TOP_LEVEL})

# mien_part(NAME HELP [NEEDED_BY parts...]) declares the option MIEN_NAME, after the parts that need
# it. Asking for one of those switches it on by default, and switching it off leaves them out.
function(mien_part name help)
  cmake_parse_arguments(arg "" "" NEEDED_BY ${ARGN})
  set(default ${MIEN_ALL})
  foreach(part IN LISTS arg_NEEDED_BY)
    if(MIEN_${part})
      set(default ON)
    endif()
  endforeach()
  option(MIEN_${name} "${help}" ${default})
  foreach(part IN LISTS arg_NEEDED_BY)
    if(MIEN_${part} AND NOT MIEN_${name})
      message(STATUS "MIEN_${part} is left out, as it needs MIEN_${name}")
      set(MIEN_${part} OFF PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

mien_part(TESTS "The tests")
mien_part(EXAMPLES "The examples")
mien_part(BENCH "The benchmarks")
mien_part(VIEWER "mien view and mien render")
mien_part(CLI "The mien program" NEEDED_BY VIEWER BENCH)
mien_part(LUA "The Lua modules" NEEDED_BY VIEWER)
mien_part(DRACO "Draco-compressed glTF")
mien_part(IO "libmien-io: glTF, OBJ, takes and rig files" NEEDED_BY VIEWER BENCH CLI LUA DRACO)
mien_part(VULKAN "libmien-vulkan")
mien_part(GL "libmien-gl" NEEDED_BY VIEWER)
mien_part(D3D11 "mien-d3d11, on Windows")

option(MIEN_INSTALL "Rules for cmake --install" ${PROJECT_IS_TOP_LEVEL})
option(MIEN_OPTIMIZE "Optimise mien whatever the build type" OFF)
option(MIEN_WERROR "Treat warnings as errors" OFF)
set(MIEN_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

get_property(shared GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(MIEN_SANITIZE OR NOT (PROJECT_IS_TOP_LEVEL OR BUILD_SHARED_LIBS))
  set(shared OFF)
endif()
option(MIEN_SHARED_LIBS "Shared libraries as well as static ones" ${shared})

if(MIEN_INSTALL)
  include(GNUInstallDirs)
endif()
