/* What the fuzz targets share. A target takes any bytes, and aborts if a promise is broken. */
#ifndef MIEN_TESTS_FUZZ_FUZZ_H
#define MIEN_TESTS_FUZZ_FUZZ_H

#include "io/file.h"
#include "mien/io.h"
#include "support/allocator.h"

typedef struct fuzz_run {
    test_host host;
    mien_error error;
    bool ran_out;  /* a call has reported that memory ran out */
    uint64_t seed; /* from the input, so that a run can be repeated */
} fuzz_run;

typedef struct fuzz_target {
    const char *name;
    bool (*load)(fuzz_run *run, mien_bytes input); /* whether the input was accepted */
    bool is_json;
} fuzz_target;

/* Aborts on an unknown name. */
const fuzz_target *fuzz_find_target(const char *name);

/* Runs a target under low limits, and some inputs once more with an allocation that fails. The
 * input and `variant` choose the options, weights and edit. */
bool fuzz_one(const fuzz_target *target, mien_bytes input, uint64_t variant);

/* Returns `succeeded`, having checked that a failure left a status and a clean message. */
bool fuzz_outcome(fuzz_run *run, bool succeeded);

/* The same for a call that only a limit or a lack of memory may stop. */
bool fuzz_expect(fuzz_run *run, bool succeeded, const char *what);

void fuzz_assert(bool condition, const char *promise);

/* Plays a model, with `clip` if it is not NULL, and deforms it in every way. */
void fuzz_use_model(fuzz_run *run, const mien_model *model, const mien_clip *clip);

/* Packs and uses a source, edits it, writes it as GLB and reads that back. */
void fuzz_use_source(fuzz_run *run, mien_source *source);

/* Changes a value or the shape of a JSON text, or of a GLB file's JSON or binary chunk. Returns the
 * new size, or 0 if the bytes are neither. */
size_t fuzz_mutate_json(uint8_t *data, size_t size, size_t room, uint64_t seed,
                        size_t (*mutate_bytes)(uint8_t *data, size_t size, size_t room));

#endif
