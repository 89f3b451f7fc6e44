/* The host's hooks, with the defaults filled in. */
#ifndef MIEN_SRC_BASE_HOST_H
#define MIEN_SRC_BASE_HOST_H

#include "mien/base.h"

/* `host` may be NULL. */
MIEN_API mien_host mien_host_resolve(const mien_host *host);

/* Fails, naming `what` ("vertices") and both numbers, if `count` is over `limit`. */
MIEN_API bool mien_check_limit(size_t count, size_t limit, const char *what, mien_error *error);

/* Fails if `what` ("the clip") would take more than 1/32 of the memory limit and 64 bytes for each
 * byte of its input. Sharing and compression would otherwise let a small file ask for gigabytes. */
MIEN_API bool mien_check_expansion(size_t size, size_t input_size, const mien_limits *limits,
                                   const char *what, mien_error *error);

#endif
