/* Seeded numbers that are the same on every platform. */
#ifndef MIEN_TESTS_SUPPORT_RANDOM_H
#define MIEN_TESTS_SUPPORT_RANDOM_H

#include <stddef.h>
#include <stdint.h>

static inline uint32_t random_bits(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    uint64_t mixed = (*seed ^ (*seed >> 29)) * 0xBF58476D1CE4E5B9U;
    return (uint32_t)(mixed >> 32);
}

static inline size_t random_below(uint64_t *seed, size_t limit) {
    return (size_t)(((uint64_t)random_bits(seed) * limit) >> 32);
}

static inline float random_between(uint64_t *seed, float low, float high) {
    return low + (high - low) * (float)(random_bits(seed) >> 8) * 0x1p-24F;
}

#endif
