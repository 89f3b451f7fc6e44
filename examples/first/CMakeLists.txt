add_executable(example-first main.c)
target_link_libraries(example-first PRIVATE mien::mien)

add_test(NAME example-first COMMAND example-first)
set_tests_properties(example-first PROPERTIES PASS_REGULAR_EXPRESSION "^1 0.35 0[\r\n]")
