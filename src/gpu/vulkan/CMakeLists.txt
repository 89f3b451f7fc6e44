if(NOT MIEN_VULKAN)
  return()
endif()

# Only the headers: the host hands over the loader's entry point.
find_path(MIEN_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)
find_program(MIEN_GLSLANG NAMES glslangValidator glslang HINTS $ENV{VULKAN_SDK}/bin REQUIRED)

# mien_embed_spirv(TARGET NAME SOURCE [glslang's options]) gives TARGET the header NAME.h, which
# defines `const uint32_t NAME[]`.
function(mien_embed_spirv target name source)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/spirv/${name}.h)
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(GET source PARENT_PATH folder)
  file(GLOB includes CONFIGURE_DEPENDS ${folder}/*.glsl ${folder}/format.h)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/spirv)
  add_custom_command(OUTPUT ${header} DEPENDS ${source} ${includes} VERBATIM
    COMMAND ${MIEN_GLSLANG} --quiet --target-env vulkan1.2 -g0 ${ARGN} --vn ${name} -o ${header}
            ${source})
  target_sources(${target} PRIVATE ${header})
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/spirv)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.c)
mien_add_library(mien-vulkan SOURCES ${sources} USES mien HEADERS vulkan.h
                 DESCRIPTION "Blend shapes in Vulkan compute")
target_include_directories(mien-vulkan SYSTEM PUBLIC $<BUILD_INTERFACE:${MIEN_VULKAN_INCLUDE_DIR}>)
mien_embed_spirv(mien-vulkan mien_vulkan_pooled_spirv shaders/deform.comp)
mien_embed_spirv(mien-vulkan mien_vulkan_bindless_spirv shaders/deform.comp -DBINDLESS)
