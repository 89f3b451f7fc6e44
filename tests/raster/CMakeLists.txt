# The same tests run on Direct3D 11 in a Windows build, and on OpenGL in any other.
if(TARGET mien-d3d11)
  add_library(mien-test-device STATIC device_d3d11.c)
  target_link_libraries(mien-test-device PUBLIC mien-d3d11 d3d11 d3dcompiler dxguid)
elseif(TARGET mien-gl-backend)
  add_library(mien-test-device STATIC device_gl.c)
  target_link_libraries(mien-test-device PUBLIC mien-gl-backend)
else()
  return()
endif()
target_link_libraries(mien-test-device PUBLIC mien-test-support)
mien_add_tests(mien-test-device)

if(TARGET mien-d3d11)
  set(language hlsl)
else()
  set(language glsl)
endif()
add_test(NAME raster-glslang
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/glslang.sh ${PROJECT_BINARY_DIR}/mien.${language})
set_tests_properties(raster-glslang PROPERTIES SKIP_RETURN_CODE 77 LABELS raster)

set(check python3 ${CMAKE_CURRENT_SOURCE_DIR}/check_example.py)
if(TARGET example-opengl)
  add_test(NAME example-opengl COMMAND ${check} xvfb-run -a $<TARGET_FILE:example-opengl>)
  # SDL leaves D-Bus's memory behind, and unloads the driver while that still holds some.
  set_tests_properties(example-opengl PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endif()
if(TARGET example-direct3d)
  add_test(NAME example-direct3d
           COMMAND ${check} --obj ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:example-direct3d>)
endif()
mien_pin_opengl()
