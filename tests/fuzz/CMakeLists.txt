if(NOT MIEN_IO OR CMAKE_CROSSCOMPILING)
  return()
endif()

add_library(mien-fuzz-targets STATIC run.c targets.c use_model.c use_source.c ../io/folder.c)
target_compile_definitions(mien-fuzz-targets PUBLIC _XOPEN_SOURCE=700)
target_include_directories(mien-fuzz-targets PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(mien-fuzz-targets PUBLIC mien-io mien-test-support PkgConfig::JANSSON)

add_executable(fuzz-make-seeds make_seeds.c)
target_link_libraries(fuzz-make-seeds PRIVATE mien-fuzz-targets)
set(seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds)
file(MAKE_DIRECTORY ${seeds}/gltf ${seeds}/mien)
add_test(NAME fuzz-seeds COMMAND fuzz-make-seeds WORKING_DIRECTORY ${seeds})
set_tests_properties(fuzz-seeds PROPERTIES LABELS fuzz FIXTURES_SETUP fuzz-seeds)

add_executable(fuzz-replay replay.c)
target_link_libraries(fuzz-replay PRIVATE mien-fuzz-targets)
set(targets gltf mien obj target take rig)
if(MIEN_DRACO)
  list(APPEND targets draco)
endif()
foreach(target IN LISTS targets)
  add_test(NAME fuzz-${target} COMMAND fuzz-replay ${target} ${seeds}/${target}
           ${CMAKE_CURRENT_SOURCE_DIR}/inputs/${target})
  set_tests_properties(fuzz-${target} PROPERTIES LABELS fuzz FIXTURES_REQUIRED fuzz-seeds)
endforeach()

# Sanitizers ask for more memory than it allows.
if(MIEN_CLI AND NOT MIEN_SANITIZE)
  add_test(NAME fuzz-bombs COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_bombs.py
           $<TARGET_FILE:mien-cli>)
  set_tests_properties(fuzz-bombs PROPERTIES LABELS fuzz)
endif()

# Only scripts/fuzz.sh links the fuzzer, but every build compiles it.
add_library(mien-fuzz-entry OBJECT fuzzer.c mutate_json.c)
target_link_libraries(mien-fuzz-entry PUBLIC mien-fuzz-targets)
if(MIEN_SANITIZE MATCHES fuzzer)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE mien-fuzz-entry)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
