/* A multisampled picture to draw into. */
#ifndef MIEN_APPS_VIEWER_DRAW_CANVAS_H
#define MIEN_APPS_VIEWER_DRAW_CANVAS_H

#include "mien/base.h"

#include <epoxy/gl.h>

/* It starts as all zero. */
typedef struct canvas {
    int width, height;
    GLuint drawn, resolved; /* framebuffers */
    GLuint buffers[3];
} canvas;

/* Makes it this size and binds it for drawing. */
bool canvas_begin(canvas *target, int width, int height, mien_error *error);

/* Resolves the samples, and binds the result for reading. */
void canvas_end(const canvas *target);

void canvas_close(canvas *target);

#endif
