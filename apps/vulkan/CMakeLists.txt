if(NOT TARGET mien-vulkan OR NOT UNIX OR NOT (MIEN_CLI OR MIEN_BENCH OR MIEN_TESTS))
  return()
endif()

add_library(mien-vulkan-backend STATIC backend.c gpu.c gpu_work.c)
target_include_directories(mien-vulkan-backend PUBLIC ..)
target_link_libraries(mien-vulkan-backend PUBLIC mien-vulkan PRIVATE ${CMAKE_DL_LIBS})
