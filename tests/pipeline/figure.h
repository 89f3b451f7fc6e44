/* A small model with everything that an edit must carry along, and a way to compare poses. */
#ifndef MIEN_TESTS_PIPELINE_FIGURE_H
#define MIEN_TESTS_PIPELINE_FIGURE_H

#include "files.h"
#include "mien/edit.h"

enum { FIGURE_VERTICES = 6, FIGURE_TARGETS = 7 };

/* One square of two triangles that share no vertices: 3 repeats 0, and 4 repeats 2 but for its UV.
 * Nodes 0 (skinned) and 1 (with defaults of its own) draw it as group 0, whose targets are
 *   wide, smile, smile_half, jaw, jaw_smile, wide_jaw, tear (which parts 2 from 4),
 * and node 2 draws the same mesh as group 1, in which "wide" is the last target, not the first.
 * Nodes 3 and 4 are joints. The rig has the in-between "smile", the correctives jaw x smile and
 * min(wide, jaw), the channel "grimace" that passes through "tear", the expression "happy" and the
 * alias "open" for "jaw". The clip drives every channel, and moves node 4. */
mien_source *figure_create(const mien_host *host, mien_error *error);

typedef struct figure_pose {
    float positions[3][FIGURE_VERTICES][3]; /* by part, and by corner of the two triangles */
    float normals[3][FIGURE_VERTICES][3];
    float tangents[3][FIGURE_VERTICES][4];
} figure_pose;

/* Samples the clip, unless `time` is negative, and then makes the settings, which end in {0}. */
figure_pose figure_pose_at(const mien_source *source, float time, const mien_bake *settings);
#define SETTINGS(...) ((const mien_bake[]){__VA_ARGS__, {NULL, 0}})

void assert_same_pose(figure_pose got, figure_pose want);

/* Names parted by spaces. */
void assert_targets(const mien_source *source, size_t group, const char *wanted);

#endif
