if(TARGET mien-builtin)
  mien_add_tests(mien-builtin)
endif()
