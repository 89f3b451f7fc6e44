if(NOT MIEN_GL)
  return()
endif()

include(../raster/Raster.cmake)
mien_add_raster_library(mien-gl glsl)
