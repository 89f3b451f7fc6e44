#include "base/sort.h"

#include <string.h>

static void swap_sorted_items(unsigned char *a, unsigned char *b, size_t size) {
    unsigned char kept[32];
    memcpy(kept, a, size);
    memcpy(a, b, size);
    memcpy(b, kept, size);
}

static void sift_heap(unsigned char *items, size_t at, size_t count, size_t size,
                      bool (*less)(const void *, const void *)) {
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && less(items + child * size, items + (child + 1) * size)) {
            child++;
        }
        if (!less(items + at * size, items + child * size)) {
            return;
        }
        swap_sorted_items(items + at * size, items + child * size, size);
    }
}

void mien_sort(void *items, size_t count, size_t size, bool (*less)(const void *, const void *)) {
    unsigned char *bytes = items;
    for (size_t at = count / 2; at-- > 0;) {
        sift_heap(bytes, at, count, size, less);
    }
    while (count-- > 1) {
        swap_sorted_items(bytes, bytes + count * size, size);
        sift_heap(bytes, 0, count, size, less);
    }
}
