if(NOT MIEN_D3D11 OR NOT WIN32)
  return()
endif()

include(../raster/Raster.cmake)
mien_add_raster_library(mien-d3d11 hlsl)
