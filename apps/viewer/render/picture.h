/* Pictures in memory, and saving them as PNG. */
#ifndef MIEN_APPS_VIEWER_RENDER_PICTURE_H
#define MIEN_APPS_VIEWER_RENDER_PICTURE_H

#include "mien/base.h"

/* Rows run from the top. Pixels are sRGB with alpha, by which the colours are multiplied. */
typedef struct picture {
    uint8_t *pixels;
    int width, height;
    int stride; /* bytes from one row to the next */
} picture;

/* All transparent. Release its pixels with free(). */
bool picture_create(picture *image, size_t width, size_t height, mien_error *error);

/* A rectangle that shares the picture's pixels. */
picture picture_part(const picture *image, int left, int top, int width, int height);

uint8_t *picture_pixel(const picture *image, int x, int y);

/* Lays a colour over one pixel, if that is inside. */
void picture_cover(const picture *image, int x, int y, const uint8_t color[3], int alpha);
void picture_fill(const picture *image, const uint8_t color[3], int alpha);

/* Fills it from OpenGL's read framebuffer, which is `oversampling` times as wide and as high. */
bool picture_read(const picture *image, int oversampling, mien_error *error);

/* This uses the pixels up. */
bool picture_save(const picture *image, const char *path, mien_error *error);

#endif
