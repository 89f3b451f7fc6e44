/* OpenGL or Direct3D 11 behind one face, so that both take the same tests. */
#ifndef MIEN_TESTS_RASTER_DEVICE_H
#define MIEN_TESTS_RASTER_DEVICE_H

#include "mien/layers.h"

typedef struct device_mesh device_mesh;

/* The device opens on first use, and lasts as long as the program. */
device_mesh *device_upload(const mien_mesh *mesh, const mien_host *host, mien_error *error);
void device_release(device_mesh *mesh);
size_t device_bytes(const device_mesh *mesh);
bool device_update(device_mesh *mesh, const mien_job *jobs, size_t job_count, mien_error *error);

/* Draws that many instances, and writes what the shader made of each to its job's outputs, which
 * are tightly packed. */
void device_draw(const device_mesh *mesh, const mien_job *jobs, size_t job_count);

/* Makes the texture array and reads it back, into memory for free(). */
float *device_read_layers(const mien_mesh *mesh, const mien_host *host, mien_layers_size *size,
                          mien_error *error);
size_t device_layer_limit(void);

#endif
