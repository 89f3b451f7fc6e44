/* Usage: vulkan-check-picture PICTURE.png, which the example drew. */
#include "support/test.h"

#include <stb_image.h>

enum { COLUMNS = 5, ROWS = 3, CELL = 200 };

static const char *path;

/* Of the widest line, in the picture's units, of which a cell has 3. */
static double drawn_width(const unsigned char *greys, size_t column, size_t row) {
    size_t widest = 0;
    for (size_t y = row * CELL; y < (row + 1) * CELL; y++) {
        size_t pixels = 0;
        for (size_t x = column * CELL; x < (column + 1) * CELL; x++) {
            pixels += greys[y * COLUMNS * CELL + x] != 0;
        }
        widest = pixels > widest ? pixels : widest;
    }
    return 3.0 * (double)widest / CELL;
}

/* The ball's radius is 1 and the cube's is 0.95. The star's is 1.3, at 30 degrees from x. */
TEST(each_shape_is_as_wide_as_its_weights_say) {
    int width, height, channels;
    unsigned char *greys = stbi_load(path, &width, &height, &channels, 1);
    require(greys && width == COLUMNS * CELL && height == ROWS * CELL, "%s", "no such picture");
    for (size_t column = 0; column < COLUMNS; column++) {
        double cube = (double)column / (COLUMNS - 1);
        assert_near(drawn_width(greys, column, 0), 2 * (1 - 0.05 * cube), 0.03);
    }
    assert_near(drawn_width(greys, 0, ROWS - 1), 2 * 1.3 * 0.866, 0.05);
    stbi_image_free(greys);
}

int main(int count, char **words) {
    path = words[count - 1];
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_shape_is_as_wide_as_its_weights_say)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
