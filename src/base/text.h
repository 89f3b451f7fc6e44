/* Users' text, made safe to show. */
#ifndef MIEN_SRC_BASE_TEXT_H
#define MIEN_SRC_BASE_TEXT_H

#include "mien/base.h"

/* The bytes in the well-formed UTF-8 character that `text` starts with, or 0. */
MIEN_API size_t mien_utf8_length(const char *text);

#endif
