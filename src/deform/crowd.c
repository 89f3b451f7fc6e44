#include "deform/crowd.h"

#include "base/checked.h"
#include "deform/job.h"
#include "deform/single.h"

/* Positions, normals and tangents. Jobs that morph another field run alone. */
enum { CROWD_FIELDS = MIEN_TANGENTS + 1 };

/* Fewer instances than this gain less from sharing than it costs. */
enum { SMALLEST_CROWD = 4 };

/* More output than this would only push everything else out of the cache. */
#define STREAMING_BYTES ((size_t)16 << 20)

typedef struct crowd_group {
    const mien_job *jobs;
    size_t count;
    const mien_kernel_calls *kernel;
    mien_plan plans[MIEN_CROWD];
    mien_active active; /* in any of the jobs */
    bool plain, streaming;
} crowd_group;

static unsigned morphed_fields(const mien_plan *plan) {
    unsigned fields = 0;
    for (size_t field = 0; field < MIEN_FIELD_COUNT; field++) {
        fields |= (unsigned)mien_plan_morphs(plan, field) << field;
    }
    return fields;
}

/* Takes the first job, and those after it that can share its work. */
static void form_crowd_group(crowd_group *group, const mien_job *jobs, size_t job_count) {
    const mien_mesh *mesh = jobs[0].mesh;
    group->jobs = jobs;
    group->kernel = mien_kernel_calls_for(jobs[0].kernel);
    group->plans[0] = mien_plan_job(&jobs[0], 0, mesh->header->vertex_count);
    group->plain = mien_plan_is_plain(&group->plans[0]);
    unsigned fields = morphed_fields(&group->plans[0]);
    bool can_share =
        fields != 0 && fields < 1U << CROWD_FIELDS && mesh->index_words <= MIEN_CACHED_WORDS;
    size_t limit = can_share ? mien_size_min(job_count, MIEN_CROWD) : 1;
    for (group->count = 1; group->count < limit; group->count++) {
        const mien_job *job = &jobs[group->count];
        mien_plan *plan = &group->plans[group->count];
        if (job->mesh != mesh || job->kernel != jobs[0].kernel) {
            break;
        }
        *plan = mien_plan_job(job, 0, mesh->header->vertex_count);
        if (morphed_fields(plan) != fields) {
            break;
        }
        group->plain &= mien_plan_is_plain(plan);
    }
}

/* Returns whether the jobs have enough in common: a shared row costs each of them about half of
 * what a row of its own does, whether it needs it or not. */
static bool unite_active_targets(crowd_group *group) {
    const mien_mesh *mesh = group->jobs[0].mesh;
    group->active.weights = NULL;
    group->active.count = mesh->header->target_count;
    size_t own = 0;
    size_t shared = 0;
    for (size_t word = 0; word < mesh->index_words; word++) {
        uint64_t united = 0;
        for (const mien_job *job = group->jobs; job < group->jobs + group->count; job++) {
            uint64_t bits = mien_nonzero_weights(job->weights, mien_used_weights(job), word);
            own += mien_count_bits(bits);
            united |= bits;
        }
        group->active.words[word] = united;
        shared += mien_count_bits(united) * group->count;
    }
    return 2 * own > shared;
}

/* False if the tile has more active targets than slots. */
static bool gather_crowd_field(const crowd_group *group, size_t field, size_t block,
                               mien_crowd_field *shared) {
    mien_slots *slots = &shared->slots;
    shared->attribute = mien_field_attribute(field);
    group->kernel->gather(slots, group->jobs[0].mesh, field, &group->active, 0, block);
    for (size_t slot = 0; slot < slots->count; slot++) {
        size_t target = slots->targets[slot];
        for (size_t k = 0; k < MIEN_CROWD; k++) {
            bool has_weight = k < group->count && target < group->jobs[k].weight_count;
            shared->scales[slot][k] =
                has_weight ? mien_row_scale(group->jobs[k].weights[target], slots->scales[slot])
                           : 0;
        }
    }
    return slots->next_target == 0;
}

/* The `morphed` fields divide the sums among them, so fewer fields make longer spans. */
static MIEN_NEVER_INLINE void finish_crowd_blocks(const crowd_group *group,
                                                  mien_crowd_field *fields, size_t morphed,
                                                  size_t block, size_t end) {
    enum { SUMMED_BLOCKS = 6 };
    MIEN_CACHE_ALIGNED float sums[SUMMED_BLOCKS * MIEN_CROWD * MIEN_ROW_VALUES];
    for (size_t count; block < end; block += count) {
        count = mien_size_min(SUMMED_BLOCKS / mien_size_max(morphed, 1), end - block);
        mien_sums own = {{NULL}};
        float *next = sums;
        for (size_t field = 0; field < CROWD_FIELDS; field++) {
            if (fields[field].slots.count > 0) {
                group->kernel->morph_crowd(&fields[field], group->plans, group->count, block, count,
                                           next);
                own.fields[field] = next;
                next += count * MIEN_CROWD * MIEN_ROW_VALUES;
            }
        }
        for (size_t k = 0; k < group->count; k++) {
            group->kernel->finish(&group->plans[k], block, count, &own);
            for (size_t field = 0; field < CROWD_FIELDS; field++) {
                own.fields[field] =
                    own.fields[field] ? own.fields[field] + count * MIEN_ROW_VALUES : NULL;
            }
        }
    }
}

/* False, with nothing written, if the jobs must do this tile alone. Not inlined, so that its stack
 * is free by then. */
static MIEN_NEVER_INLINE bool share_crowd_tile(const crowd_group *group, size_t block, size_t end) {
    mien_crowd_field fields[CROWD_FIELDS];
    const mien_plan *plan = &group->plans[0];
    size_t morphed = 0;
    for (size_t field = 0; field < CROWD_FIELDS; field++) {
        fields[field].slots.count = 0;
        if (mien_plan_morphs(plan, field) &&
            !gather_crowd_field(group, field, block, &fields[field])) {
            return false;
        }
        morphed += fields[field].slots.count > 0;
    }
    if (group->plain) {
        size_t whole = mien_size_min(end, plan->end / MIEN_BLOCK) - block;
        mien_crowd_positions outputs = {.streaming = group->streaming};
        for (size_t k = 0; k < group->count; k++) {
            outputs.positions[k] =
                mien_sink_at(&group->plans[k], MIEN_POSITIONS, block * MIEN_BLOCK);
        }
        group->kernel->morph_crowd_positions(
            &fields[MIEN_POSITIONS], group->count, block, whole,
            plan->mesh->base[MIEN_POSITIONS] + block * MIEN_ROW_VALUES, &outputs);
        block += whole;
    } else if (morphed == 0) {
        return false;
    }
    finish_crowd_blocks(group, fields, morphed, block, end);
    return true;
}

static void run_crowd_alone(const crowd_group *group, size_t first_block, size_t end_block) {
    for (size_t k = 0; k < group->count; k++) {
        mien_plan plan = group->plans[k];
        plan.first = first_block * MIEN_BLOCK;
        plan.end = mien_size_min(plan.end, end_block * MIEN_BLOCK);
        mien_run_plan(&group->jobs[k], &plan);
    }
}

void mien_run_batch(const mien_job *jobs, size_t job_count) {
    size_t output_bytes = 0;
    for (size_t i = 0; i < job_count; i++) {
        output_bytes = mien_size_add(
            output_bytes, mien_size_mul(jobs[i].mesh->header->vertex_count, 3 * sizeof(float)));
    }
    crowd_group group;
    group.streaming = output_bytes > STREAMING_BYTES;
    for (size_t done = 0; done < job_count; done += group.count) {
        form_crowd_group(&group, jobs + done, job_count - done);
        size_t blocks = jobs[done].mesh->block_count;
        if (group.count < SMALLEST_CROWD || !unite_active_targets(&group)) {
            run_crowd_alone(&group, 0, blocks);
            continue;
        }
        for (size_t block = 0; block < blocks; block += MIEN_TILE) {
            size_t end = mien_size_min(blocks, block + MIEN_TILE);
            if (!share_crowd_tile(&group, block, end)) {
                run_crowd_alone(&group, block, end);
            }
        }
    }
}
