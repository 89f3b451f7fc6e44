if(NOT MIEN_IO OR NOT MIEN_CLI)
  return()
endif()

# Apart from main, so that the man page and the completions are made from the same tables.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(mien-commands STATIC ${sources})
target_link_libraries(mien-commands PUBLIC mien-common
                      PRIVATE $<TARGET_NAME_IF_EXISTS:mien-vulkan-backend>)
target_compile_definitions(mien-commands PRIVATE
                           MIEN_HAS_VULKAN=$<TARGET_EXISTS:mien-vulkan-backend>)

# The run path is where dlopen finds mien-graphics.so. cmake/Install.cmake adds to it.
add_executable(mien-cli main.c)
target_link_libraries(mien-cli PRIVATE mien-commands)
set_target_properties(mien-cli PROPERTIES OUTPUT_NAME mien BUILD_RPATH $ORIGIN)
if(MIEN_SANITIZE)
  # A sanitizer calls dlopen from its own library, which sees only the older kind of run path.
  target_link_options(mien-cli PRIVATE LINKER:--disable-new-dtags)
endif()
