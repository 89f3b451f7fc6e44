#include "base/hash.h"

#include <string.h>

enum { HASH_LANES = 8, HASH_STRIPE = 8 * HASH_LANES };

/* Each step can be undone, so two different words never lead to one state. */
static uint64_t hash_mix(uint64_t state, uint64_t word) {
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    state = (state ^ word) * odd;
    return (state ^ (state >> 32)) * odd;
}

uint64_t mien_hash(const void *data, size_t size) {
    const unsigned char *bytes = data;
    uint64_t state = size;
    if (size >= HASH_STRIPE) {
        /* Separate lanes, so that the multiplications overlap. */
        uint64_t lanes[HASH_LANES] = {1, 2, 3, 4, 5, 6, 7, 8};
        for (; size >= HASH_STRIPE; size -= HASH_STRIPE) {
            for (size_t lane = 0; lane < HASH_LANES; lane++, bytes += 8) {
                uint64_t word;
                memcpy(&word, bytes, 8);
                lanes[lane] = hash_mix(lanes[lane], word);
            }
        }
        for (size_t lane = 0; lane < HASH_LANES; lane++) {
            state = hash_mix(state, lanes[lane]);
        }
    }
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, size - at < 8 ? size - at : 8);
        state = hash_mix(state, word);
    }
    return state;
}
