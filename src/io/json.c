#include "io/json.h"

#include "base/checked.h"
#include "base/error.h"

#include <string.h>

/* About what jansson spends. The tree of a real glTF file takes up to 12 times its text. */
enum { CONTAINER_BYTES = 256, VALUE_BYTES = 64, TREE_RATIO = 16, FREE_SHARE = 32 };

typedef struct survey {
    size_t tree_bytes;
    size_t items;
} survey;

/* From an opening quote to its closing one, or to the end. */
static size_t skip_string(mien_bytes text, size_t at) {
    for (at++; at < text.size && text.data[at] != '"'; at++) {
        at += text.data[at] == '\\';
    }
    return at;
}

static survey survey_text(mien_bytes text, const char *key) {
    survey found = {text.size, 0};
    size_t depth = 0;
    bool counting = false;
    for (size_t at = 0; at < text.size; at++) {
        unsigned char c = text.data[at];
        if (c == '"') {
            size_t start = at + 1;
            at = skip_string(text, at);
            if (depth == 1) {
                counting = key && at < text.size && at - start == strlen(key) &&
                           memcmp(text.data + start, key, at - start) == 0;
            }
        } else if (c == '{' || c == '[') {
            found.tree_bytes = mien_size_add(found.tree_bytes, CONTAINER_BYTES);
            depth++;
            found.items += counting && depth == 3;
        } else if (c == '}' || c == ']') {
            depth--;
        } else if (c == ',' || c == ':') {
            found.tree_bytes = mien_size_add(found.tree_bytes, VALUE_BYTES);
        }
    }
    return found;
}

size_t mien_json_count_items(mien_bytes text, const char *key) {
    return survey_text(text, key).items;
}

json_t *mien_json_parse(mien_bytes text, size_t flags, const mien_limits *limits,
                        mien_error *error) {
    text = mien_skip_byte_order_mark(text);
    size_t allowed =
        mien_size_min(limits->memory, mien_size_add(limits->memory / FREE_SHARE,
                                                    mien_size_mul(text.size, TREE_RATIO)));
    if (survey_text(text, NULL).tree_bytes > allowed) {
        mien_error_set(error, MIEN_ERROR_LIMIT,
                       "its JSON needs more memory than the limit of %zu bytes", allowed);
        return NULL;
    }
    json_error_t failure;
    json_t *root = json_loadb((const char *)text.data, text.size, flags, &failure);
    if (!root && json_error_code(&failure) == json_error_numeric_overflow) {
        mien_error_set(error, MIEN_ERROR_DATA,
                       "line %d, column %d: a number does not fit in 64 bits (%s); if it is an ID, "
                       "put it in quotes",
                       failure.line, failure.column, failure.text);
    } else if (!root) {
        mien_error_set(error, MIEN_ERROR_DATA, "line %d, column %d: not valid JSON: %s",
                       failure.line, failure.column, failure.text);
    }
    return root;
}
