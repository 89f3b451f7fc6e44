/* Checks of whole targets: their names, and whether they are empty, repeated or without normals. */
#include "cli/check.h"
#include "mien/edit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Exporters' rounding: for positions as a share of the mesh's size, and for the other attributes.
 */
static const double position_noise = 1e-6;
static const double other_noise = 1e-3;

/* A normal that turns by less than 3 degrees is not missed. */
static const double visible_turn = 0.05;

static int compare_sizes(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_places(const shape *a, const shape *b) {
    return a->group != b->group ? compare_sizes(a->group, b->group)
                                : compare_sizes(a->target, b->target);
}

static int by_name(const void *first, const void *second) {
    const shape *a = first;
    const shape *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : compare_places(a, b);
}

/* Without regard to letter case and separators, as takes and many engines compare them. */
static int compare_loosely(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " _-.");
        b += strspn(b, " _-.");
        int x = *a >= 'A' && *a <= 'Z' ? *a - 'A' + 'a' : *a;
        int y = *b >= 'A' && *b <= 'Z' ? *b - 'A' + 'a' : *b;
        if (x != y || !x) {
            return x - y;
        }
    }
}

static int by_loose_name(const void *first, const void *second) {
    int order = compare_loosely(((const shape *)first)->name, ((const shape *)second)->name);
    return order ? order : compare_places(first, second);
}

static int by_hash(const void *first, const void *second) {
    int order = compare_sizes(((const shape *)first)->hash, ((const shape *)second)->hash);
    return order ? order : compare_places(first, second);
}

static label shape_label(const inspection *all, const shape *own) {
    return target_label(all, own->group, own->target);
}

static void list_slots(const inspection *all, shape *slots) {
    for (uint32_t g = 0; g < all->desc->group_count; g++) {
        const mien_group *group = &all->desc->groups[g];
        for (uint32_t t = 0; t < group->target_count; t++) {
            const char *name = group->target_names ? group->target_names[t] : NULL;
            slots[all->first_slots[g] + t] =
                (shape){.name = name ? name : "", .group = g, .target = t};
        }
    }
}

/* Shapes are numbered by their first slots, in the model's order. */
static void join_slots(inspection *all, shape *sorted, size_t count) {
    list_slots(all, sorted);
    list_slots(all, all->shapes);
    qsort(sorted, count, sizeof *sorted, by_name);
    for (size_t i = 0, first = 0; i < count; i++) {
        size_t slot = all->first_slots[sorted[i].group] + sorted[i].target;
        bool same = i > 0 && *sorted[i].name && strcmp(sorted[i].name, sorted[i - 1].name) == 0;
        bool repeats = same && sorted[i].group == sorted[i - 1].group;
        first = same ? first : slot;
        all->slot_shapes[slot] = (uint32_t)(repeats ? slot : first);
        all->shapes[slot].repeats_name = repeats;
    }
    for (size_t slot = 0; slot < count; slot++) {
        bool first = all->slot_shapes[slot] == slot;
        all->slot_shapes[slot] =
            first ? (uint32_t)all->shape_count : all->slot_shapes[all->slot_shapes[slot]];
        if (first) {
            all->shapes[all->shape_count++] = all->shapes[slot];
        }
    }
}

static double largest_component(mien_deltas deltas, mien_attribute attribute) {
    float largest = 0;
    for (size_t i = 0; deltas.data && i < deltas.count * mien_delta_width(attribute); i++) {
        float size = fabsf(((const float *)deltas.data)[i]);
        largest = size > largest ? size : largest;
    }
    return largest;
}

/* A sum, so that the order of the lists and their zeros do not matter. */
static uint64_t hash_deltas(mien_deltas deltas, mien_attribute attribute, uint64_t mesh) {
    size_t width = mien_delta_width(attribute);
    uint64_t sum = 0;
    for (size_t i = 0; deltas.data && i < deltas.count; i++) {
        for (size_t c = 0; c < width; c++) {
            uint32_t bits;
            memcpy(&bits, (const float *)deltas.data + i * width + c, sizeof bits);
            uint64_t hash = (mesh << 40 | (uint64_t)delta_vertex(deltas, i) << 5 |
                             4 * (uint64_t)attribute | c) *
                            0x9E3779B97F4A7C15U;
            hash = ((hash ^ (hash >> 32)) + bits) * 0xBF58476D1CE4E5B9U;
            hash = (hash ^ (hash >> 29)) * 0x94D049BB133111EBU;
            sum += bits << 1 ? hash ^ (hash >> 32) : 0;
        }
    }
    return sum;
}

typedef void target_visitor(const inspection *all, shape *own, size_t group, size_t mesh,
                            const mien_target *target);

static bool visit_targets(const inspection *all, target_visitor *visit) {
    size_t *seen = allocate_zeroed(all->desc->mesh_count, sizeof *seen, all->error);
    for (size_t g = 0; seen && g < all->desc->group_count; g++) {
        const mien_group *group = &all->desc->groups[g];
        for (size_t p = 0; p < group->primitive_count; p++) {
            uint32_t mesh = group->primitives[p].mesh;
            for (size_t t = 0; seen[mesh] != g + 1 && t < all->desc->meshes[mesh].target_count;
                 t++) {
                visit(all, &all->shapes[all->slot_shapes[all->first_slots[g] + t]], g, mesh,
                      &all->desc->meshes[mesh].targets[t]);
            }
            seen[mesh] = g + 1;
        }
    }
    bool visited = seen;
    free(seen);
    return visited;
}

static void summarise(const inspection *all, shape *own, size_t group, size_t mesh,
                      const mien_target *target) {
    for (mien_attribute attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
        mien_deltas deltas = mien_target_deltas(target, attribute);
        double largest = largest_component(deltas, attribute);
        double noise = attribute == MIEN_POSITIONS   ? position_noise * all->group_sizes[group]
                       : attribute == MIEN_TEXCOORDS ? position_noise
                                                     : other_noise;
        bool direction = attribute == MIEN_NORMALS || attribute == MIEN_TANGENTS;
        own->changes |= largest > noise;
        own->has_normals |= attribute == MIEN_NORMALS && largest > 0;
        /* Two groups that share a mesh are not duplicates of each other. */
        *(direction ? &own->normal_hash : &own->hash) +=
            (2 * group + 1) * hash_deltas(deltas, attribute, mesh);
    }
}

static bool check_names(inspection *all, shape *sorted) {
    size_t count = 0;
    bool ok = true;
    for (size_t s = 0; ok && s < all->shape_count; s++) {
        const shape *own = &all->shapes[s];
        if (own->repeats_name) {
            ok = add_finding(all, FINDING_SAME_NAME, own->name, "#%u of %s", own->target,
                             group_label(all, own->group).text);
        } else if (*own->name) {
            sorted[count++] = *own;
        } else {
            ok = add_finding(all, FINDING_UNNAMED, shape_label(all, own).text, "%s", "");
        }
    }
    qsort(sorted, count, sizeof *sorted, by_loose_name);
    for (size_t i = 1; ok && i < count; i++) {
        ok = compare_loosely(sorted[i].name, sorted[i - 1].name) != 0 ||
             add_finding(all, FINDING_SIMILAR_NAME, sorted[i].name, "like %s", sorted[i - 1].name);
    }
    return ok;
}

static bool check_contents(inspection *all, shape *sorted) {
    size_t count = 0;
    bool ok = true;
    for (size_t s = 0; ok && s < all->shape_count; s++) {
        shape *own = &all->shapes[s];
        own->hash = own->hash ? own->hash : own->normal_hash;
        sorted[count] = *own;
        count += own->changes;
        ok = own->changes || add_finding(all, FINDING_EMPTY, shape_label(all, own).text, "%s", "");
    }
    qsort(sorted, count, sizeof *sorted, by_hash);
    for (size_t i = 1, first = 0; ok && i < count; i++) {
        first = sorted[i].hash == sorted[first].hash ? first : i;
        ok = first == i || add_finding(all, FINDING_DUPLICATE, shape_label(all, &sorted[i]).text,
                                       "the same as %s", shape_label(all, &sorted[first]).text);
    }
    return ok;
}

bool check_shapes(inspection *all) {
    size_t groups = all->desc->group_count;
    all->first_slots = allocate_zeroed(groups + 1, sizeof(size_t), all->error);
    if (!all->first_slots) {
        return false;
    }
    for (size_t g = 0; g < groups; g++) {
        all->first_slots[g + 1] = all->first_slots[g] + all->desc->groups[g].target_count;
    }
    size_t count = all->first_slots[groups];
    all->slot_shapes = allocate_zeroed(count, sizeof(uint32_t), all->error);
    all->shapes = allocate_zeroed(count, sizeof(shape), all->error);
    shape *sorted = allocate_zeroed(count, sizeof *sorted, all->error);
    bool ok = all->slot_shapes && all->shapes && sorted;
    if (ok) {
        join_slots(all, sorted, count);
    }
    ok = ok && visit_targets(all, summarise) && check_names(all, sorted) &&
         check_contents(all, sorted);
    free(sorted);
    return ok;
}

static void note_turn(const inspection *all, shape *own, size_t group, size_t mesh,
                      const mien_target *target) {
    (void)all, (void)group, (void)mesh;
    own->needs_normals |= largest_component(target->normals, MIEN_NORMALS) > visible_turn;
}

bool check_normals(inspection *all, mien_source *source) {
    bool shaded = false;
    for (size_t m = 0; m < all->desc->mesh_count; m++) {
        shaded |= all->desc->meshes[m].normals.data && all->desc->meshes[m].target_count > 0;
    }
    bool ok = !shaded || (mien_source_compute_normals(source, false, all->error) &&
                          visit_targets(all, note_turn));
    for (size_t s = 0; ok && s < all->shape_count; s++) {
        const shape *own = &all->shapes[s];
        ok = own->has_normals || !own->needs_normals ||
             add_finding(all, FINDING_NO_NORMALS, shape_label(all, own).text, "%s", "");
    }
    return ok;
}
