if(NOT TARGET mien-cli)
  return()
endif()

set(run ${CMAKE_CURRENT_SOURCE_DIR}/run.sh $<TARGET_FILE:mien-cli>)
add_test(NAME oracles-builtin COMMAND ${run} builtin:head builtin:cube)
add_test(NAME oracles-corpus COMMAND ${run} ${MIEN_SHARED_DIR}/corpus)
set_tests_properties(oracles-builtin oracles-corpus PROPERTIES SKIP_RETURN_CODE 77 LABELS oracles)
