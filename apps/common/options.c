#include "common/options.h"

#include "common/help.h"
#include "common/report.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Returns where the number and any spaces after it end, or NULL. */
static const char *scan_number(const char *text, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && fabs(*number) <= FLT_MAX ? end + strspn(end, " ") : NULL;
}

static bool is_number(const char *text, double *number) {
    const char *end = scan_number(text, number);
    return end && !*end;
}

static bool is_count(const char *text) {
    char *end = NULL;
    errno = 0;
    unsigned long long count = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && errno == 0 && count > 0 &&
           count == (size_t)count;
}

/* SIZE_MAX if it is not a list of numbers, which the parser has ruled out for commands. */
size_t split_numbers(const char *text, float *numbers) {
    size_t count = 0;
    while (*text) {
        double number = 0;
        text = scan_number(text, &number);
        if (!text || (*text && *text != ',')) {
            return SIZE_MAX;
        }
        if (numbers) {
            numbers[count] = (float)number;
        }
        count++;
        text += *text == ',';
    }
    return count;
}

/* 0 if it is not a setting. A name may hold '=' too. */
size_t split_setting(const char *text, float *number) {
    const char *equals = strrchr(text, '=');
    double value = 0;
    if (!equals || !is_number(equals + 1, &value)) {
        return 0;
    }
    *number = (float)value;
    return (size_t)(equals - text);
}

static size_t find_choice(const char *choices, const char *text) {
    for (size_t index = 0; *choices; index++) {
        size_t length = strcspn(choices, "|");
        if (strlen(text) == length && strncasecmp(choices, text, length) == 0) {
            return index;
        }
        choices += length + (choices[length] == '|');
    }
    return SIZE_MAX;
}

/* What the option needs, or NULL if `text` is that. */
static const char *unmet_need(const option *entry, const char *text) {
    double number = 0;
    float weight = 0;
    switch (entry->kind) {
    case OPTION_FILE:
    case OPTION_FOLDER:
        return *text ? NULL : "a path";
    case OPTION_CHOICE:
        return find_choice(entry->value, text) != SIZE_MAX ? NULL : entry->value;
    case OPTION_NUMBER:
        return is_number(text, &number) ? NULL : "a finite number, such as 0.5";
    case OPTION_NON_NEGATIVE:
        return is_number(text, &number) && number >= 0 ? NULL : "a finite number from 0 up";
    case OPTION_POSITIVE:
        return is_number(text, &number) && number >= FLT_MIN ? NULL : "a finite number above 0";
    case OPTION_COUNT:
        return is_count(text) ? NULL : "a whole number from 1 up";
    case OPTION_NUMBERS:
        return split_numbers(text, NULL) != SIZE_MAX ? NULL : "finite numbers, as in 0.5,0,1";
    case OPTION_SETTING:
        return split_setting(text, &weight) ? NULL : "a name and a finite number: jawOpen=0.5";
    default:
        return NULL;
    }
}

static const argument *find_argument(const arguments *given, const char *name, size_t *cursor) {
    while (given && *cursor < given->option_count) {
        const argument *found = &given->options[(*cursor)++];
        if (strcmp(found->option->name, name) == 0) {
            return found;
        }
    }
    return NULL;
}

const char *argument_next(const arguments *given, const char *name, size_t *cursor) {
    const argument *found = find_argument(given, name, cursor);
    return found ? found->text : NULL;
}

const char *argument_text(const arguments *given, const char *name) {
    return argument_next(given, name, &(size_t){0});
}

bool argument_given(const arguments *given, const char *name) {
    return argument_text(given, name) != NULL;
}

double argument_number(const arguments *given, const char *name, double otherwise) {
    const char *text = argument_text(given, name);
    return text ? strtod(text, NULL) : otherwise;
}

size_t argument_count(const arguments *given, const char *name, size_t otherwise) {
    const char *text = argument_text(given, name);
    return text ? (size_t)strtoull(text, NULL, 10) : otherwise;
}

size_t argument_choice(const arguments *given, const char *name) {
    const argument *found = find_argument(given, name, &(size_t){0});
    return found ? find_choice(found->option->value, found->text) : 0;
}

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

/* `length` is that of the word up to any '='. */
static const option *find_option(const command *which, const char *word, size_t length) {
    const option *entry = NULL;
    for (size_t i = 0; (entry = command_option(which, i)) != NULL; i++) {
        bool in_full = word[1] == '-' && length == 2 + strlen(entry->name) &&
                       strncmp(word + 2, entry->name, length - 2) == 0;
        if (in_full || (length == 2 && word[1] == entry->letter)) {
            break;
        }
    }
    return entry;
}

static int report_unknown_option(const command *which, const char *word, size_t length) {
    size_t dashes = strspn(word, "-");
    suggestion best = {.word = word + dashes, .length = length - dashes};
    for (size_t i = 0; command_option(which, i); i++) {
        offer_suggestion(&best, command_option(which, i)->name);
    }
    if (best.nearest) {
        return report_usage(which, "unknown option %.*s; did you mean --%s?", (int)length, word,
                            best.nearest);
    }
    return report_usage(which, "unknown option %.*s", (int)length, word);
}

/* Takes the option at `*at`, and the word after it if that is its value. */
static int parse_option(arguments *given, int count, char **words, int *at) {
    const command *which = given->command;
    const char *word = words[*at];
    size_t length = strcspn(word, "=");
    const option *entry = find_option(which, word, length);
    if (!entry) {
        return report_unknown_option(which, word, length);
    }
    const char *text = word[length] ? word + length + 1 : NULL;
    if (entry->kind == OPTION_FLAG) {
        if (text) {
            return report_usage(which, "--%s takes no value", entry->name);
        }
        text = "";
    } else if (!text) {
        if (*at + 1 == count || strncmp(words[*at + 1], "--", 2) == 0) {
            return report_usage(which, "--%s needs a value: %s", entry->name, entry->value);
        }
        text = words[++*at];
    }
    const char *need = unmet_need(entry, text);
    if (need) {
        return report_usage(which, "--%s needs %s, not \"%s\"", entry->name, need, text);
    }
    if (!entry->repeats && entry->kind != OPTION_FLAG && argument_given(given, entry->name)) {
        return report_usage(which, "--%s is given twice", entry->name);
    }
    given->options[given->option_count++] = (argument){entry, text};
    return 0;
}

static int parse_words(arguments *given, int count, char **words) {
    const command *which = given->command;
    bool options_ended = false;
    for (int at = 0; at < count; at++) {
        if (options_ended || words[at][0] != '-' || !words[at][1]) {
            given->operands[given->operand_count++] = words[at];
        } else if (strcmp(words[at], "--") == 0) {
            options_ended = true;
        } else if (parse_option(given, count, words, &at) != 0) {
            return EXIT_BAD_USAGE;
        }
    }
    if (given->operand_count < which->min_operands) {
        return report_usage(which, "a model is needed: mien %s %s", which->name, which->usage);
    }
    if (given->operand_count > which->max_operands) {
        const char *extra = given->operands[which->max_operands];
        bool is_target = has_extension(given->operands[0], ".obj") &&
                         (has_extension(extra, ".obj") || has_extension(extra, ".target"));
        return report_usage(which, "unexpected argument \"%s\"%s", extra,
                            is_target ? "; first join a base and its targets with mien convert"
                                      : "");
    }
    return 0;
}

static bool asks_for_help(int count, char **words) {
    for (int at = 0; at < count && strcmp(words[at], "--") != 0; at++) {
        if (strcmp(words[at], "--help") == 0 || strcmp(words[at], "-h") == 0) {
            return true;
        }
    }
    return false;
}

int command_main(const command *which, int count, char **words) {
    if (asks_for_help(count, words)) {
        print_command_help(which);
        return 0;
    }
    mien_error error;
    arguments given = {.command = which};
    given.operands = allocate_zeroed((size_t)count + 1, sizeof *given.operands, &error);
    given.options = allocate_zeroed((size_t)count, sizeof *given.options, &error);
    int status =
        given.operands && given.options ? parse_words(&given, count, words) : report_error(&error);
    if (status == 0) {
        status = which->run(&given);
    }
    free((void *)given.operands);
    free(given.options);
    return status;
}
