/* Checks of how targets move a group's vertices: torn seams and strays. */
#include "cli/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Shares of the group's size: a gap that shows, a spike that shows, and a move that cannot be
 * meant. */
static const double visible_gap = 2e-4;
static const double visible_spike = 0.02;
static const double absurd_move = 10;
/* A spike is this many times as long as any edge around it. */
static const double spike_edges = 10;
/* A stray lies this many times as far from the middle as nine vertices in ten. */
static const double stray_radii = 30;

typedef struct vertex {
    const float *position;
    const float *delta; /* of the target at hand, or NULL */
    uint32_t mesh, number;
    uint32_t place;                          /* the first vertex at the same position */
    uint32_t next_copy;                      /* a ring of those */
    float facing[3];                         /* the sum of its triangles' normals */
    size_t first_neighbour, neighbour_count; /* for a place's first vertex */
} vertex;

typedef struct surface {
    inspection *all;
    size_t group;
    vertex *vertices; /* of the group's meshes, end to end */
    size_t count;
    size_t *firsts; /* for each of the model's meshes: its first vertex, plus 1, or 0 */
    uint32_t *neighbours;
    uint32_t *moved;
    size_t moved_count;
} surface;

typedef struct worst {
    size_t count;
    double length;
    const vertex *at;
} worst;

static double distance(const float *a, const float *b) {
    static const float zero[3] = {0};
    a = a ? a : zero;
    b = b ? b : zero;
    double x = (double)a[0] - b[0];
    double y = (double)a[1] - b[1];
    double z = (double)a[2] - b[2];
    return sqrt(x * x + y * y + z * z);
}

static void note(worst *found, double length, const vertex *at) {
    found->count++;
    if (length > found->length) {
        found->length = length;
        found->at = at;
    }
}

static bool report(const surface *own, finding_kind kind, label name, worst found) {
    const inspection *all = own->all;
    if (!found.at) {
        return true;
    }
    size_t primitive = 0;
    const mien_group *group = &all->desc->groups[own->group];
    while (group->primitives[primitive].mesh != found.at->mesh) {
        primitive++;
    }
    label where = {""};
    if (kind != FINDING_STRAY_BASE && all->desc->group_count > 1) {
        (void)snprintf(where.text, sizeof where.text, " of %.100s",
                       group_label(all, own->group).text);
    }
    if (group->primitive_count > 1) {
        size_t used = strlen(where.text);
        (void)snprintf(where.text + used, sizeof where.text - used, ", primitive %zu", primitive);
    }
    bool more = found.count > 1 && kind != FINDING_TEAR && kind != FINDING_CUT;
    return add_finding(own->all, kind, name.text, "%s at vertex %u%s%s",
                       length_label(all, found.length * all->group_scales[own->group]).text,
                       found.at->number, where.text, more ? ", among others" : "");
}

static bool list_vertices(surface *own) {
    const mien_model_desc *desc = own->all->desc;
    const mien_group *group = &desc->groups[own->group];
    for (size_t p = 0; p < group->primitive_count; p++) {
        uint32_t mesh = group->primitives[p].mesh;
        if (!own->firsts[mesh]) {
            own->firsts[mesh] = own->count + 1;
            own->count += desc->meshes[mesh].positions.count;
        }
    }
    own->vertices = allocate_zeroed(own->count, sizeof(vertex), own->all->error);
    own->moved = allocate_zeroed(own->count, sizeof(uint32_t), own->all->error);
    for (size_t p = 0; own->vertices && p < group->primitive_count; p++) {
        uint32_t mesh = group->primitives[p].mesh;
        for (uint32_t v = 0; v < desc->meshes[mesh].positions.count; v++) {
            own->vertices[own->firsts[mesh] - 1 + v] = (vertex){
                .position = (const float *)desc->meshes[mesh].positions.data + 3 * (size_t)v,
                .mesh = mesh,
                .number = v};
        }
    }
    return own->vertices && own->moved;
}

typedef struct sorted_vertex {
    float key[3];
    uint32_t vertex;
} sorted_vertex;

static int by_key(const void *first, const void *second) {
    const sorted_vertex *a = first;
    const sorted_vertex *b = second;
    for (size_t c = 0; c < 3; c++) {
        if (a->key[c] != b->key[c]) {
            return a->key[c] < b->key[c] ? -1 : 1;
        }
    }
    return a->vertex < b->vertex ? -1 : 1;
}

static void find_places(surface *own, sorted_vertex *sorted) {
    for (uint32_t v = 0; v < own->count; v++) {
        memcpy(sorted[v].key, own->vertices[v].position, sizeof sorted->key);
        sorted[v].vertex = v;
    }
    qsort(sorted, own->count, sizeof *sorted, by_key);
    for (size_t i = 0, first = 0; i < own->count; i++) {
        first = distance(sorted[i].key, sorted[first].key) == 0 ? first : i;
        vertex *next = &own->vertices[sorted[i].vertex];
        next->place = next->next_copy = sorted[first].vertex;
        if (i > first) {
            own->vertices[sorted[i - 1].vertex].next_copy = sorted[i].vertex;
        }
    }
}

/* The key at this share of the way through the vertices, sorted by one number each. */
static float quantile(const surface *own, sorted_vertex *sorted, size_t axis, const float *middle,
                      double share) {
    for (uint32_t v = 0; v < own->count; v++) {
        const float *position = own->vertices[v].position;
        sorted[v] = (sorted_vertex){
            {middle ? (float)fmin(distance(position, middle), 1e38) : position[axis]}, v};
    }
    qsort(sorted, own->count, sizeof *sorted, by_key);
    return sorted[(size_t)(share * (double)(own->count - 1))].key[0];
}

/* The group's size leaves the strays out, as the other checks measure by it. */
static bool check_base(surface *own, sorted_vertex *sorted) {
    float middle[3];
    for (size_t axis = 0; axis < 3; axis++) {
        middle[axis] = quantile(own, sorted, axis, NULL, 0.5);
    }
    double reach = stray_radii * quantile(own, sorted, 0, middle, 0.9);
    worst strays = {0};
    mien_box box = {{middle[0], middle[1], middle[2]}, {middle[0], middle[1], middle[2]}};
    for (const vertex *v = own->vertices; v < own->vertices + own->count; v++) {
        double away = distance(v->position, middle);
        if (reach > 0 && away > reach) {
            note(&strays, away, v);
            continue;
        }
        for (size_t c = 0; c < 3; c++) {
            box.min[c] = fminf(box.min[c], v->position[c]);
            box.max[c] = fmaxf(box.max[c], v->position[c]);
        }
    }
    own->all->group_sizes[own->group] = distance(box.min, box.max);
    return report(own, FINDING_STRAY_BASE, group_label(own->all, own->group), strays);
}

static void add_corner(surface *own, uint32_t at, uint32_t next, uint32_t previous) {
    vertex *corner = &own->vertices[at];
    vertex *place = &own->vertices[corner->place];
    if (own->neighbours) {
        own->neighbours[place->first_neighbour + place->neighbour_count] = next;
        own->neighbours[place->first_neighbour + place->neighbour_count + 1] = previous;
    }
    place->neighbour_count += 2;
    const float *p = corner->position;
    const float *a = own->vertices[next].position;
    const float *b = own->vertices[previous].position;
    for (size_t c = 0; !own->neighbours && c < 3; c++) {
        size_t y = (c + 1) % 3;
        size_t z = (c + 2) % 3;
        corner->facing[c] += (a[y] - p[y]) * (b[z] - p[z]) - (a[z] - p[z]) * (b[y] - p[y]);
    }
}

/* It counts the neighbours until there is room to list them. */
static void visit_triangles(surface *own) {
    const mien_model_desc *desc = own->all->desc;
    const mien_group *group = &desc->groups[own->group];
    for (size_t p = 0; p < group->primitive_count; p++) {
        const mien_primitive *primitive = &group->primitives[p];
        size_t count = primitive->indices ? primitive->index_count
                                          : desc->meshes[primitive->mesh].positions.count;
        for (size_t i = 0; primitive->topology == MIEN_TRIANGLES && i + 2 < count; i += 3) {
            uint32_t corners[3];
            for (size_t c = 0; c < 3; c++) {
                corners[c] = (uint32_t)(own->firsts[primitive->mesh] - 1 +
                                        (primitive->indices ? primitive->indices[i + c] : i + c));
            }
            for (size_t c = 0; c < 3; c++) {
                add_corner(own, corners[c], corners[(c + 1) % 3], corners[(c + 2) % 3]);
            }
        }
    }
}

static bool find_neighbours(surface *own) {
    visit_triangles(own);
    size_t total = 0;
    for (vertex *v = own->vertices; v < own->vertices + own->count; v++) {
        v->first_neighbour = total;
        total += v->neighbour_count;
        v->neighbour_count = 0;
    }
    own->neighbours = allocate_zeroed(total, sizeof(uint32_t), own->all->error);
    if (own->neighbours) {
        visit_triangles(own);
    }
    return own->neighbours;
}

static void apply_target(surface *own, size_t target) {
    for (size_t i = 0; i < own->moved_count; i++) {
        own->vertices[own->moved[i]].delta = NULL;
    }
    own->moved_count = 0;
    for (size_t first = 0; first < own->count;) {
        const mien_mesh_desc *mesh = &own->all->desc->meshes[own->vertices[first].mesh];
        mien_deltas deltas =
            mesh->target_count ? mesh->targets[target].positions : (mien_deltas){.data = NULL};
        for (size_t i = 0; deltas.data && i < deltas.count; i++) {
            uint32_t v = (uint32_t)first + delta_vertex(deltas, i);
            own->vertices[v].delta = (const float *)deltas.data + 3 * i;
            own->moved[own->moved_count++] = v;
        }
        first += mesh->positions.count;
    }
}

/* Closed lips and eyelids meet face to face, and are meant to part. */
static bool face_each_other(const vertex *a, const vertex *b) {
    double dot = 0;
    for (size_t c = 0; c < 3; c++) {
        dot += (double)a->facing[c] * b->facing[c];
    }
    return dot < -0.3 * distance(a->facing, NULL) * distance(b->facing, NULL);
}

/* Compares a vertex with the copy after it and with the first. One copy left behind is the mark of
 * a fault; copies that each go their own way are usually a cut that is meant to open. */
static void check_copies(const surface *own, const vertex *v, worst *tears, worst *cuts) {
    const vertex *others[] = {&own->vertices[v->next_copy], &own->vertices[v->place]};
    double visible = visible_gap * own->all->group_sizes[own->group];
    for (size_t i = 0; i < 2 && others[0] != v; i++) {
        double gap = distance(v->delta, others[i]->delta);
        if (gap > visible && !face_each_other(v, others[i])) {
            bool left =
                fmin(distance(v->delta, NULL), distance(others[i]->delta, NULL)) < 1e-3 * gap;
            note(left ? tears : cuts, gap, v);
            return;
        }
    }
}

/* How far a vertex moves from every one of its neighbours, if that dwarfs the edges to them. */
static double spike_at(const surface *own, const vertex *v) {
    const vertex *place = &own->vertices[v->place];
    double least = INFINITY;
    double longest = 0;
    for (size_t i = 0; i < place->neighbour_count && least > spike_edges * longest; i++) {
        const vertex *other = &own->vertices[own->neighbours[place->first_neighbour + i]];
        least = other->place == v->place ? least : fmin(least, distance(v->delta, other->delta));
        longest = fmax(longest, distance(v->position, other->position));
    }
    return longest > 0 && least > spike_edges * longest ? least : 0;
}

static bool check_target(surface *own, size_t target) {
    double size = own->all->group_sizes[own->group];
    worst tears = {0};
    worst cuts = {0};
    worst strays = {0};
    apply_target(own, target);
    for (size_t i = 0; size > 0 && i < own->moved_count; i++) {
        const vertex *v = &own->vertices[own->moved[i]];
        double move = distance(v->delta, NULL);
        check_copies(own, v, &tears, &cuts);
        if (move > absurd_move * size ||
            (move > visible_spike * size && spike_at(own, v) > visible_spike * size)) {
            note(&strays, move, v);
        }
    }
    /* If most of the mesh goes that far, it is being sent away on purpose. */
    strays.at = 2 * strays.count <= own->count ? strays.at : NULL;
    label name = target_label(own->all, own->group, target);
    return report(own, tears.at ? FINDING_TEAR : FINDING_CUT, name, tears.at ? tears : cuts) &&
           report(own, FINDING_STRAY_DELTA, name, strays);
}

static bool check_vertices(surface *own) {
    sorted_vertex *sorted = allocate_zeroed(own->count, sizeof *sorted, own->all->error);
    size_t targets = own->all->desc->groups[own->group].target_count;
    bool ok = sorted && check_base(own, sorted);
    if (ok && targets > 0) {
        find_places(own, sorted);
        ok = find_neighbours(own);
    }
    for (size_t t = 0; ok && t < targets; t++) {
        ok = check_target(own, t);
    }
    free(sorted);
    return ok;
}

bool check_surfaces(inspection *all) {
    size_t *firsts = allocate_zeroed(all->desc->mesh_count, sizeof *firsts, all->error);
    bool ok = firsts;
    for (size_t g = 0; ok && g < all->desc->group_count; g++) {
        surface own = {.all = all, .group = g, .firsts = firsts};
        ok = list_vertices(&own) && (own.count == 0 || check_vertices(&own));
        for (size_t p = 0; p < all->desc->groups[g].primitive_count; p++) {
            firsts[all->desc->groups[g].primitives[p].mesh] = 0;
        }
        free(own.vertices);
        free(own.moved);
        free(own.neighbours);
    }
    free(firsts);
    return ok;
}
