/* The words and the poses are 2D textures, because a buffer texture may be limited to 65,536
 * texels. */
#include "base/object.h"
#include "gpu/gl/context.h"
#include "gpu/raster/layout.h"
#include "gpu/raster/poses.h"

/* A run of texels, wrapped into rows whose length is a power of two. */
typedef struct run_texture {
    int internal_format;
    unsigned format;
    size_t texel_bytes;
    unsigned name;
    size_t width, height;
} run_texture;

struct mien_gl_mesh {
    mien_arena arena;
    const mien_gl *gl;
    mien_raster_poser poser;
    run_texture words, poses;
    mien_raster_texel *staging;
    size_t staging_capacity;
};

static bool resize_run(const mien_gl *gl, run_texture *texture, size_t count, mien_error *error) {
    size_t width = 1;
    while (width * width < count) {
        width *= 2;
    }
    size_t height = (count + width - 1) / width;
    gl->TexImage2D(GL_TEXTURE_2D, 0, texture->internal_format, (int)width, (int)height, 0,
                   texture->format, GL_UNSIGNED_INT, NULL);
    bool ok = mien_gl_check_storage(gl, GL_TEXTURE_2D, width, height, error);
    texture->width = width;
    texture->height = ok ? height : 0;
    return ok;
}

static bool upload_run(const mien_gl *gl, run_texture *texture, const void *texels, size_t count,
                       mien_error *error) {
    mien_gl_upload upload = mien_gl_begin_upload(gl, GL_TEXTURE_2D, &texture->name);
    bool ok = count <= texture->width * texture->height || resize_run(gl, texture, count, error);
    if (ok) {
        size_t rows = count / texture->width;
        size_t rest = count % texture->width;
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (int)texture->width, (int)rows, texture->format,
                          GL_UNSIGNED_INT, texels);
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, (int)rows, (int)rest, rest > 0, texture->format,
                          GL_UNSIGNED_INT,
                          (const char *)texels + (count - rest) * texture->texel_bytes);
    }
    mien_gl_end_upload(gl, &upload);
    return ok;
}

static bool upload_words(mien_gl_mesh *result, const mien_mesh *mesh, mien_error *error) {
    const mien_gl *gl = result->gl;
    mien_arena scratch = mien_arena_make(&gl->arena.host);
    mien_raster_layout layout;
    bool ok = mien_raster_lay_out(mesh, gl->side_limit * gl->side_limit, &scratch, &layout, error);
    if (ok && layout.loop_turns > gl->loop_limit) {
        ok = MIEN_FAIL(error, MIEN_ERROR_LIMIT,
                       "a vertex has so many targets and joints that the shader would loop %zu "
                       "times, and this software renderer stops at %zu",
                       layout.loop_turns, gl->loop_limit);
    }
    ok = ok && upload_run(gl, &result->words, layout.words, layout.word_count, error);
    mien_arena_free(&scratch);
    return ok;
}

mien_gl_mesh *mien_gl_mesh_create(const mien_gl *gl, const mien_mesh *mesh, mien_error *error) {
    if (!mien_check_given(gl, "context", error) || !mien_check_given(mesh, "mesh", error)) {
        return NULL;
    }
    mien_gl_mesh *result = mien_object_create(sizeof *result, &gl->arena.host, error);
    if (!result) {
        return NULL;
    }
    *result = (mien_gl_mesh){
        .arena = result->arena,
        .gl = gl,
        .words = {.internal_format = GL_R32UI, .format = GL_RED_INTEGER, .texel_bytes = 4},
        .poses = {.internal_format = GL_RGBA32UI, .format = GL_RGBA_INTEGER, .texel_bytes = 16},
    };
    mien_job rest = mien_raster_default_job(mesh);
    if (!upload_words(result, mesh, error) ||
        !mien_raster_make_poser(mesh, gl->side_limit * gl->side_limit, &result->arena,
                                &result->poser, error) ||
        !mien_gl_update(result, &rest, 1, error)) {
        mien_gl_mesh_destroy(result);
        return NULL;
    }
    return result;
}

void mien_gl_mesh_destroy(mien_gl_mesh *mesh) {
    if (mesh) {
        mesh->gl->DeleteTextures(2, (const unsigned[]){mesh->words.name, mesh->poses.name});
        mien_arena_free(&mesh->arena);
    }
}

static size_t run_bytes(const run_texture *texture) {
    return texture->width * texture->height * texture->texel_bytes;
}

size_t mien_gl_mesh_bytes(const mien_gl_mesh *mesh) {
    return run_bytes(&mesh->words) + run_bytes(&mesh->poses);
}

bool mien_gl_update(mien_gl_mesh *mesh, const mien_job *jobs, size_t job_count, mien_error *error) {
    size_t count = 0;
    if (!mien_check_given(mesh, "mesh", error) ||
        !mien_raster_measure_poses(&mesh->poser, jobs, job_count, &count, error)) {
        return false;
    }
    mien_raster_texel *staging = mien_arena_grow(
        &mesh->arena, mesh->staging, &mesh->staging_capacity, count, sizeof *staging, error);
    if (!staging) {
        return false;
    }
    mesh->staging = staging;
    mien_raster_write_poses(&mesh->poser, jobs, job_count, staging);
    return upload_run(mesh->gl, &mesh->poses, staging, count, error);
}

void mien_gl_bind(const mien_gl_mesh *mesh) {
    const mien_gl *gl = mesh->gl;
    int active = GL_TEXTURE0;
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &active);
    const unsigned names[] = {mesh->words.name, mesh->poses.name};
    for (unsigned i = 0; i < 2; i++) {
        gl->ActiveTexture(GL_TEXTURE0 + gl->texture_unit + i);
        gl->BindTexture(GL_TEXTURE_2D, names[i]);
        /* A sampler that filters would make an integer texture incomplete. */
        gl->BindSampler(gl->texture_unit + i, 0);
    }
    gl->ActiveTexture((unsigned)active);
}
