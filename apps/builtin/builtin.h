/* Models that need no file, as code makes them: "head" and "cube". */
#ifndef MIEN_APPS_BUILTIN_BUILTIN_H
#define MIEN_APPS_BUILTIN_BUILTIN_H

#include "mien/io.h"

/* What stands before such a name where a path is expected. */
#define BUILTIN_PREFIX "builtin:"

/* Takes the name without its prefix. An unknown one is an error that lists the known ones. */
mien_source *builtin_source(const char *name, const mien_host *host, mien_error *error);

#endif
