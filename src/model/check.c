#include "base/error.h"
#include "base/host.h"
#include "model/model.h"

typedef struct scene_checker {
    const mien_model *model;
    const mien_model_desc *desc;
    const mien_limits *limits;
    mien_array_set *seen;
    mien_error *error;
} scene_checker;

static mien_mesh_info sizes_of_mesh(const mien_model *model, size_t mesh) {
    if (model->meshes) {
        return mien_mesh_describe(model->meshes[mesh]);
    }
    const mien_mesh_desc *desc = &model->desc.meshes[mesh];
    return (mien_mesh_info){.vertex_count = desc->positions.count,
                            .target_count = desc->target_count};
}

static bool check_reference(uint32_t index, size_t count, const char *what, mien_error *error) {
    return index < count || MIEN_FAIL(error, MIEN_ERROR_DATA, "it uses %s %lu, but there are %zu",
                                      what, (unsigned long)index, count);
}

static bool check_optional_reference(uint32_t index, size_t count, const char *what,
                                     mien_error *error) {
    return index == MIEN_NONE || check_reference(index, count, what, error);
}

static bool check_optional_floats(const scene_checker *c, const float *values, size_t count,
                                  const char *what) {
    return !values || mien_check_floats(c->seen, values, count, what, c->error);
}

static bool check_primitive(const scene_checker *c, const mien_primitive *primitive,
                            size_t target_count) {
    if (!check_reference(primitive->mesh, c->desc->mesh_count, "vertex set", c->error) ||
        !check_optional_reference(primitive->material, c->desc->material_count, "material",
                                  c->error)) {
        return false;
    }
    if ((unsigned)primitive->topology > MIEN_POINTS) {
        return MIEN_FAIL(c->error, MIEN_ERROR_DATA, "its topology is unknown");
    }
    mien_mesh_info mesh = sizes_of_mesh(c->model, primitive->mesh);
    if (mesh.target_count != 0 && mesh.target_count != target_count) {
        return MIEN_FAIL(c->error, MIEN_ERROR_DATA, "it has %zu targets, but its mesh has %zu",
                         mesh.target_count, target_count);
    }
    if (!primitive->indices || primitive->index_count == 0) {
        return true;
    }
    uint32_t highest;
    return mien_check_limit(primitive->index_count, c->limits->memory / sizeof highest, "indices",
                            c->error) &&
           mien_scan_indices(c->seen, primitive->indices, primitive->index_count, "the indices",
                             &highest, c->error) &&
           (highest < mesh.vertex_count ||
            MIEN_FAIL(c->error, MIEN_ERROR_DATA, "it has index %lu, but only %zu vertices",
                      (unsigned long)highest, mesh.vertex_count));
}

static bool check_group(const scene_checker *c, const mien_group *group) {
    if (!mien_check_limit(group->target_count, c->limits->targets, "targets", c->error) ||
        !mien_check_present(group->primitives, group->primitive_count, "the primitives",
                            c->error) ||
        !check_optional_floats(c, group->weights, group->target_count, "the default weights")) {
        return false;
    }
    for (size_t i = 0; i < group->primitive_count; i++) {
        if (!check_primitive(c, &group->primitives[i], group->target_count)) {
            return mien_fail_at("primitive", i, NULL, c->error);
        }
    }
    return true;
}

static bool check_skin(const scene_checker *c, const mien_skin *skin) {
    if (skin->joint_count == 0) {
        return MIEN_FAIL(c->error, MIEN_ERROR_DATA, "it has no joints");
    }
    uint32_t highest;
    return mien_scan_indices(c->seen, skin->joints, skin->joint_count, "the joints", &highest,
                             c->error) &&
           check_reference(highest, c->desc->node_count, "as a joint node", c->error) &&
           check_optional_floats(c, skin->inverse_binds, mien_size_mul(skin->joint_count, 16),
                                 "the inverse bind matrices");
}

static bool check_node(const scene_checker *c, const mien_node *node) {
    const mien_model_desc *desc = c->desc;
    if (!check_optional_reference(node->parent, desc->node_count, "as its parent node", c->error) ||
        !check_optional_reference(node->group, desc->group_count, "mesh", c->error) ||
        !check_optional_reference(node->skin, desc->skin_count, "skin", c->error)) {
        return false;
    }
    if (!mien_floats_are_finite(node->translation, 3) ||
        !mien_floats_are_finite(node->rotation, 4) || !mien_floats_are_finite(node->scale, 3) ||
        (node->matrix && !mien_floats_are_finite(node->matrix, 16))) {
        return MIEN_FAIL(c->error, MIEN_ERROR_DATA, "its transform is not finite");
    }
    return node->group == MIEN_NONE ||
           check_optional_floats(c, node->weights, desc->groups[node->group].target_count,
                                 "the default weights");
}

static bool check_scene_sizes(const scene_checker *c) {
    const mien_model_desc *desc = c->desc;
    if (desc->tolerance && !mien_check_not_negative(*desc->tolerance, "tolerance", c->error)) {
        return false;
    }
    size_t limit = mien_size_min(c->limits->nodes, INT32_MAX);
    return mien_check_limit(desc->node_count, limit, "nodes", c->error) &&
           mien_check_limit(desc->mesh_count, limit, "meshes", c->error) &&
           (c->model->meshes ||
            mien_check_present(desc->meshes, desc->mesh_count, "the meshes", c->error)) &&
           mien_check_present(desc->groups, desc->group_count, "the groups", c->error) &&
           mien_check_present(desc->nodes, desc->node_count, "the nodes", c->error) &&
           mien_check_present(desc->skins, desc->skin_count, "the skins", c->error) &&
           mien_check_present(desc->materials, desc->material_count, "the materials", c->error) &&
           mien_check_present(desc->clips, desc->clip_count, "the clips", c->error);
}

/* Primitives may share vertices and indices, but whoever uses the model visits each in full. */
static bool check_drawn_size(const scene_checker *c) {
    size_t count = 0;
    for (size_t g = 0; g < c->desc->group_count; g++) {
        const mien_group *group = &c->desc->groups[g];
        for (size_t i = 0; i < group->primitive_count; i++) {
            const mien_primitive *p = &group->primitives[i];
            count = mien_size_add(
                count, p->indices ? p->index_count : sizes_of_mesh(c->model, p->mesh).vertex_count);
        }
    }
    return mien_check_expansion(mien_size_mul(count, sizeof(uint32_t)), c->model->file.size,
                                c->limits, "what its primitives draw", c->error);
}

bool mien_check_scene(const mien_model *model, mien_array_set *seen, mien_error *error) {
    const mien_model_desc *desc = &model->desc;
    const scene_checker c = {model, desc, &model->arena.host.limits, seen, error};
    if (!check_scene_sizes(&c)) {
        return false;
    }
    for (size_t i = 0; i < desc->group_count; i++) {
        if (!check_group(&c, &desc->groups[i])) {
            return mien_fail_at("mesh", i, desc->groups[i].name, error);
        }
    }
    for (size_t i = 0, joints = 0; i < desc->skin_count; i++) {
        joints = mien_size_add(joints, desc->skins[i].joint_count);
        if (!mien_check_limit(joints, mien_channel_limit(c.limits), "joints in all", error) ||
            !check_skin(&c, &desc->skins[i])) {
            return mien_fail_at("skin", i, desc->skins[i].name, error);
        }
    }
    for (size_t i = 0; i < desc->node_count; i++) {
        if (!check_node(&c, &desc->nodes[i])) {
            return mien_fail_at("node", i, desc->nodes[i].name, error);
        }
    }
    for (size_t i = 0; i < desc->material_count; i++) {
        if (!mien_floats_are_finite(desc->materials[i].base_color, 4)) {
            mien_error_set(error, MIEN_ERROR_DATA, "its colour is not finite");
            return mien_fail_at("material", i, desc->materials[i].name, error);
        }
    }
    return !model->file.data || check_drawn_size(&c);
}
