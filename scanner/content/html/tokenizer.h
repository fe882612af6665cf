/* The tokenizer of the WHATWG HTML standard (§13.2.5), for UTF-8 text. It copies nothing: tokens
 * are spans of the text as written, and html_decode gives the standard's value of any of them.
 * It reports no parse errors. With `xml` set it follows XML where the two differ, as leniently. */
#ifndef MHTSCAN_CONTENT_HTML_TOKENIZER_H
#define MHTSCAN_CONTENT_HTML_TOKENIZER_H

#include "scanner/base/buf.h"
#include "scanner/content/html/names.h"

struct tokenizer {
    span text;
    size_t at;
    bool cdata;       /* CDATA sections are allowed, as in foreign content */
    bool xml;         /* a declaration's token is then only its "<!", and the caller reads on */
    bool conditional; /* "<!--[if" opens no comment, as in Internet Explorer */
};

enum token_kind {
    TOKEN_START_TAG,
    TOKEN_END_TAG,
    TOKEN_COMMENT,
    TOKEN_BOGUS_COMMENT, /* with processing instructions */
    TOKEN_CDATA,
    TOKEN_DOCTYPE,
    TOKEN_DECLARATION,
    TOKEN_NOTHING, /* "</>" */
    TOKEN_END,
};

struct tag_attribute {
    span name, value;
};

/* A piece of markup, with the text that precedes it. */
struct token {
    enum token_kind kind;
    span text;
    span source;
    span data;   /* a tag's name, or what stands between the marks of the other kinds */
    bool closed; /* a DOCTYPE has its ">" */

    enum element element;
    unsigned traits;
    bool self_closing;
    bool repeats;   /* some known attribute stands twice */
    uint32_t known; /* 1 << attribute */
    size_t attribute_count;
    struct tag_attribute attributes[ATTRIBUTE_COUNT]; /* the first of each kind in `known` */
};

void tokenizer_next(struct tokenizer *tokenizer, struct token *token);

/* Where the raw text or RCDATA that starts at `from` ends: at the element's end tag, or at the end
 * of the text. */
size_t raw_text_end(span text, size_t from, span element);
size_t script_data_end(span text, size_t from, span element);

/* The same for the element whose start tag has just been read. */
static inline size_t tag_content_end(const struct tokenizer *tokenizer, const struct token *tag) {
    if (tag->element == ELEMENT_PLAINTEXT)
        return tokenizer->text.len;
    return (tag->element == ELEMENT_SCRIPT ? script_data_end : raw_text_end)(
        tokenizer->text, tokenizer->at, element_name(tag->element));
}

static inline bool tag_has(const struct token *tag, enum attribute attribute) {
    return tag->known >> attribute & 1;
}

/* All that follows a tag's name, for tag_next_attribute. */
static inline span tag_rest(const struct token *tag) {
    return span_from(tag->source, span_offset(tag->source, tag->data) + tag->data.len);
}

/* Takes the next attribute off `*rest`, and says whether there was one. Repeats are not dropped. */
bool tag_next_attribute(span *rest, struct tag_attribute *attribute);
enum attribute attribute_kind(span name);

enum decoding {
    DECODE_REFERENCES = 1,
    DECODE_NUL = 2, /* to U+FFFD */
    DECODE_IN_ATTRIBUTE = 4,
    DECODE_NUMERIC_ONLY = 8,
    DECODE_ATTRIBUTE = DECODE_REFERENCES | DECODE_NUL | DECODE_IN_ATTRIBUTE,
};

/* Adds `raw` with its line ends as LF, and with what `how` names undone. */
void html_decode(struct buf *out, span raw, unsigned how);

/* A name and its external identifiers, as a DOCTYPE or an entity declaration gives them. */
struct external_id {
    span name, public_id, system_id; /* any may be absent */
    span rest;
    bool faulty; /* the standard's force-quirks flag */
};

/* `data` is what follows the keyword, and `closed` says whether a ">" ended it. */
struct external_id external_id_read(span data, bool closed);

#endif
