/* Groups that leave their targets' names or default weights to their meshes. */
#include "base/object.h"
#include "model/check.h"

/* What one mesh hands on. An importer copies a group's names and weights to its mesh, from where
 * they must not reach other groups that share the mesh; so what any group gives is `claimed`. */
typedef struct mesh_legacy {
    const char **names; /* each NULL if it has none to hand on */
    float *weights;
    bool names_claimed, weights_claimed;
} mesh_legacy;

/* NULL if the primitive's mesh lacks the group's targets. */
static mesh_legacy *legacy_of(const mien_model_desc *desc, const mien_group *group,
                              size_t primitive, mesh_legacy *legacies) {
    uint32_t mesh = group->primitives[primitive].mesh;
    bool fits = mesh < desc->mesh_count && desc->meshes[mesh].target_count == group->target_count;
    return fits ? &legacies[mesh] : NULL;
}

static bool collect_legacy(const mien_mesh_desc *mesh, mesh_legacy *legacy, mien_arena *arena,
                           mien_error *error) {
    size_t count = mesh->targets ? mesh->target_count : 0;
    bool ok = true;
    const char **names = mien_allocate_next(arena, count, sizeof *names, &ok, error);
    float *weights = mien_allocate_next(arena, count, sizeof *weights, &ok, error);
    for (size_t t = 0; ok && t < count; t++) {
        names[t] = mesh->targets[t].name;
        weights[t] = mesh->targets[t].default_weight;
        if (!legacy->names_claimed && names[t] && *names[t]) {
            legacy->names = names;
        }
        if (!legacy->weights_claimed && weights[t] != 0) {
            legacy->weights = weights;
        }
    }
    return ok;
}

static void claim_legacies(const mien_model_desc *desc, const mien_group *group,
                           mesh_legacy *legacies) {
    for (size_t i = 0; group->primitives && i < group->primitive_count; i++) {
        mesh_legacy *legacy = legacy_of(desc, group, i, legacies);
        if (legacy) {
            legacy->names_claimed |= group->target_names != NULL;
            legacy->weights_claimed |= group->weights != NULL;
        }
    }
}

static void inherit_legacies(const mien_model_desc *desc, mien_group *group,
                             mesh_legacy *legacies) {
    for (size_t i = 0; group->primitives && i < group->primitive_count; i++) {
        const mesh_legacy *legacy = legacy_of(desc, group, i, legacies);
        if (legacy) {
            group->target_names = group->target_names ? group->target_names : legacy->names;
            group->weights = group->weights ? group->weights : legacy->weights;
        }
    }
}

bool mien_complete_groups(mien_model_desc *desc, mien_arena *arena, mien_error *error) {
    if (!desc->groups || !desc->meshes) {
        return true;
    }
    bool ok = true;
    mesh_legacy *legacies =
        mien_allocate_next(arena, desc->mesh_count, sizeof *legacies, &ok, error);
    mien_group *groups = mien_allocate_next(arena, desc->group_count, sizeof *groups, &ok, error);
    for (size_t g = 0; ok && g < desc->group_count; g++) {
        groups[g] = desc->groups[g];
        claim_legacies(desc, &groups[g], legacies);
    }
    for (size_t m = 0; ok && m < desc->mesh_count; m++) {
        ok = collect_legacy(&desc->meshes[m], &legacies[m], arena, error);
    }
    for (size_t g = 0; ok && g < desc->group_count; g++) {
        inherit_legacies(desc, &groups[g], legacies);
    }
    desc->groups = ok ? groups : desc->groups;
    return ok;
}
