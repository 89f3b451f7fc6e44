if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME docs COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_docs.py -v)
  set_tests_properties(docs PROPERTIES LABELS docs)
endif()
