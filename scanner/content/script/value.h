/* What an expression is worth as far as its text shows, and the operations on such values. Text is
 * bytes: a character up to U+00FF that was written as a code is one byte, so that binary content
 * comes out whole. */
#ifndef MHTSCAN_CONTENT_SCRIPT_VALUE_H
#define MHTSCAN_CONTENT_SCRIPT_VALUE_H

#include "scanner/content/script/lexer.h"

enum step {
    STEP_JOIN = 1,
    STEP_ESCAPES,
    STEP_PERCENT,
    STEP_CODES,
    STEP_REVERSE,
    STEP_REPLACE,
    STEP_BASE64,
    STEP_HEX,
    STEP_UNPACK,
};

enum value_kind {
    VALUE_TEXT,
    VALUE_NUMBER,
    VALUE_CODES,      /* a list of numbers; `text` has the characters that they stand for */
    VALUE_CHARACTERS, /* a list of the characters of `text` */
    VALUE_LIST,       /* of `items` */
};

struct value {
    enum value_kind kind;
    bool partial;      /* unknown pieces were left out of `text` */
    bool from_decoder; /* the last thing done to it was a decoding call */
    span text;
    size_t certain; /* if it is partial, how much of `text` precedes the first unknown piece */
    const span *items;
    size_t count;
    uint32_t number;
    uint64_t steps;      /* four bits each, the latest lowest */
    size_t decoded_size; /* how much of `text` came out of decoding calls */
    size_t needless;     /* letters and digits that were written as codes or escapes */
    size_t start, end;   /* in the script, from its first literal to its last */
    size_t source_size;  /* of its literals */
};

#define UNKNOWN_VALUE ((struct value){.partial = true})

void value_add_step(struct value *value, enum step step);
bool value_has_step(const struct value *value, enum step step);
/* Such as "join > base64". */
span value_steps(struct arena *arena, const struct value *value);
/* Takes on where `piece` came from and what was done to it, but not its text. */
void value_absorb(struct value *value, const struct value *piece);
/* Whether most of it came out of decoding calls or needless escapes. */
bool value_is_decoded(const struct value *value);

struct value value_of_literal(struct arena *arena, const struct script_lexer *lexer,
                              const struct lexeme *literal);
/* Undoes the backslash escapes of JavaScript. With `utf8`, every code becomes UTF-8. */
void value_unescape(struct arena *arena, struct value *value, bool utf8);
/* Decimal, or in the radix that its start names. `basic` says that "010" is ten. */
bool read_script_number(span digits, bool basic, uint32_t *number);
void value_add_code(struct buf *text, struct value *value, uint32_t code);
/* Reads numbers from -128 to 255 with commas between them, and gives how much of `text` it took. */
size_t value_read_codes(struct arena *arena, struct value *value, span text, bool basic);

/* These change the value in place. What they cannot work out becomes partial. */
void value_decode_base64(struct arena *arena, struct value *value);
void value_decode_hex(struct arena *arena, struct value *value);
void value_decode_percent(struct arena *arena, struct value *value);
/* As much of `escape` as a decoding call needs to undo it. */
void value_escape_percent(struct arena *arena, struct value *value);
void value_reverse(struct arena *arena, struct value *value);
void value_split(struct arena *arena, struct value *value, span separator);
/* Joins a list. The length of the result is known beforehand from value_joined_size. */
void value_join(struct arena *arena, struct value *value, span separator);
size_t value_joined_size(const struct value *value, span separator);

#endif
