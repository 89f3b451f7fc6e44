#include "mesh/desc.h"

#include "base/checked.h"
#include "base/error.h"
#include "base/finite.h"
#include "base/host.h"

const char *mien_attribute_name(mien_attribute attribute) {
    static const char names[][10] = {"positions", "normals", "tangents", "texcoords", "colors"};
    return (unsigned)attribute < MIEN_ATTRIBUTE_COUNT ? names[attribute] : "unknown";
}

mien_stream mien_desc_stream(const mien_mesh_desc *desc, mien_attribute attribute) {
    return *MIEN_ATTRIBUTE_MEMBER(desc, attribute);
}

void mien_desc_set_stream(mien_mesh_desc *desc, mien_attribute attribute, mien_stream stream) {
    *MIEN_ATTRIBUTE_MEMBER(desc, attribute) = stream;
}

mien_deltas mien_target_deltas(const mien_target *target, mien_attribute attribute) {
    return *MIEN_ATTRIBUTE_MEMBER(target, attribute);
}

void mien_target_set_deltas(mien_target *target, mien_attribute attribute, mien_deltas deltas) {
    *MIEN_ATTRIBUTE_MEMBER(target, attribute) = deltas;
}

bool mien_fail_in_target(const mien_mesh_desc *desc, size_t target, mien_error *error) {
    return mien_fail_at("target", target, desc->targets[target].name, error);
}

bool mien_check_stride(size_t stride, size_t size, const char *what, mien_error *error) {
    return stride == 0 || stride >= size ||
           MIEN_FAIL(error, MIEN_ERROR_ARGUMENT,
                     "the stride of the %s is %zu bytes, but an element takes %zu", what, stride,
                     size);
}

static bool check_vertex_stream(mien_stream stream, size_t size, size_t vertex_count,
                                const char *what, mien_error *error) {
    if (stream.data && stream.count != vertex_count) {
        return MIEN_FAIL(error, MIEN_ERROR_DATA, "there are %zu %s for %zu vertices", stream.count,
                         what, vertex_count);
    }
    return mien_check_stride(stream.stride, size, what, error);
}

static bool check_target_shape(const mien_target *target, size_t vertex_count, mien_error *error) {
    if (!mien_is_finite(target->default_weight)) {
        return MIEN_FAIL(error, MIEN_ERROR_DATA, "the default weight is not finite");
    }
    for (mien_attribute attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
        mien_deltas deltas = mien_target_deltas(target, attribute);
        mien_stream stream = {deltas.data, deltas.count, deltas.stride};
        size_t size =
            (target->whole_shape ? mien_attribute_width(attribute) : mien_delta_width(attribute)) *
            sizeof(float);
        size_t expected =
            deltas.vertices ? mien_size_min(deltas.count, vertex_count) : vertex_count;
        if (!check_vertex_stream(stream, size, expected, mien_attribute_name(attribute), error) ||
            !mien_check_stride(deltas.vertex_stride, sizeof(uint32_t), "vertex numbers", error)) {
            return false;
        }
    }
    return true;
}

static bool check_skin_shape(const mien_mesh_desc *desc, mien_error *error) {
    size_t count = desc->influence_count;
    if (!desc->joints.data && !desc->joint_weights.data) {
        return true;
    }
    if (!desc->joints.data || !desc->joint_weights.data || count == 0) {
        return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT,
                         "a skin needs joints, joint weights and an influence count");
    }
    return check_vertex_stream(desc->joints, mien_size_mul(count, sizeof(uint16_t)),
                               desc->positions.count, "joints", error) &&
           check_vertex_stream(desc->joint_weights, mien_size_mul(count, sizeof(float)),
                               desc->positions.count, "joint weights", error);
}

bool mien_check_mesh_shape(const mien_mesh_desc *desc, const mien_host *host, mien_error *error) {
    size_t vertex_count = desc->positions.count;
    if (!desc->positions.data) {
        return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT, "the mesh has no positions");
    }
    if (desc->target_count > 0 && !desc->targets) {
        return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT, "the mesh has a target count but no targets");
    }
    if (desc->tolerance && !mien_check_not_negative(*desc->tolerance, "tolerance", error)) {
        return false;
    }
    if (!mien_check_limit(vertex_count, mien_size_min(host->limits.vertices, INT32_MAX), "vertices",
                          error) ||
        !mien_check_limit(desc->target_count, mien_size_min(host->limits.targets, INT32_MAX),
                          "targets", error)) {
        return false;
    }
    for (mien_attribute attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
        if (!check_vertex_stream(mien_desc_stream(desc, attribute),
                                 mien_attribute_width(attribute) * sizeof(float), vertex_count,
                                 mien_attribute_name(attribute), error)) {
            return false;
        }
    }
    for (size_t target = 0; target < desc->target_count; target++) {
        if (!check_target_shape(&desc->targets[target], vertex_count, error)) {
            return mien_fail_in_target(desc, target, error);
        }
    }
    return check_skin_shape(desc, error);
}
