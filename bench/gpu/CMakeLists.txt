if(NOT TARGET mien-vulkan-backend OR NOT TARGET mien-common)
  return()
endif()

add_executable(mien-bench-gpu main.c measure.c references.c workload.c)
target_link_libraries(mien-bench-gpu PRIVATE mien-vulkan-backend mien-common)
mien_embed_spirv(mien-bench-gpu textbook_spirv textbook.comp)
mien_embed_spirv(mien-bench-gpu floor_spirv floor.comp)
