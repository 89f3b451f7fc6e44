#include "quad.h"

#include "program.h"

#include <stdio.h>

void write_quad_buffer(float size) {
    float s = size;
    const float numbers[] = {
        -s, -s, 0, s, -s, 0, -s, s, 0, s, s, 0, /* positions */
        -1, 0,  0, 1, 0,  0, -1, 0, 0, 1, 0, 0, /* wide */
        0,  -1, 0, 0, -1, 0, 0,  1, 0, 0, 1, 0, /* tall */
        0,  1,  1, 1, 0,  0, 1,  0,             /* texture coordinates */
        0,  1,                                  /* times */
        0,  0,  1, 0, 0,  0,                    /* weights: grow, overlapping shrink */
    };
    write_file("quad.bin", numbers, sizeof numbers);
}

#define ACCESSOR(offset, count, type)                                                              \
    "{\"bufferView\":0,\"componentType\":5126,\"byteOffset\":" #offset ",\"count\":" #count        \
    ",\"type\":\"" #type "\"}"
#define CLIP(name, output)                                                                         \
    "{\"name\":\"" #name "\",\"samplers\":[{\"input\":4,\"output\":" #output "}],"                 \
    "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"weights\"}}]}"

static const char *either(const char *given, const char *otherwise) {
    return given ? given : otherwise;
}

void write_quad(const char *name, quad shape) {
    /* clang-format off */
    static const char fixed[] =
        "\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"textures\":[{\"source\":0}],"
        "\"buffers\":[{\"uri\":\"quad.bin\",\"byteLength\":208}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":208}],"
        "\"accessors\":[" ACCESSOR(0, 4, VEC3) "," ACCESSOR(48, 4, VEC3) "," ACCESSOR(96, 4, VEC3) ","
            ACCESSOR(144, 4, VEC2) "," ACCESSOR(176, 2, SCALAR) "," ACCESSOR(184, 4, SCALAR) ","
            ACCESSOR(192, 4, SCALAR) "],"
        "\"animations\":[" CLIP(grow, 5) "," CLIP(shrink, 6) "]";
    /* clang-format on */
    char text[4096];
    snprintf(text, sizeof text,
             "{%s%s,\"materials\":[%s],\"images\":[{\"uri\":\"%s\"}],\"nodes\":[%s],"
             "\"meshes\":[{\"extras\":{\"targetNames\":[%s]},\"primitives\":[{\"mode\":5,"
             "\"material\":0,\"attributes\":{\"POSITION\":0,\"TEXCOORD_0\":3},"
             "\"targets\":[{\"POSITION\":1},{\"POSITION\":2}]}]}]}",
             either(shape.extra, ""), fixed,
             either(shape.material, "{\"pbrMetallicRoughness\":{\"baseColorFactor\":[1,0,0,1]}}"),
             either(shape.image, "none.png"), either(shape.nodes, "{\"mesh\":0}"),
             either(shape.names, "\"wide\",\"tall\""));
    write_quad_buffer(1);
    write_text(name, text);
}
