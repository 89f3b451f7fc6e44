/* The Direct3D side of raster/device.h, for the tests that only it needs. */
#ifndef MIEN_TESTS_RASTER_DEVICE_D3D11_H
#define MIEN_TESTS_RASTER_DEVICE_D3D11_H

#include "mien/d3d11.h"

/* Not the default, so that the tests cover moving the registers. */
enum { DEVICE_SLOT = 5 };

typedef struct d3d11_device {
    ID3D11Device *device;
    ID3D11DeviceContext *context;
} d3d11_device;

/* With the capturing shader bound. */
d3d11_device d3d11_open(void);

/* device_draw for whatever mesh is bound. */
void d3d11_capture(const mien_job *jobs, size_t job_count);

#endif
