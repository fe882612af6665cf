/* JSON through json-c without a tree for every entry. A document is a json-c object whose members
 * are serializer hooks, and each hook streams its value into json-c's output buffer. */
#ifndef MHTSCAN_REPORTS_JSON_STREAM_H
#define MHTSCAN_REPORTS_JSON_STREAM_H

#include "scanner/base/buf.h"

struct json_stream;

struct json_member {
    const char *key;
    void (*write)(struct json_stream *json, const void *subject);
};

/* Adds an object with these members to `out`, which fails if memory runs out. */
void json_add_document(struct buf *out, const struct json_member *members, size_t count,
                       const void *subject);

/* An empty buffer in which to put a text together, until the next call. */
struct buf *json_draft(struct json_stream *json);

/* What goes before a value: its key in an object, or nothing in an array or for a hook's value. It
 * is padded so that it can be copied in whole blocks. */
enum { KEY_BLOCK = 16 };
#define PADDED(literal) span_of(literal "               ", sizeof(literal) - 1)
#define KEY(literal) PADDED("\"" literal "\":")
#define NO_KEY PADDED("")

void json_open_object(struct json_stream *json, span key);
void json_close_object(struct json_stream *json);
void json_open_array(struct json_stream *json, span key);
void json_close_array(struct json_stream *json);

/* Any bytes; those that are not UTF-8 become U+FFFD. An absent span is null. */
void json_text(struct json_stream *json, span key, span text);
/* Leaves the member out if the text is absent or empty. */
void json_optional_text(struct json_stream *json, span key, span text);
void json_string(struct json_stream *json, span key, const char *text);
void json_hex(struct json_stream *json, span key, span bytes);
void json_number(struct json_stream *json, span key, uint64_t number);
void json_flag(struct json_stream *json, span key, bool flag);

#endif
