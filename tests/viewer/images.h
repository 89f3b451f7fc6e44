/* Measuring what was drawn. */
#ifndef MIEN_TESTS_VIEWER_IMAGES_H
#define MIEN_TESTS_VIEWER_IMAGES_H

#include "viewer/render/picture.h"

/* Release its pixels with free(). */
picture load_png(const char *path);

/* Of all that stands out from the smooth backdrop, taken to have no holes. */
typedef struct outline {
    int left, top, width, height;
    double filled; /* the share of that box */
} outline;

outline find_outline(const picture *image);
bool shows_cube(const picture *image);
bool shows_sphere(const picture *image);

/* The share of pixels that clearly differ. */
double difference(const picture *a, const picture *b);

/* The share of pixels in which this channel is far above the other two. */
double share_of_primary(const picture *image, int channel);

#endif
