/* A circular list whose links are the first members of its items. */
#ifndef MIEN_SRC_GPU_VULKAN_LIST_H
#define MIEN_SRC_GPU_VULKAN_LIST_H

#include <stddef.h>

typedef struct vulkan_link {
    struct vulkan_link *next, *previous; /* NULL in an item that is in no list */
} vulkan_link;

static inline void vulkan_list_init(vulkan_link *list) {
    list->next = list->previous = list;
}

/* The item after `link`, or NULL at the end. */
static inline void *vulkan_list_next(const vulkan_link *list, const vulkan_link *link) {
    return link->next == list ? NULL : link->next;
}

static inline void *vulkan_list_first(const vulkan_link *list) {
    return vulkan_list_next(list, list);
}

static inline void vulkan_list_remove(vulkan_link *link) {
    if (link->next) {
        link->next->previous = link->previous;
        link->previous->next = link->next;
        *link = (vulkan_link){NULL, NULL};
    }
}

/* Takes the item from whatever list it was in. */
static inline void vulkan_list_append(vulkan_link *list, vulkan_link *link) {
    vulkan_list_remove(link);
    *link = (vulkan_link){list, list->previous};
    list->previous->next = link;
    list->previous = link;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in them */
#define VULKAN_EACH(type, item, list)                                                              \
    for (type * (item) = vulkan_list_first(list); (item);                                          \
         (item) = vulkan_list_next(list, &(item)->link))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
