/* A pose's parts, deformed in memory, and the forms in which `mien pose` writes them. */
#ifndef MIEN_APPS_CLI_POSE_PARTS_H
#define MIEN_APPS_CLI_POSE_PARTS_H

#include "common/backends.h"
#include "common/options.h"
#include "mien/instance.h"

typedef struct posed_part {
    mien_part part;
    size_t job; /* parts of one node that share a mesh share this */
    mien_box bounds;
} posed_part;

/* Every job has a tightly packed output for each attribute of its mesh, and all are finite. */
typedef struct posed_parts {
    const mien_model *model;
    posed_part *parts;
    size_t part_count;
    mien_job *jobs;
    size_t job_count;
    float *values;
} posed_parts;

/* With no `backend`, normals are recomputed on the CPU. Free the result even after a failure. */
bool deform_parts(posed_parts *posed, const mien_model *model, const mien_instance *instance,
                  backend_deform *backend, const mien_host *host, mien_error *error);
void free_parts(posed_parts *posed);

const mien_primitive *part_primitive(const posed_parts *posed, const posed_part *part);

/* Writes the file that -o names, and its materials beside it. */
bool save_obj(const arguments *given, const posed_parts *posed, mien_error *error);

#endif
