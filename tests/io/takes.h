/* Takes from text, and models that are nothing but names. */
#ifndef MIEN_TESTS_IO_TAKES_H
#define MIEN_TESTS_IO_TAKES_H

#include "mien/take.h"

mien_take *test_take(const char *text, mien_take_options options, mien_error *error);

/* `nodes` is as in "jawOpen,blink;jawOpen": commas part targets, and semicolons nodes. */
mien_model *test_named_model(const char *nodes, mien_rig rig);

#endif
