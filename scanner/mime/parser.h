/* What the files behind mime_parse share. */
#ifndef MHTSCAN_MIME_PARSER_H
#define MHTSCAN_MIME_PARSER_H

#include "scanner/base/lines.h"
#include "scanner/mime/lexer.h"
#include "scanner/mime/subject.h"

enum wrapper { WRAPPER_NONE, WRAPPER_RFC822, WRAPPER_GLOBAL };

/* An entity, with what only the parser needs. */
struct node {
    struct mime_entity entity;
    enum wrapper wrapper; /* the nearest encapsulating type */
    bool type_read;
    span boundary; /* as declared, less trailing WSP; absent unless it can split the body */
    size_t boundary_offset;
    struct tally high, nul; /* of the raw body, descendants included */
    struct tally bare_lf;   /* held back until it is known whether the file has any CRLF */
    /* In a binary leaf, the first of each that no other label allows, or NO_OFFSET. */
    size_t binary_lf, binary_other;
};

static inline struct node *node_of(struct mime_entity *entity) {
    return (struct node *)entity;
}

/* A multipart whose body is being read. */
struct frame {
    const struct frame *outer;
    struct node *node;
    enum { IN_PREAMBLE, IN_PARTS, IN_EPILOGUE } state;
};

/* The exact delimiter line, or the end of the text, at which some content stops. */
struct stop {
    const struct frame *owner; /* NULL at the end of the text */
    size_t content_end;        /* before the line break that belongs to the delimiter */
    size_t line, next;         /* the delimiter line, and what follows its own line break */
    bool closing, padded;
};

struct content {
    size_t start, end;
    struct stop stop;
    struct line_counts counts; /* from `start` to the delimiter line */
    bool has_candidate;
};

struct line {
    span text; /* without its line break */
    size_t next;
};

static inline struct line line_at(span text, size_t offset) {
    size_t lf = span_find_byte(text, offset, '\n');
    if (lf == NO_OFFSET)
        return (struct line){span_from(text, offset), text.len};
    size_t end = lf > offset && text.ptr[lf - 1] == '\r' ? lf - 1 : lf;
    return (struct line){span_between(text, offset, end), lf + 1};
}

static inline span without_trailing_wsp(span text) {
    while (text.len && ascii_is_wsp(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

static inline size_t count_characters(span text) {
    size_t count = span_skip_ascii(text, 0);
    for (size_t at = count; at < text.len; count++)
        utf8_next(text, &at);
    return count;
}

static inline bool is_encoded(const struct mime_entity *entity) {
    return entity->encoding == ENCODING_BASE64 || entity->encoding == ENCODING_QUOTED_PRINTABLE;
}

static inline bool is_multipart(const struct mime_entity *entity) {
    return span_starts(entity->type, SPAN("multipart/"));
}

/* The places to point at for a fault in an entity's type or encoding. */
size_t type_offset(const struct mime_entity *entity);
size_t encoding_offset(const struct mime_entity *entity);

/* delimiter.c */

/* Whether `line` is exactly a delimiter or close delimiter of the boundary. */
bool is_delimiter(span line, span boundary);
bool is_any_delimiter(span line, const struct frame *frames);
/* Reads from the line at `start` to the next delimiter of `frames`, or else to `limit`. */
void read_content(const struct subject *on, const struct frame *frames, size_t start, size_t limit,
                  struct content *content);
/* Checks the boundary parameter of a multipart, and sets the node's boundary. */
void read_boundary(const struct subject *on, const struct frame *frames, size_t field_offset);

/* header.c */

/* Sets the entity's fields, type and body offset. */
void read_header(const struct subject *on, const struct frame *frames, size_t start);
/* Whether the field or parameter at `position` of its list, from 1, may be kept. One can take
 * twenty times the bytes that spell it, so all the headers of a scan share an allowance. */
bool has_header_room(struct report *report, size_t position);

/* fields.c */

/* Checks the fields, and reads what those other than Content-Type declare. */
void read_fields(const struct subject *on, const struct line_counts *counts);

/* content_type.c */

/* Reads the type in force, once. `field` may be NULL. */
void read_type(const struct subject *on, const struct frame *frames,
               const struct mime_field *field);
void check_repeated_type(const struct subject *on, const struct mime_field *field);
/* The checks on message/partial and message/external-body, once the body is known. */
void check_message_subtype(const struct subject *on);

/* content_fields.c. Only the first copy of a field takes effect. */

void read_encoding(const struct subject *on, const struct mime_field *field, bool first);
void read_disposition(const struct subject *on, const struct mime_field *field, bool first);
void check_version(const struct subject *on, const struct mime_field *field);
void check_md5_field(const struct subject *on, const struct mime_field *field);
/* The characters of a well-formed Content-MD5 before its padding, or an absent span. */
span md5_field_digest(const struct mime_field *field);

/* params.c */

/* Whether a parameter's name and "=" come next. */
bool param_follows(struct lexer lexer);
/* Whether that, a semicolon or the end comes next. */
bool params_may_follow(struct lexer lexer);
/* Moves to the next semicolon outside quotes and comments, and gives what it passed. */
span skip_to_semicolon(struct lexer *lexer);
struct mime_params read_params(const struct subject *on, struct lexer *lexer);
/* `text` in lower case. It copies only if it must. */
span lowered(struct arena *arena, span text);
void check_language(const struct subject *on, size_t offset, span language);

/* word_check.c */

/* Gives the offset of the field's first encoded word, or NO_OFFSET. */
size_t check_encoded_words(const struct subject *on, const struct mime_field *field);

/* body_check.c */

/* What the whole file has shown of its line breaks. */
struct line_ends {
    const struct region *file;
    size_t crlf;
};

/* For an LF, a CRLF, or with the `length` 0 for none. */
void count_line_break(const struct subject *on, struct line_ends *ends, size_t offset,
                      size_t length);
void check_framing(const struct subject *on, struct line_ends *ends,
                   const struct line_counts *counts);
/* For the body of a leaf, or the encoded body of a composite. */
void check_raw_body(const struct subject *on, struct line_ends *ends,
                    const struct content *content);
/* Adds octets to those that the raw body of `on`'s entity holds. */
void count_octets(const struct subject *on, const struct tally *high, const struct tally *nul);
/* The checks of an entity's encoding against its type and octets, once the body is known. */
void check_label(const struct subject *on);
/* The checks that depend on the line breaks of the whole file. */
void check_tree(struct report *report, const struct line_ends *ends, struct mime_tree *tree);

/* decode.c */

/* Undoes base64 or quoted-printable into `arena`, and records the faults of the text. */
const struct region *decode_body(const struct subject *on, struct arena *arena);

/* media_types.c */

bool media_type_registered(span type);

#endif
