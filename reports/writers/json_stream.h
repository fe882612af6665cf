/* JSON that is written as it is made, with no tree in between: a json-c object for each value costs
 * more than the scan of a small mail. json-c spells the texts that need more than a backslash. */
#ifndef MHTSCAN_REPORTS_JSON_STREAM_H
#define MHTSCAN_REPORTS_JSON_STREAM_H

#include "scanner/base/buf.h"

struct json_stream {
    struct buf *out;            /* it fails if memory runs out */
    struct json_object *string; /* reused for each text that needs escapes */
    struct buf draft, scratch;
    bool needs_comma;
};

/* A document is one object, which these open and close. */
struct json_stream json_open_document(struct buf *out);
void json_close_document(struct json_stream *json);

/* An empty buffer in which to put a text together, until the next call. */
struct buf *json_draft(struct json_stream *json);

/* What goes before a value: its key in an object, or nothing in an array. It is padded so that it
 * can be copied in whole blocks. */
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
static inline void json_optional_text(struct json_stream *json, span key, span text) {
    if (text.len)
        json_text(json, key, text);
}

static inline void json_string(struct json_stream *json, span key, const char *text) {
    json_text(json, key, span_cstr(text));
}

/* For our own words, which need no escapes. */
void json_word(struct json_stream *json, span key, const char *text);
void json_hex(struct json_stream *json, span key, span bytes);
void json_number(struct json_stream *json, span key, uint64_t number);
void json_flag(struct json_stream *json, span key, bool flag);

#endif
