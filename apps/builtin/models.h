/* The models behind builtin_source. */
#ifndef MIEN_APPS_BUILTIN_MODELS_H
#define MIEN_APPS_BUILTIN_MODELS_H

#include "mien/io.h"

mien_source *builtin_head(const mien_host *host, mien_error *error);
mien_source *builtin_cube(const mien_host *host, mien_error *error);

#endif
