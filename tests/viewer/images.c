#include "images.h"

#include "support/test.h"

#include <stb_image.h>

picture load_png(const char *path) {
    picture image = {0};
    image.pixels = stbi_load(path, &image.width, &image.height, NULL, 4);
    require(image.pixels, "cannot read %s", path);
    image.stride = 4 * image.width;
    return image;
}

static int contrast(const uint8_t *a, const uint8_t *b) {
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]);
}

/* The first edge in a row, from the left for a step of 1 and from the right for -1. */
static int find_edge(const picture *image, int y, int step) {
    int x = step > 0 ? 1 : image->width - 2;
    while (x >= 0 && x < image->width &&
           contrast(picture_pixel(image, x, y), picture_pixel(image, x - step, y)) < 9) {
        x += step;
    }
    return x;
}

outline find_outline(const picture *image) {
    int left = image->width, right = -1, top = image->height, bottom = -1, area = 0;
    for (int y = 0; y < image->height; y++) {
        int from = find_edge(image, y, 1), to = find_edge(image, y, -1);
        if (from <= to) {
            area += to - from + 1;
            left = from < left ? from : left;
            right = to > right ? to : right;
            top = y < top ? y : top;
            bottom = y;
        }
    }
    outline found = {left, top, right - left + 1, bottom - top + 1, 0};
    found.filled = area ? (double)area / found.width / found.height : 0;
    return found;
}

bool shows_cube(const picture *image) {
    outline found = find_outline(image);
    return found.filled > 0.875 && found.height > 0.84 * image->height;
}

bool shows_sphere(const picture *image) {
    outline found = find_outline(image);
    return fabs(found.filled - M_PI / 4) < 0.005 + 1.0 / image->height &&
           found.height > image->height / 3 &&
           abs(found.width - found.height) < found.height / 50 + 2;
}

double difference(const picture *a, const picture *b) {
    require(a->width == b->width && a->height == b->height, "the pictures differ in size");
    int count = 0;
    for (int y = 0; y < a->height; y++) {
        for (int x = 0; x < a->width; x++) {
            count += contrast(picture_pixel(a, x, y), picture_pixel(b, x, y)) > 24;
        }
    }
    return (double)count / a->width / a->height;
}

double share_of_primary(const picture *image, int channel) {
    int count = 0;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            const uint8_t *pixel = picture_pixel(image, x, y);
            count += pixel[channel] > pixel[(channel + 1) % 3] + 80 &&
                     pixel[channel] > pixel[(channel + 2) % 3] + 80;
        }
    }
    return (double)count / image->width / image->height;
}
