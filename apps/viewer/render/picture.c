#include "viewer/render/picture.h"

#include "common/report.h"
#include "mien/save.h"

#include <epoxy/gl.h>
#include <stb_image_write.h>
#include <stdlib.h>

/* The PNG writer counts bytes in an int. */
#define MOST_PIXELS ((size_t)1 << 27)

bool picture_create(picture *image, size_t width, size_t height, mien_error *error) {
    if (height > MOST_PIXELS / width) {
        return FAIL(
            error, MIEN_ERROR_LIMIT,
            "a picture of %zu x %zu is over the limit of %zu pixels; give a smaller --width", width,
            height, MOST_PIXELS);
    }
    *image = (picture){allocate_zeroed(width * height, 4, error), (int)width, (int)height,
                       4 * (int)width};
    return image->pixels != NULL;
}

uint8_t *picture_pixel(const picture *image, int x, int y) {
    return image->pixels + (size_t)y * (size_t)image->stride + 4 * (size_t)x;
}

picture picture_part(const picture *image, int left, int top, int width, int height) {
    return (picture){picture_pixel(image, left, top), width, height, image->stride};
}

void picture_cover(const picture *image, int x, int y, const uint8_t color[3], int alpha) {
    if (x < 0 || y < 0 || x >= image->width || y >= image->height) {
        return;
    }
    uint8_t *pixel = picture_pixel(image, x, y);
    for (int c = 0; c < 4; c++) {
        pixel[c] =
            (uint8_t)(((c < 3 ? color[c] : 255) * alpha + pixel[c] * (255 - alpha) + 127) / 255);
    }
}

void picture_fill(const picture *image, const uint8_t color[3], int alpha) {
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            picture_cover(image, x, y, color, alpha);
        }
    }
}

static void average(const picture *large, int left, int top, int side, uint8_t *pixel) {
    int count = side * side;
    int sums[4] = {0};
    for (int i = 0; i < count; i++) {
        const uint8_t *sample = picture_pixel(large, left + i % side, top + i / side);
        for (int c = 0; c < 4; c++) {
            sums[c] += sample[c];
        }
    }
    for (int c = 0; c < 4; c++) {
        pixel[c] = (uint8_t)((sums[c] + count / 2) / count);
    }
}

bool picture_read(const picture *image, int oversampling, mien_error *error) {
    picture large;
    if (!picture_create(&large, (size_t)image->width * (size_t)oversampling,
                        (size_t)image->height * (size_t)oversampling, error)) {
        return false;
    }
    glReadPixels(0, 0, large.width, large.height, GL_RGBA, GL_UNSIGNED_BYTE, large.pixels);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            average(&large, x * oversampling, y * oversampling, oversampling,
                    picture_pixel(image, x, image->height - 1 - y));
        }
    }
    free(large.pixels);
    GLenum fault = glGetError();
    return fault == GL_NO_ERROR ||
           FAIL(error, MIEN_ERROR_DEVICE, "drawing failed with OpenGL error 0x%04X", fault);
}

static void write_bytes(void *file, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, file);
}

static bool write_png(FILE *file, void *user, mien_error *error) {
    const picture *image = user;
    return stbi_write_png_to_func(write_bytes, file, image->width, image->height, 4, image->pixels,
                                  image->stride) ||
           FAIL(error, MIEN_ERROR_MEMORY, "out of memory");
}

bool picture_save(const picture *image, const char *path, mien_error *error) {
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            uint8_t *pixel = picture_pixel(image, x, y);
            for (int c = 0; c < 3 && pixel[3] > 0 && pixel[3] < 255; c++) {
                pixel[c] = (uint8_t)(pixel[c] < pixel[3] ? pixel[c] * 255 / pixel[3] : 255);
            }
        }
    }
    picture saved = *image;
    return mien_save_with(path, write_png, &saved, error);
}
