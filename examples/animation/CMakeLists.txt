add_executable(example-animation main.c)
target_link_libraries(example-animation PRIVATE mien::mien)

add_test(NAME example-animation COMMAND example-animation)
string(JOIN "[\r\n]+" output "chin -15 mm, eyelid 90 mm" "the blink is done"
       "chin -30 mm, eyelid 100 mm" "chin -35 mm, eyelid 95 mm" "chin -40 mm, eyelid 100 mm")
set_tests_properties(example-animation PROPERTIES PASS_REGULAR_EXPRESSION "${output}")
