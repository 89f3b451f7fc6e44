/* What the three kinds of picture share: a posed model, and a camera's options. */
#ifndef MIEN_APPS_VIEWER_RENDER_STUDIO_H
#define MIEN_APPS_VIEWER_RENDER_STUDIO_H

#include "common/pose.h"
#include "gl/headless.h"
#include "viewer/draw/renderer.h"
#include "viewer/render/caption.h"

typedef struct studio {
    const arguments *given;
    mien_host host;
    headless_context context;
    renderer painter;
    figure *subject;
    posed_model pose;
    typeface type; /* opened by the first caption */
    shot plan;
    size_t width, height; /* of one picture or tile */
} studio;

/* On failure there is nothing to close. */
bool studio_open(studio *room, const arguments *given, mien_error *error);
void studio_close(studio *room);

/* Sets the size from --width and --height; `side` stands in if neither is given. */
void studio_choose_size(studio *room, size_t side);

/* An empty frame, from the direction that the options ask for. */
framing studio_frame(const studio *room);

/* Aims the camera, with --zoom. */
void studio_aim(studio *room, const framing *frame);

/* The caption may be NULL; a heat map's scale is added to it. */
bool studio_shoot(studio *room, const mien_instance *pose, const picture *image,
                  const char *caption, mien_error *error);

void studio_progress(const studio *room, const char *task, size_t done, size_t total);

#endif
