/* A base mesh and two targets, weighted by the sine and the cosine of time.
 *
 *   example-direct3d [BASE.obj FIRST.obj SECOND.obj] [SECONDS OUT.bmp]
 *
 * With no OBJ files it shows shapes of its own. The last two arguments save that moment and end. */
#include "../shapes/shapes.h"
#include "mien/d3d11.h"
#include "mien/obj.h"
#include "window.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char shaders[] =
    "struct varyings { float3 normal : NORMAL; float4 position : SV_Position; };\n"
    "varyings vertex_main(uint vertex : SV_VertexID, uint instance : SV_InstanceID) {\n"
    "    mien_vertex deformed = mien_deform(vertex, instance);\n"
    "    varyings result;\n"
    "    result.normal = deformed.normal;\n"
    "    result.position = float4(deformed.position.xy, 0.5 - 0.25 * deformed.position.z, 1);\n"
    "    return result;\n"
    "}\n"
    "float4 pixel_main(varyings given) : SV_Target {\n"
    "    float light = 0.6 + 0.4 * dot(normalize(given.normal), float3(-0.48, 0.6, 0.64));\n"
    "    return float4(float3(1, 0.7, 0.4) * light, 1);\n"
    "}\n";

/* An OBJ file has one for each material. */
typedef struct piece {
    const mien_mesh *mesh;
    mien_d3d11_mesh *uploaded;
    ID3D11Buffer *indices;
    UINT index_count;
} piece;

static mien_model *load_model(const char *const *paths, mien_error *error) {
    mien_obj_set set = {.base = paths[0], .targets = paths + 1, .target_count = 2};
    mien_source *source = mien_source_load_obj_set(&set, NULL, error);
    mien_model *model = source ? mien_model_create(mien_source_describe(source), error) : NULL;
    mien_source_destroy(source);
    return model;
}

static mien_model *make_model(mien_error *error) {
    static shapes ball;
    shapes_make(&ball);
    mien_primitive primitive = {
        .material = MIEN_NONE, .indices = ball.indices, .index_count = SHAPE_INDICES};
    mien_group group = {.primitives = &primitive, .primitive_count = 1, .target_count = 2};
    return mien_model_create(
        &(mien_model_desc){
            .meshes = &ball.desc, .mesh_count = 1, .groups = &group, .group_count = 1},
        error);
}

static piece upload(ID3D11Device *device, const mien_model *model,
                    const mien_primitive *primitive) {
    check(primitive->topology == MIEN_TRIANGLES && primitive->indices, "the base has no faces");
    piece result = {.mesh = mien_model_mesh(model, primitive->mesh),
                    .index_count = (UINT)primitive->index_count};
    mien_error error;
    result.uploaded = mien_d3d11_mesh_create(device, result.mesh, NULL, &error);
    check(result.uploaded, error.message);
    D3D11_BUFFER_DESC desc = {.ByteWidth = 4 * result.index_count,
                              .BindFlags = D3D11_BIND_INDEX_BUFFER};
    D3D11_SUBRESOURCE_DATA data = {.pSysMem = primitive->indices};
    check(SUCCEEDED(device->lpVtbl->CreateBuffer(device, &desc, &data, &result.indices)),
          "cannot make an index buffer");
    return result;
}

/* Turns the base a little, and fits it to the window with room to move. */
static void frame_pieces(const piece *pieces, size_t count, float transform[16]) {
    static const float turn[3][3] = {
        {0.8F, 0.168F, -0.576F}, {0, 0.96F, 0.28F}, {0.6F, -0.224F, 0.768F}};
    float centre[3];
    float size = 1e-20F;
    for (size_t axis = 0; axis < 3; axis++) {
        float low = INFINITY;
        float high = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            mien_box box = mien_mesh_describe(pieces[i].mesh).bounds;
            low = fminf(low, box.min[axis]);
            high = fmaxf(high, box.max[axis]);
        }
        centre[axis] = (low + high) / 2;
        size = fmaxf(size, high - low);
    }
    for (size_t column = 0; column < 3; column++) {
        for (size_t row = 0; row < 3; row++) {
            transform[4 * column + row] = turn[column][row] / size;
            transform[12 + row] -= centre[column] * turn[column][row] / size;
        }
    }
}

static void draw(ID3D11DeviceContext *context, const piece *drawn, const float *transform,
                 float seconds) {
    float weights[] = {sinf(seconds), cosf(seconds)};
    mien_job job = {
        .mesh = drawn->mesh, .weights = weights, .weight_count = 2, .transform = transform};
    mien_error error;
    check(mien_d3d11_update(drawn->uploaded, context, &job, 1, &error), error.message);
    mien_d3d11_bind(drawn->uploaded, context, 0);
    context->lpVtbl->IASetIndexBuffer(context, drawn->indices, DXGI_FORMAT_R32_UINT, 0);
    context->lpVtbl->DrawIndexed(context, drawn->index_count, 0, 0);
}

static void use_shaders(const window *shown) {
    size_t length = strlen(mien_d3d11_shader());
    char *text = malloc(length + sizeof shaders);
    check(text, "out of memory");
    memcpy(text, mien_d3d11_shader(), length + 1);
    memcpy(text + length, shaders, sizeof shaders);
    window_use_shaders(shown, text);
    free(text);
}

int main(int argc, char **argv) {
    bool has_files = argc == 4 || argc == 6;
    bool has_picture = argc == 3 || argc == 6;
    check(argc == 1 || has_files || has_picture,
          "the arguments are [BASE.obj FIRST.obj SECOND.obj] [SECONDS OUT.bmp]");
    mien_error error;
    mien_model *model = has_files ? load_model((const char *[]){argv[1], argv[2], argv[3]}, &error)
                                  : make_model(&error);
    check(model, error.message);

    window shown = window_open("mien: Direct3D 11");
    use_shaders(&shown);
    const mien_group *group = mien_model_describe(model)->groups;
    piece *pieces = calloc(group->primitive_count, sizeof *pieces);
    check(pieces, "out of memory");
    for (size_t i = 0; i < group->primitive_count; i++) {
        pieces[i] = upload(shown.device, model, &group->primitives[i]);
    }
    float transform[16] = {[15] = 1};
    frame_pieces(pieces, group->primitive_count, transform);

    ULONGLONG start = GetTickCount64();
    do {
        float seconds =
            has_picture ? strtof(argv[argc - 2], NULL) : (float)(GetTickCount64() - start) / 1000;
        window_clear(&shown);
        for (size_t i = 0; i < group->primitive_count; i++) {
            draw(shown.context, &pieces[i], transform, seconds);
        }
        if (has_picture) {
            window_save_picture(&shown, argv[argc - 1]);
        }
    } while (window_present(&shown) && !has_picture);

    for (size_t i = 0; i < group->primitive_count; i++) {
        mien_d3d11_mesh_destroy(pieces[i].uploaded);
    }
    free(pieces);
    mien_model_destroy(model);
    return 0;
}
