/* For tests and fuzzers, which must get past a .mien file's checksum. */
#ifndef MIEN_SRC_MODEL_SEAL_H
#define MIEN_SRC_MODEL_SEAL_H

#include "mien/base.h"

/* Sets the size and checksum in the header. Bytes too few for a header are left alone. */
MIEN_API void mien_seal_file(void *bytes, size_t size);

#endif
