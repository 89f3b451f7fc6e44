/* Help for a command, and for a word that the user misspelt. */
#ifndef MIEN_APPS_COMMON_HELP_H
#define MIEN_APPS_COMMON_HELP_H

#include "common/options.h"

/* Every command has it. */
extern const option help_option;

/* The command's options in turn, help_option last, and then NULL. */
const option *command_option(const command *which, size_t index);

void print_command_help(const command *which);

/* A line of a two-column list, with the right column wrapped. */
void print_help_entry(const char *left, const char *right, size_t left_columns);

/* Start from the misspelt word alone, and offer each that it might have been. */
typedef struct suggestion {
    const char *word;
    size_t length;
    const char *nearest; /* NULL if none is near */
    size_t distance;
} suggestion;

void offer_suggestion(suggestion *best, const char *candidate);

#endif
