# A user's project, which takes mien in the WAY that the test chooses.
cmake_minimum_required(VERSION 3.21)
project(outside C)

if(WAY STREQUAL "find_package")
  find_package(mien 0.1 REQUIRED COMPONENTS ${COMPONENTS})
  # Larger projects ask more than once.
  find_package(mien REQUIRED)
elseif(WAY STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(mien GIT_REPOSITORY ${FROM} GIT_TAG main)
  FetchContent_MakeAvailable(mien)
else()
  add_subdirectory(${FROM} mien)
endif()

add_executable(core core.c)
target_link_libraries(core PRIVATE mien::mien)
add_executable(core-static core.c)
target_link_libraries(core-static PRIVATE mien::mien-static)

if(TARGET mien::mien-io)
  add_executable(all-shared all.c)
  target_link_libraries(all-shared PRIVATE mien::mien-io mien::mien-gl mien::mien-vulkan)
  add_executable(all-static all.c)
  target_link_libraries(all-static PRIVATE mien::mien-io-static mien::mien-gl-static
                        mien::mien-vulkan-static)

  find_package(Lua 5.4 EXACT REQUIRED)
  add_executable(embed embed.c)
  target_include_directories(embed PRIVATE ${LUA_INCLUDE_DIR})
  target_link_libraries(embed PRIVATE mien::mien-lua ${LUA_LIBRARIES})
endif()

if(TARGET mien::mien-d3d11)
  add_executable(direct3d direct3d.c)
  target_link_libraries(direct3d PRIVATE mien::mien-d3d11)
endif()
