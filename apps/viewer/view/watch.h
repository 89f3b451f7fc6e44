/* Noticing that files have changed on disk. */
#ifndef MIEN_APPS_VIEWER_VIEW_WATCH_H
#define MIEN_APPS_VIEWER_VIEW_WATCH_H

#include "mien/base.h"

/* The state of some files, as a sum of their file_stamp. */
typedef struct watch {
    uint64_t loaded, seen;
} watch;

/* It differs after any write, replacement or removal. 0 for NULL or a file that is not there. */
uint64_t file_stamp(const char *path);

/* True once for each change, when two calls in a row have seen the same new state, so that a file
 * is seldom read while it is being written. */
bool watch_changed(watch *files, uint64_t stamp);

#endif
