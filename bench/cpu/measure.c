#include "measure.h"

#include "check.h"

#include <math.h>
#include <unistd.h>

enum { ROUNDS = 7, SAMPLES_IN_ROUND = 512, COLD_SAMPLES_IN_ROUND = 3 };

/* A slow method stops early, after this many microseconds of a round. */
#define ROUND_TIME 25e3

static double time_call(const workload *work, const method *how, size_t first_pose) {
    double start = microseconds_now();
    for (size_t i = 0; i < work->track_count; i++) {
        how->run(how, &work->tracks[i], first_pose, work->instances);
    }
    return microseconds_now() - start;
}

/* The golden ratio spreads any number of samples evenly over the poses, and neighbours are far
 * apart, so that the branch predictor cannot learn one. */
static size_t pose_of_sample(const workload *work, size_t sample) {
    size_t calls = work->pose_count / work->instances;
    return (size_t)(fmod((double)sample * 0.6180339887498949, 1) * (double)calls) * work->instances;
}

static size_t cache_flush_bytes(void) {
    long last_level = sysconf(_SC_LEVEL3_CACHE_SIZE);
    return last_level > 32 << 20 ? 4 * (size_t)last_level : (size_t)128 << 20;
}

void measure(bench_run *run, const char *name, const workload *work, const method *methods,
             size_t count, bool cold) {
    pool memory = {0};
    size_t rounds = run->quick ? 1 : ROUNDS;
    size_t most = run->quick ? 1 : cold ? COLD_SAMPLES_IN_ROUND : SAMPLES_IN_ROUND;
    size_t flush_bytes = cold ? cache_flush_bytes() : 0;
    const void *flush = pool_array(&memory, flush_bytes, 1);
    double *samples = pool_array(&memory, count * rounds * most, sizeof(double));
    size_t taken[METHOD_LIMIT] = {0};

    for (size_t m = 0; m < count; m++) {
        check_method(work, &methods[m]);
    }
    for (size_t turn = 0; turn < rounds * count; turn++) {
        size_t m = turn % count;
        for (size_t warm_up = 0;
             !cold && !run->quick && warm_up < 3 && warm_up * work->instances < 3; warm_up++) {
            time_call(work, &methods[m], pose_of_sample(work, warm_up));
        }
        double spent = 0;
        for (size_t i = 0; i < most && spent < ROUND_TIME; i++) {
            methods[m].code->read(flush, flush_bytes);
            double time = time_call(work, &methods[m], pose_of_sample(work, taken[m]));
            samples[m * rounds * most + taken[m]++] = time / (double)work->instances;
            spent += time;
        }
    }
    for (size_t m = 0; m < count; m++) {
        report_time(&run->results, name, methods[m].name,
                    median(samples + m * rounds * most, taken[m]));
    }
    pool_free(&memory);
}

void measure_player(bench_run *run, const char *name, const mien_model *model) {
    enum { BURSTS = 101, UPDATES = 100 };
    const mien_clip *clip = mien_model_clip(model, 0);
    if (!clip) {
        return;
    }
    mien_error error;
    mien_player *player = mien_player_create(model, 2, NULL, &error);
    mien_play base = {.clip = clip, .playback = MIEN_LOOP_FORWARD};
    mien_play added = {.clip = clip,
                       .layer = 1,
                       .playback = MIEN_LOOP_FORWARD,
                       .offset = mien_clip_duration(clip) / 2};
    succeed(player && mien_player_play(player, &base, &error) &&
                mien_player_play(player, &added, &error) &&
                mien_player_set_blending(player, 1, MIEN_ADD, 0.5F, &error),
            &error);
    double samples[BURSTS];
    for (size_t burst = 0; burst < BURSTS; burst++) {
        double start = microseconds_now();
        for (size_t i = 0; i < UPDATES; i++) {
            succeed(mien_player_update(player, 1.0F / 60, &error), &error);
        }
        samples[burst] = (microseconds_now() - start) / UPDATES;
    }
    report_time(&run->results, name, "mien", median(samples, BURSTS));
    mien_player_destroy(player);
}

void report_sizes(report *results, const char *prefix, const mien_model *model) {
    size_t positions = 0;
    size_t all = 0;
    size_t dense = 0;
    for (size_t i = 0; mien_model_mesh(model, i); i++) {
        mien_mesh_info info = mien_mesh_describe(mien_model_mesh(model, i));
        positions += info.position_delta_bytes;
        all += info.delta_bytes;
        dense += info.vertex_count * info.target_count * 3 * sizeof(float);
    }
    size_t whole;
    mien_model_bytes(model, &whole);
    report_figure(results, prefix, "dense_position_delta_bytes", (double)dense);
    report_figure(results, prefix, "position_delta_bytes", (double)positions);
    report_figure(results, prefix, "delta_bytes", (double)all);
    report_figure(results, prefix, "model_bytes", (double)whole);
}
