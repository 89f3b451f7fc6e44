#include "io/number.h"

#include "support/random.h"
#include "support/test.h"

#include <stdio.h>

TEST(it_stops_where_the_number_does) {
    static const struct {
        const char *text;
        int length;
        double value;
    } cases[] = {
        {"-.003x", 5, -0.003},  {"+2.", 3, 2},
        {"1e", 1, 1},           {"1e+", 1, 1},
        {"1E+2 ", 4, 100},      {"1,5,", 3, 1.5},
        {"1e-999", 6, 0},       {"0e99999999999999999999", 22, 0},
        {"1e999", 5, INFINITY}, {"", -1, 0},
        {"-", -1, 0},           {".", -1, 0},
        {" 1", -1, 0},          {"nan", -1, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = cases[i].text;
        double value = 0;
        const char *stop = mien_read_number(text, text + strlen(text), &value);
        require((stop ? stop - text : -1) == cases[i].length && value == cases[i].value, "%s",
                text);
    }
}

TEST(floats_come_back_exactly_and_doubles_nearly) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        float wanted = ldexpf(random_between(&seed, -1, 1), (int)random_below(&seed, 240) - 120);
        char text[128];
        int length = snprintf(text, sizeof text, i % 2 ? "%.9g" : "%.60f", (double)wanted);
        double value = 0;
        assert_ptr_equal(mien_read_number(text, text + length, &value), text + length);
        require((float)value == wanted, "%s", text);
        assert_near(value, strtod(text, NULL), fabs(value) * 1e-15);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_stops_where_the_number_does),
        cmocka_unit_test(floats_come_back_exactly_and_doubles_nearly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
