#include "io/json.h"

#include "base/error.h"

json_t *mien_json_parse(mien_bytes text, size_t flags, const mien_limits *limits,
                        mien_error *error) {
    (void)limits;
    text = mien_skip_byte_order_mark(text);
    json_error_t failure;
    json_t *root = json_loadb((const char *)text.data, text.size, flags, &failure);
    if (!root) {
        mien_error_set(error, MIEN_ERROR_DATA, "line %d, column %d: not valid JSON: %s",
                       failure.line, failure.column, failure.text);
    }
    return root;
}
