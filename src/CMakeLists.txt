file(GLOB sources CONFIGURE_DEPENDS base/*.c mesh/*.c deform/*.c deform/kernels/*.c rig/*.c anim/*.c model/*.c)
file(STRINGS ${PROJECT_SOURCE_DIR}/include/mien/mien.h headers REGEX "^#include")
list(TRANSFORM headers REPLACE ".*/(.*)\"" "\\1")
mien_add_library(mien SOURCES ${sources} HEADERS mien.h ${headers}
                 DESCRIPTION "${PROJECT_DESCRIPTION}")

mien_add_subfolders()
