/* JSON that is written as it is made, with no tree in between: a json-c object for each value costs
 * more than the scan of a small mail. json-c spells the texts that need more than a backslash. */
#ifndef MHTSCAN_REPORTS_JSON_STREAM_H
#define MHTSCAN_REPORTS_JSON_STREAM_H

#include "reports/check.h"
#include "scanner/base/buf.h"

struct json_stream {
    unsigned char *at, *end; /* the room in `out`; NULL once memory has run out */
    struct buf *out; /* it fails then, and is not to be touched while the document is open */
    struct json_object *string; /* reused for each text that needs escapes */
    struct buf draft, scratch;
};

/* A document is one object, which these open and close. */
struct json_stream json_open_document(struct buf *out);
void json_close_document(struct json_stream *json);

/* An empty buffer in which to put a text together, until the next call. */
struct buf *json_draft(struct json_stream *json);

/* What goes before a value: its key in an object, or nothing in an array. It is padded so that it
 * can be copied without regard to its length. */
enum { LONGEST_KEY = 32 };
#define PADDED(literal) span_of(literal "                                ", sizeof(literal) - 1)
#define KEY(literal)                                                                               \
    ((void)sizeof(char[sizeof(literal) + 2 <= LONGEST_KEY ? 1 : -1]), PADDED("\"" literal "\":"))
#define NO_KEY PADDED("")

/* For the functions below. */
void json_literal(struct json_stream *json, span key, span literal);
void json_close(struct json_stream *json, unsigned char bracket);
void json_present_text(struct json_stream *json, span key, span text);

static inline void json_open_object(struct json_stream *json, span key) {
    json_literal(json, key, PADDED("{"));
}

static inline void json_close_object(struct json_stream *json) {
    json_close(json, '}');
}

static inline void json_open_array(struct json_stream *json, span key) {
    json_literal(json, key, PADDED("["));
}

static inline void json_close_array(struct json_stream *json) {
    json_close(json, ']');
}

static inline void json_flag(struct json_stream *json, span key, bool flag) {
    json_literal(json, key, flag ? PADDED("true,") : PADDED("false,"));
}

/* Any bytes; those that are not UTF-8 become U+FFFD. An absent span is null. */
static inline void json_text(struct json_stream *json, span key, span text) {
    if (text.ptr)
        json_present_text(json, key, text);
    else
        json_literal(json, key, PADDED("null,"));
}

/* Leaves the member out if the text is absent or empty. */
static inline void json_optional_text(struct json_stream *json, span key, span text) {
    if (text.len)
        json_present_text(json, key, text);
}

static inline void json_string(struct json_stream *json, span key, const char *text) {
    json_text(json, key, span_cstr(text));
}

/* For our own words, which need no escapes. */
void json_word(struct json_stream *json, span key, span text);
/* The same for one of the names in report.h. */
void json_name(struct json_stream *json, span key, const char name[NAME_SIZE]);
void json_hex(struct json_stream *json, span key, span bytes);
void json_number(struct json_stream *json, span key, uint64_t number);
#endif
