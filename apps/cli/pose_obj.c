/* A pose as Wavefront OBJ: an object for each node, and a group for each of its primitives. */
#include "cli/pose_mtl.h"
#include "cli/pose_parts.h"
#include "common/report.h"
#include "mien/save.h"

#include <stdlib.h>
#include <string.h>

/* The numbers, from 1, of a job's first `v`, `vt` and `vn` lines; 0 for those that it lacks. */
typedef struct line_numbers {
    size_t position, texcoord, normal;
} line_numbers;

typedef struct obj_writer {
    FILE *file;
    const posed_parts *posed;
    material_library library;
    line_numbers written; /* how many lines of each kind there are so far */
    line_numbers *firsts; /* for each job */
} obj_writer;

static line_numbers write_vertices(obj_writer *writer, const mien_job *job) {
    FILE *file = writer->file;
    size_t count = job->positions.count;
    const float *positions = job->positions.data;
    const float *colors = job->colors.data;
    const float *texcoords = job->texcoords.data;
    const float *normals = job->normals.data;
    for (size_t i = 0; i < count; i++) {
        const float *p = &positions[3 * i];
        (void)fprintf(file, "v %.9g %.9g %.9g", (double)p[0], (double)p[1], (double)p[2]);
        for (size_t k = 0; colors && k < 3; k++) {
            (void)fprintf(file, " %.9g", (double)colors[4 * i + k]);
        }
        (void)fputc('\n', file);
    }
    /* OBJ counts v from the bottom of the picture, and glTF from the top. */
    for (size_t i = 0; texcoords && i < count; i++) {
        (void)fprintf(file, "vt %.9g %.9g\n", (double)texcoords[2 * i], 1.0 - texcoords[2 * i + 1]);
    }
    for (size_t i = 0; normals && i < count; i++) {
        const float *n = &normals[3 * i];
        (void)fprintf(file, "vn %.9g %.9g %.9g\n", (double)n[0], (double)n[1], (double)n[2]);
    }
    line_numbers *written = &writer->written;
    line_numbers first = {written->position + 1, texcoords ? written->texcoord + 1 : 0,
                          normals ? written->normal + 1 : 0};
    written->position += count;
    written->texcoord += texcoords ? count : 0;
    written->normal += normals ? count : 0;
    return first;
}

static bool mirrors(const float *matrix) {
    double determinant = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        determinant += matrix[i] * ((double)matrix[4 + j] * matrix[8 + k] -
                                    (double)matrix[4 + k] * matrix[8 + j]);
    }
    return determinant < 0;
}

/* Finds which vertices are mirrored: all or none under a transform, and each by its own blend of
 * the joints under a skin. The result is for free(). */
static bool *find_mirrored(const mien_job *job, mien_error *error) {
    mien_mesh_info info = mien_mesh_describe(job->mesh);
    size_t influences = job->joints ? info.influence_count : 0;
    bool *mirrored = allocate_zeroed(info.vertex_count, sizeof *mirrored, error);
    uint16_t *joints = allocate_zeroed(influences, sizeof *joints, error);
    float *weights = allocate_zeroed(influences, sizeof *weights, error);
    if (!joints || !weights) {
        free(mirrored);
        mirrored = NULL;
    }
    for (size_t vertex = 0; mirrored && vertex < info.vertex_count; vertex++) {
        float blend[12] = {0};
        if (influences > 0 && mien_mesh_read_influences(job->mesh, vertex, 1, joints, weights)) {
            for (size_t i = 0; i < influences * 12; i++) {
                blend[i % 12] += weights[i / 12] * job->joints[16 * joints[i / 12] + i % 12];
            }
        }
        mirrored[vertex] = mirrors(influences == 0 && job->transform ? job->transform : blend);
    }
    free(joints);
    free(weights);
    return mirrored;
}

/* Lines have no normals in OBJ, and points no texture coordinates either. */
static void write_corner(FILE *file, line_numbers first, size_t vertex, size_t corner_count) {
    bool normal = first.normal > 0 && corner_count == 3;
    (void)fprintf(file, " %zu", first.position + vertex);
    if (first.texcoord > 0 && corner_count > 1) {
        (void)fprintf(file, "/%zu", first.texcoord + vertex);
    } else if (normal) {
        (void)fputc('/', file);
    }
    if (normal) {
        (void)fprintf(file, "/%zu", first.normal + vertex);
    }
}

static void write_elements(FILE *file, const mien_primitive *primitive, size_t vertex_count,
                           line_numbers first, const bool *mirrored) {
    size_t size = primitive->topology == MIEN_TRIANGLES ? 3
                  : primitive->topology == MIEN_LINES   ? 2
                                                        : 1;
    size_t count = primitive->indices ? primitive->index_count : vertex_count;
    for (size_t at = 0; at + size <= count; at += size) {
        size_t corners[3] = {0};
        int votes = 0;
        for (size_t i = 0; i < size; i++) {
            corners[i] = primitive->indices ? primitive->indices[at + i] : at + i;
            votes += mirrored[corners[i]];
        }
        bool flip = size == 3 && votes >= 2;
        (void)fputc("plf"[size - 1], file);
        for (size_t i = 0; i < size; i++) {
            write_corner(file, first, corners[flip ? (3 - i) % 3 : i], size);
        }
        (void)fputc('\n', file);
    }
}

static void write_node_name(FILE *file, const char *keyword, const mien_model_desc *desc,
                            uint32_t index) {
    const mien_node *node = &desc->nodes[index];
    const char *name = *node->name ? node->name : desc->groups[node->group].name;
    (void)fprintf(file, "%s%s", keyword, make_obj_word(name, "node", index).text);
}

static void write_group(const obj_writer *writer, const posed_part *part) {
    FILE *file = writer->file;
    const posed_parts *posed = writer->posed;
    const mien_model_desc *desc = mien_model_describe(posed->model);
    write_node_name(file, "g ", desc, part->part.node);
    if (desc->groups[desc->nodes[part->part.node].group].primitive_count > 1) {
        (void)fprintf(file, ".%u", part->part.primitive);
    }
    if (writer->library.path) {
        (void)fprintf(file, "\nusemtl %s",
                      material_name(&writer->library, part_primitive(posed, part)->material));
    }
    (void)fputc('\n', file);
}

static bool write_part(obj_writer *writer, const posed_part *part, mien_error *error) {
    const posed_parts *posed = writer->posed;
    const mien_job *job = &posed->jobs[part->job];
    bool *mirrored = find_mirrored(job, error);
    if (!mirrored) {
        return false;
    }
    if (part == posed->parts || part[-1].part.node != part->part.node) {
        write_node_name(writer->file, "o ", mien_model_describe(posed->model), part->part.node);
        (void)fputc('\n', writer->file);
    }
    line_numbers *first = &writer->firsts[part->job];
    if (first->position == 0) {
        *first = write_vertices(writer, job);
    }
    write_group(writer, part);
    write_elements(writer->file, part_primitive(posed, part), job->positions.count, *first,
                   mirrored);
    free(mirrored);
    return true;
}

static bool write_obj(FILE *file, void *user, mien_error *error) {
    obj_writer *writer = user;
    writer->file = file;
    (void)fprintf(file, "# Posed by mien %s\n", mien_version());
    if (writer->library.path) {
        const char *slash = strrchr(writer->library.path, '/');
        const char *name = slash ? slash + 1 : writer->library.path;
        (void)fprintf(file, "mtllib %.*s\n", (int)strcspn(name, "\r\n"), name);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < writer->posed->part_count; i++) {
        ok = write_part(writer, &writer->posed->parts[i], error);
    }
    return ok;
}

bool save_obj(const arguments *given, const posed_parts *posed, mien_error *error) {
    const char *path = argument_text(given, "output");
    obj_writer writer = {.posed = posed};
    writer.firsts = allocate_zeroed(posed->job_count, sizeof *writer.firsts, error);
    bool ok = writer.firsts && open_library(&writer.library, posed->model, path, error) &&
              mien_save_with(path, write_obj, &writer, error) &&
              save_library(&writer.library, given, error);
    close_library(&writer.library);
    free(writer.firsts);
    return ok;
}
