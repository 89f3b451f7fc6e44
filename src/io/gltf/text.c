/* Parsing a file's JSON, with the slips that exporters make in printing it. */
#include "base/text.h"
#include "base/checked.h"
#include "io/gltf/document.h"
#include "io/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* No mend more than doubles what it replaces. */
enum { GROWTH = 2, ESCAPE = 6, LONGEST_INTEGER = 18 };

typedef struct mending {
    const char *at, *end;
    char *out;
    bool numbers, strings; /* what was changed */
} mending;

static void replace(mending *m, size_t skipped, const char *text, size_t length) {
    memcpy(m->out, text, length);
    m->out += length;
    m->at += skipped;
}

static void pass(mending *m, size_t length) {
    length = mien_size_min(length, (size_t)(m->end - m->at));
    replace(m, length, m->at, length);
}

/* The UTF-16 unit of the \u escape that is `offset` bytes on, or -1. */
static long escaped_unit(const mending *m, ptrdiff_t offset) {
    char digits[5] = "";
    if (m->end - m->at < offset + ESCAPE || memcmp(m->at + offset, "\\u", 2) != 0) {
        return -1;
    }
    memcpy(digits, m->at + offset + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

static void mend_character(mending *m) {
    unsigned char byte = (unsigned char)*m->at;
    long unit = escaped_unit(m, 0);
    if ((unit & ~0x3FF) == 0xD800 && (escaped_unit(m, ESCAPE) & ~0x3FF) == 0xDC00) {
        pass(m, 2 * (size_t)ESCAPE);
    } else if (unit == 0 || (unit & ~0x7FF) == 0xD800) {
        replace(m, ESCAPE, "\\ufffd", ESCAPE);
        m->strings = true;
    } else if (byte < ' ') {
        replace(m, 1, " ", 1);
        m->strings = true;
    } else if (mien_utf8_length(m->at) == 0) {
        /* As Latin-1, so that names in any old encoding stay apart. */
        replace(m, 1, (const char[]){(char)(0xC0 | byte >> 6), (char)(byte & 0xBF)}, 2);
        m->strings = true;
    } else {
        pass(m, byte == '\\' ? 2 : mien_utf8_length(m->at));
    }
}

/* A number, a literal or a mark of punctuation. */
static void mend_word(mending *m) {
    size_t length = mien_size_min(strcspn(m->at, " \t\r\n,:[]{}\""), (size_t)(m->end - m->at));
    const char *digits = m->at + (*m->at == '-');
    double value = 0;
    bool number = mien_read_number(m->at, m->at + length, &value) == m->at + length;
    if (length >= 3 && (mien_starts_with(digits, "nan") || mien_starts_with(digits, "inf") ||
                        mien_starts_with(digits, "1.#") || (number && fabs(value) > 1e308))) {
        replace(m, length, "null", 4);
        m->numbers = true;
    } else if (length > LONGEST_INTEGER &&
               digits + strspn(digits, "0123456789") == m->at + length) {
        /* JSON allows integers past 64 bits, but jansson does not. */
        pass(m, length);
        replace(m, 0, ".0", 2);
    } else {
        pass(m, mien_size_max(length, 1));
    }
}

static void mend(mending *m) {
    for (bool quoted = false; m->at < m->end;) {
        if (*m->at == '"') {
            quoted = !quoted;
            pass(m, 1);
        } else if (quoted) {
            mend_character(m);
        } else {
            mend_word(m);
        }
    }
}

json_t *mien_gltf_parse(mien_gltf_document *document, mien_bytes text) {
    const mien_limits *limits = &document->arena->host.limits;
    json_t *root = mien_json_parse(text, JSON_ALLOW_NUL, limits, NULL);
    if (root) {
        return root;
    }
    char *copy = mien_arena_reserve(document->arena, text.size, GROWTH, document->error);
    if (!copy) {
        return NULL;
    }
    mending m = {.at = (const char *)text.data, .end = (const char *)text.data + text.size};
    m.out = copy;
    mend(&m);
    root = mien_json_parse((mien_bytes){(unsigned char *)copy, (size_t)(m.out - copy)},
                           JSON_ALLOW_NUL, limits, document->error);
    mien_arena_release(document->arena, copy, text.size * GROWTH);
    if (root && m.numbers) {
        mien_gltf_warn(document, "numbers in its JSON that are not finite are read as null");
    }
    if (root && m.strings) {
        mien_gltf_warn(document, "characters that its JSON cannot hold are replaced, and bytes "
                                 "that are not UTF-8 are read as Latin-1");
    }
    return root;
}
