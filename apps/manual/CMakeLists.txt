# The man page and shell completions, made from the program's option tables.
if(NOT MIEN_IO OR NOT MIEN_CLI OR (CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR))
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(mien-write-manual ${sources})
target_link_libraries(mien-write-manual PRIVATE mien-commands)
set_target_properties(mien-write-manual PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(folder ${PROJECT_BINARY_DIR}/completions)
set(pages ${PROJECT_BINARY_DIR}/mien.1 ${folder}/mien.bash ${folder}/_mien ${folder}/mien.fish)
file(MAKE_DIRECTORY ${folder})
add_custom_command(OUTPUT ${pages} COMMAND mien-write-manual ${pages} DEPENDS mien-write-manual
                   VERBATIM)
add_custom_target(mien-manual ALL DEPENDS ${pages})
