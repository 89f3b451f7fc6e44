/* Size arithmetic that saturates at SIZE_MAX, which no limit or allocation then accepts. */
#ifndef MIEN_SRC_BASE_CHECKED_H
#define MIEN_SRC_BASE_CHECKED_H

#include <stddef.h>
#include <stdint.h>

static inline size_t mien_size_add(size_t a, size_t b) {
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

static inline size_t mien_size_mul(size_t a, size_t b) {
    return b != 0 && a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

/* `alignment` is a power of two. */
static inline size_t mien_size_align(size_t size, size_t alignment) {
    return size > SIZE_MAX - alignment ? SIZE_MAX : (size + alignment - 1) & ~(alignment - 1);
}

static inline size_t mien_size_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t mien_size_max(size_t a, size_t b) {
    return a > b ? a : b;
}

#endif
