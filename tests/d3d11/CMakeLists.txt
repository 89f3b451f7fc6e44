if(TARGET mien-d3d11)
  mien_add_tests(mien-test-device)
endif()
