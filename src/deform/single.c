#include "deform/single.h"

#include "base/checked.h"
#include "deform/job.h"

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

bool mien_plan_is_plain(const mien_plan *plan) {
    bool plain = !plan->joints && !plan->transform &&
                 plan->sinks[MIEN_POSITIONS].stride == 3 * sizeof(float);
    for (size_t attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
        plain &= (plan->sinks[attribute].data != NULL) == (attribute == MIEN_POSITIONS);
    }
    return plain;
}

static const float *sum_span(single_pass *pass, size_t field, size_t block, size_t count) {
    mien_slots *slots = &pass->slots[field];
    float *sums = pass->sums[field];
    if (!pass->crowded[field]) {
        if (slots->count == 0) {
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

static void run_spans(single_pass *pass, size_t block, size_t end) {
    for (; block < end; block += SPAN_BLOCKS) {
        size_t count = mien_size_min(SPAN_BLOCKS, end - block);
        mien_sums sums;
        for (size_t field = 0; field < MIEN_FIELD_COUNT; field++) {
            sums.fields[field] = sum_span(pass, field, block, count);
        }
        pass->kernel->finish(pass->plan, block, count, &sums);
    }
}

static void run_tile(single_pass *pass, size_t block, size_t end) {
    const mien_plan *plan = pass->plan;
    for (size_t field = 0; field < MIEN_FIELD_COUNT; field++) {
        mien_slots *slots = &pass->slots[field];
        slots->count = 0;
        slots->next_target = 0;
        if (mien_plan_morphs(plan, field)) {
            pass->kernel->gather(slots, plan->mesh, field, &pass->active, 0, block);
        }
        pass->crowded[field] = slots->next_target > 0;
    }
    size_t first_whole = mien_size_max(block, mien_count_groups(plan->first, MIEN_BLOCK));
    size_t end_whole = mien_size_min(end, plan->end / MIEN_BLOCK);
    mien_slots *slots = &pass->slots[MIEN_POSITIONS];
    if (first_whole < end_whole && mien_plan_morphs(plan, MIEN_POSITIONS) &&
        !pass->crowded[MIEN_POSITIONS] && mien_plan_is_plain(plan)) {
        run_spans(pass, block, first_whole);
        pass->kernel->morph_positions(slots, first_whole, end_whole - first_whole,
                                      plan->mesh->base[MIEN_POSITIONS] +
                                          first_whole * MIEN_ROW_VALUES,
                                      mien_sink_at(plan, MIEN_POSITIONS, first_whole * MIEN_BLOCK));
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
