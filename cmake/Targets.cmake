# How every target in the project is compiled. None of it reaches a parent project.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

if(MSVC)
  add_compile_options(/W3 /utf-8)
elseif(PROJECT_IS_TOP_LEVEL OR MIEN_WERROR)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wvla -Wformat=2
                      "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
                      $<$<BOOL:${MIEN_WERROR}>:-Werror>)
endif()

if(MIEN_OPTIMIZE AND MSVC)
  # Its run-time checks rule out optimisation.
  string(REGEX REPLACE "/(RTC1|Od|Ob0)" "" CMAKE_C_FLAGS_DEBUG "${CMAKE_C_FLAGS_DEBUG}")
  add_compile_options($<$<COMPILE_LANGUAGE:C>:/O2>)
elseif(MIEN_OPTIMIZE)
  add_compile_options(-O3)
endif()

if(MIEN_SANITIZE)
  add_compile_options(-fsanitize=${MIEN_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${MIEN_SANITIZE})
  add_compile_definitions(MIEN_SEPARATE_ALLOCATIONS)
endif()

# Adds each subfolder that has a CMakeLists.txt. Each returns early if its option is off.
function(mien_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
