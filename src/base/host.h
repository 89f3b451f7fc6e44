/* The host's hooks, with the defaults filled in. */
#ifndef MIEN_SRC_BASE_HOST_H
#define MIEN_SRC_BASE_HOST_H

#include "mien/base.h"

/* `host` may be NULL. */
MIEN_API mien_host mien_host_resolve(const mien_host *host);

/* Fails, naming `what` ("vertices") and both numbers, if `count` is over `limit`. */
MIEN_API bool mien_check_limit(size_t count, size_t limit, const char *what, mien_error *error);

#endif
