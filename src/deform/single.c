#include "deform/single.h"

#include "base/checked.h"
#include "deform/job.h"

#include <string.h>

/* Blocks whose sums wait for each other, so that a vertex's attributes are written together. */
enum { SPAN_BLOCKS = 16 };

typedef struct single_pass {
    mien_slots slots[MIEN_FIELD_COUNT];
    MIEN_CACHE_ALIGNED float sums[MIEN_FIELD_COUNT][SPAN_BLOCKS * MIEN_ROW_VALUES];
    mien_active active;
    const mien_kernel_calls *kernel;
    const mien_plan *plan;
    bool crowded[MIEN_FIELD_COUNT]; /* the tile has more active targets than slots */
} single_pass;

/* The plan has no matrix, and writes the attributes up to `last`, tightly packed, and no other. */
static bool is_plain_up_to(const mien_plan *plan, mien_attribute last) {
    bool plain = !plan->joints && !plan->transform;
    for (mien_attribute attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
        mien_sink sink = plan->sinks[attribute];
        plain &= attribute <= last ? sink.data && sink.stride == 3 * sizeof(float) : !sink.data;
    }
    return plain;
}

bool mien_plan_is_plain(const mien_plan *plan) {
    return is_plain_up_to(plan, MIEN_POSITIONS);
}

/* Whether the tile's sums can go from registers straight to the outputs. */
static bool writes_straight(const single_pass *pass) {
    const mien_plan *plan = pass->plan;
    mien_attribute last = plan->sinks[MIEN_NORMALS].data ? MIEN_NORMALS : MIEN_POSITIONS;
    bool straight = !plan->turned && is_plain_up_to(plan, last);
    for (size_t field = 0; field <= (size_t)last; field++) {
        straight &= mien_plan_morphs(plan, field) && !pass->crowded[field];
    }
    return straight;
}

static const float *sum_span(single_pass *pass, size_t field, size_t block, size_t count) {
    mien_slots *slots = &pass->slots[field];
    float *sums = pass->sums[field];
    if (!pass->crowded[field]) {
        if (!(slots->blocks >> block % MIEN_TILE & mien_low_bits(count))) {
            return NULL;
        }
        pass->kernel->morph(slots, block, count, sums, false);
        return sums;
    }
    size_t first_target = 0;
    do {
        pass->kernel->gather(slots, pass->plan->mesh, field, &pass->active, first_target, block);
        pass->kernel->morph(slots, block, count, sums, first_target > 0);
        first_target = slots->next_target;
    } while (first_target > 0);
    return sums;
}

static void turn_plane(float *restrict sums, const float *restrict turned,
                       const float *restrict base, const int32_t *restrict lanes) {
    for (size_t lane = 0; lane < MIEN_BLOCK; lane++) {
        /* By bits, as compilers make a branch of a choice between floats. */
        float delta = turned[lane] - base[lane];
        int32_t bits[2];
        memcpy(&bits[0], &sums[lane], sizeof(float));
        memcpy(&bits[1], &delta, sizeof(float));
        bits[0] = (bits[0] & ~lanes[lane]) | (bits[1] & lanes[lane]);
        memcpy(&sums[lane], &bits[0], sizeof(float));
    }
}

/* The sums that lead from the base to the plan's turned directions, where it has them. */
static const float *turn_span(single_pass *pass, mien_attribute attribute, size_t block,
                              size_t count) {
    float *sums = pass->sums[attribute];
    if (!sum_span(pass, attribute, block, count)) {
        memset(sums, 0, count * MIEN_ROW_VALUES * sizeof *sums);
    }
    size_t base_step = mien_attribute_width(attribute) * MIEN_BLOCK;
    for (size_t b = block; b < block + count; b++, sums += MIEN_ROW_VALUES) {
        const mien_turned_block *turned = &pass->plan->turned[b];
        const mien_planes *to = attribute == MIEN_NORMALS ? &turned->normals : &turned->tangents;
        const float *const planes[] = {to->x, to->y, to->z};
        const float *base = pass->plan->mesh->base[attribute] + b * base_step;
        for (size_t axis = 0; axis < 3; axis++) {
            turn_plane(sums + axis * MIEN_BLOCK, planes[axis], base + axis * MIEN_BLOCK,
                       turned->lanes);
        }
    }
    return pass->sums[attribute];
}

static void run_spans(single_pass *pass, size_t block, size_t end) {
    for (; block < end; block += SPAN_BLOCKS) {
        size_t count = mien_size_min(SPAN_BLOCKS, end - block);
        mien_sums sums;
        for (size_t field = 0; field < MIEN_FIELD_COUNT; field++) {
            bool turns = pass->plan->turned && (field == MIEN_NORMALS || field == MIEN_TANGENTS) &&
                         pass->plan->sinks[field].data;
            sums.fields[field] = turns ? turn_span(pass, (mien_attribute)field, block, count)
                                       : sum_span(pass, field, block, count);
        }
        pass->kernel->finish(pass->plan, block, count, &sums);
    }
}

static void run_tile(single_pass *pass, size_t block, size_t end) {
    const mien_plan *plan = pass->plan;
    for (size_t field = 0; field < MIEN_FIELD_COUNT; field++) {
        mien_slots *slots = &pass->slots[field];
        slots->blocks = 0;
        slots->next_target = 0;
        if (mien_plan_morphs(plan, field)) {
            pass->kernel->gather(slots, plan->mesh, field, &pass->active, 0, block);
        }
        pass->crowded[field] = slots->next_target > 0;
    }
    size_t first_whole = mien_size_max(block, mien_count_groups(plan->first, MIEN_BLOCK));
    size_t end_whole = mien_size_min(end, plan->end / MIEN_BLOCK);
    mien_slots *slots = &pass->slots[MIEN_POSITIONS];
    if (first_whole < end_whole && writes_straight(pass)) {
        run_spans(pass, block, first_whole);
        pass->kernel->morph_positions(slots, first_whole, end_whole - first_whole,
                                      plan->mesh->base[MIEN_POSITIONS] +
                                          first_whole * MIEN_ROW_VALUES,
                                      mien_sink_at(plan, MIEN_POSITIONS, first_whole * MIEN_BLOCK));
        if (plan->sinks[MIEN_NORMALS].data) {
            pass->kernel->morph_normals(&pass->slots[MIEN_NORMALS], plan, first_whole,
                                        end_whole - first_whole);
        }
        block = end_whole;
    }
    run_spans(pass, block, end);
}

MIEN_NEVER_INLINE void mien_run_plan(const mien_job *job, const mien_plan *plan) {
    if (plan->first == plan->end) {
        return;
    }
    single_pass pass;
    pass.kernel = mien_kernel_calls_for(job->kernel);
    pass.plan = plan;
    mien_find_active(job, &pass.active);
    size_t end = mien_count_groups(plan->end, MIEN_BLOCK);
    for (size_t block = plan->first / MIEN_BLOCK; block < end;) {
        size_t tile_end = mien_size_min(end, (block / MIEN_TILE + 1) * MIEN_TILE);
        run_tile(&pass, block, tile_end);
        block = tile_end;
    }
}
