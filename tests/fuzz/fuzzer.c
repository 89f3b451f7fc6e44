/* libFuzzer's entry points. The variable MIEN_FUZZ_TARGET names the target. */
#include "fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const fuzz_target *chosen_target(void) {
    static const fuzz_target *target;
    target = target ? target : fuzz_find_target(getenv("MIEN_FUZZ_TARGET"));
    return target;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_one(chosen_target(), (mien_bytes){data, size}, 0);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    size_t mutated = chosen_target()->is_json && seed % 16 != 0
                         ? fuzz_mutate_json(data, size, room, seed, LLVMFuzzerMutate)
                         : 0;
    return mutated ? mutated : LLVMFuzzerMutate(data, size, room);
}
