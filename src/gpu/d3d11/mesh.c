#include "base/checked.h"
#include "base/object.h"
#include "gpu/d3d11/device.h"
#include "gpu/raster/layout.h"
#include "gpu/raster/poses.h"

/* In elements. A buffer of poses must also stay under 2 GiB. */
enum { WORD_LIMIT = 1 << D3D11_REQ_BUFFER_RESOURCE_TEXEL_COUNT_2_TO_EXP, TEXEL_LIMIT = 1 << 26 };

typedef struct typed_buffer {
    ID3D11Resource *resource;
    ID3D11ShaderResourceView *view;
    size_t bytes;
} typed_buffer;

struct mien_d3d11_mesh {
    mien_arena arena;
    ID3D11Device *device; /* held by the buffers */
    mien_raster_poser poser;
    typed_buffer words, poses;
};

static void release_buffer(typed_buffer *buffer) {
    if (buffer->view) {
        buffer->view->lpVtbl->Release(buffer->view);
        buffer->resource->lpVtbl->Release(buffer->resource);
    }
}

/* Words never change, and poses do. `*buffer` is replaced only on success. */
static bool make_buffer(ID3D11Device *device, DXGI_FORMAT format, const void *data, size_t count,
                        typed_buffer *buffer, mien_error *error) {
    bool of_poses = format == DXGI_FORMAT_R32G32B32A32_UINT;
    D3D11_BUFFER_DESC desc = {
        .ByteWidth = (UINT)(count * (of_poses ? sizeof(mien_raster_texel) : sizeof(uint32_t))),
        .Usage = of_poses ? D3D11_USAGE_DYNAMIC : D3D11_USAGE_IMMUTABLE,
        .BindFlags = D3D11_BIND_SHADER_RESOURCE,
        .CPUAccessFlags = of_poses ? D3D11_CPU_ACCESS_WRITE : 0,
    };
    D3D11_SUBRESOURCE_DATA initial = {.pSysMem = data};
    ID3D11Buffer *made = NULL;
    if (!mien_d3d11_check(
            device->lpVtbl->CreateBuffer(device, &desc, data ? &initial : NULL, &made),
            "CreateBuffer", error)) {
        return false;
    }
    D3D11_SHADER_RESOURCE_VIEW_DESC view_desc = {.Format = format,
                                                 .ViewDimension = D3D11_SRV_DIMENSION_BUFFER,
                                                 .Buffer.NumElements = (UINT)count};
    ID3D11Resource *resource = (ID3D11Resource *)made;
    ID3D11ShaderResourceView *view = mien_d3d11_make_view(device, resource, &view_desc, error);
    if (!view) {
        resource->lpVtbl->Release(resource);
        return false;
    }
    release_buffer(buffer);
    *buffer = (typed_buffer){.resource = resource, .view = view, .bytes = desc.ByteWidth};
    return true;
}

static bool upload(mien_d3d11_mesh *result, const mien_mesh *mesh, mien_arena *scratch,
                   mien_error *error) {
    mien_raster_layout layout;
    mien_job rest = mien_raster_default_job(mesh);
    size_t count = 0;
    if (!mien_raster_lay_out(mesh, WORD_LIMIT, scratch, &layout, error) ||
        !make_buffer(result->device, DXGI_FORMAT_R32_UINT, layout.words, layout.word_count,
                     &result->words, error) ||
        !mien_raster_make_poser(mesh, TEXEL_LIMIT, &result->arena, &result->poser, error) ||
        !mien_raster_measure_poses(&result->poser, &rest, 1, &count, error)) {
        return false;
    }
    mien_raster_texel *texels = mien_arena_allocate(scratch, count, sizeof *texels, error);
    if (!texels) {
        return false;
    }
    mien_raster_write_poses(&result->poser, &rest, 1, texels);
    return make_buffer(result->device, DXGI_FORMAT_R32G32B32A32_UINT, texels, count, &result->poses,
                       error);
}

mien_d3d11_mesh *mien_d3d11_mesh_create(ID3D11Device *device, const mien_mesh *mesh,
                                        const mien_host *host, mien_error *error) {
    if (!mien_d3d11_check_device(device, error) || !mien_check_given(mesh, "mesh", error)) {
        return NULL;
    }
    mien_d3d11_mesh *result = mien_object_create(sizeof *result, host, error);
    if (!result) {
        return NULL;
    }
    result->device = device;
    mien_arena scratch = mien_arena_make(host);
    bool ok = upload(result, mesh, &scratch, error);
    mien_arena_free(&scratch);
    if (!ok) {
        mien_d3d11_mesh_destroy(result);
        return NULL;
    }
    return result;
}

void mien_d3d11_mesh_destroy(mien_d3d11_mesh *mesh) {
    if (mesh) {
        release_buffer(&mesh->words);
        release_buffer(&mesh->poses);
        mien_arena_free(&mesh->arena);
    }
}

size_t mien_d3d11_mesh_bytes(const mien_d3d11_mesh *mesh) {
    return mesh->words.bytes + mesh->poses.bytes;
}

static bool reserve_poses(mien_d3d11_mesh *mesh, size_t count, mien_error *error) {
    size_t capacity = mesh->poses.bytes / sizeof(mien_raster_texel);
    size_t larger = mien_size_max(count, mien_size_min(2 * capacity, TEXEL_LIMIT));
    return count <= capacity || make_buffer(mesh->device, DXGI_FORMAT_R32G32B32A32_UINT, NULL,
                                            larger, &mesh->poses, error);
}

bool mien_d3d11_update(mien_d3d11_mesh *mesh, ID3D11DeviceContext *context, const mien_job *jobs,
                       size_t job_count, mien_error *error) {
    if (!mien_check_given(mesh, "mesh", error) || !mien_check_given(context, "context", error)) {
        return false;
    }
    size_t count = 0;
    D3D11_MAPPED_SUBRESOURCE mapped;
    if (!mien_raster_measure_poses(&mesh->poser, jobs, job_count, &count, error) ||
        !reserve_poses(mesh, count, error) ||
        !mien_d3d11_check(context->lpVtbl->Map(context, mesh->poses.resource, 0,
                                               D3D11_MAP_WRITE_DISCARD, 0, &mapped),
                          "Map", error)) {
        return false;
    }
    mien_raster_write_poses(&mesh->poser, jobs, job_count, mapped.pData);
    context->lpVtbl->Unmap(context, mesh->poses.resource, 0);
    return true;
}

void mien_d3d11_bind(const mien_d3d11_mesh *mesh, ID3D11DeviceContext *context, unsigned slot) {
    ID3D11ShaderResourceView *views[] = {mesh->words.view, mesh->poses.view};
    context->lpVtbl->VSSetShaderResources(context, slot, 2, views);
}
