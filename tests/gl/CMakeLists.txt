# Holds Mesa to OpenGL 3.3 in the tests that the calling folder has added.
function(mien_pin_opengl)
  get_directory_property(tests TESTS)
  set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT
               MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330)
endfunction()

if(NOT TARGET mien-gl-backend)
  return()
endif()

mien_add_tests(mien-gl-backend)
if(TARGET mien-graphics)
  mien_add_conformance(gl gltf corpus --backend gl)
endif()
mien_pin_opengl()
