file(GLOB sources CONFIGURE_DEPENDS base/*.c mesh/*.c deform/*.c deform/kernels/*.c rig/*.c anim/*.c model/*.c)
mien_add_library(mien SOURCES ${sources})
if(NOT MSVC)
  target_link_libraries(mien PUBLIC m)
endif()

mien_add_subfolders()
