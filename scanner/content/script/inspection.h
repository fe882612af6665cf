/* The state of the closer look at one script, which the files of this folder share. */
#ifndef MHTSCAN_CONTENT_SCRIPT_INSPECTION_H
#define MHTSCAN_CONTENT_SCRIPT_INSPECTION_H

#include "scanner/content/script/skim.h"
#include "scanner/content/script/value.h"

struct inspection {
    const struct analysis *analysis;
    const struct script *script;
    span text;
    const struct vocabulary *vocabulary;
    struct arena *arena; /* freed with the script */
    struct skim skim;
    size_t depth;        /* of strings that are run as code */
    size_t *fuel;        /* bytes that may still be read or made, which keeps the work linear */
    size_t memory_floor; /* the fuel is gone once the budget has less than this left */
    size_t effects, unknown_objects;
    bool names_atob;

    size_t *earlier_equals;   /* for each word of skim.equals, the last before it that is not 0 */
    struct table definitions; /* name -> where a marked expression is assigned to it */
    struct table variables;   /* offset of an assignment -> struct value */
    struct buf used;          /* size_t: the literals and calls that went into the latest value */
    uint64_t *seen;           /* a bit for each byte: set where such a value was dealt with */
    bool found_content;       /* in the latest value */
    struct table revealed;    /* content that was passed on already */
    struct buf written;       /* plain markup that the script writes */
    struct buf openings;      /* where the markup of each write begins in it */
    size_t written_offset;
    bool writes_active_markup;
};

/* False once the fuel is gone, which script_analyse reports. */
static inline bool inspection_spend(struct inspection *inspection, size_t bytes) {
    if (inspection->arena->budget->memory_left <
        size_add(inspection->memory_floor, size_mul(bytes, 2)))
        bytes = SIZE_MAX;
    *inspection->fuel -= size_min(bytes, *inspection->fuel);
    return *inspection->fuel > 0;
}

static inline struct script_lexer inspection_lexer(const struct inspection *inspection, size_t at) {
    return script_lexer_at(inspection->text, inspection->script->language, at);
}

static inline size_t inspection_before(const struct inspection *inspection, size_t at) {
    return token_before(&inspection->skim.comments, inspection->text, at);
}

/* Many lexers may pass over the same text, so each pays for it, and for any vain search for the end
 * of a regular expression. Without fuel the script seems to end. */
static inline struct lexeme inspection_lex(struct inspection *inspection,
                                           struct script_lexer *lexer) {
    enum { FUEL_PER_TOKEN = 8 }; /* a token takes far longer than its few bytes */
    size_t start = lexer->at, searched = size_max(start, lexer->no_regex_before);
    struct lexeme lexeme = script_lex(lexer);
    size_t ahead = lexer->no_regex_before - size_min(lexer->no_regex_before, searched);
    return inspection_spend(inspection, FUEL_PER_TOKEN + lexeme.end - start + ahead)
               ? lexeme
               : (struct lexeme){.start = start, .end = start};
}

/* Where the script's byte at `at` lies in the document. A script whose escapes were undone is no
 * longer there, and has only the place of its source. */
static inline size_t inspection_offset(const struct inspection *inspection, size_t at) {
    size_t start = span_offset(analysis_bytes(inspection->analysis), inspection->text);
    return start == NO_OFFSET ? inspection->script->offset : start + at;
}

/* The start of a fact about the code from `start` to `end`. */
static inline struct fact inspection_fact(const struct inspection *inspection, enum fact_kind kind,
                                          size_t start, size_t end) {
    return (struct fact){kind, inspection_offset(inspection, start),
                         span_between(inspection->text, start, end), NO_SPAN};
}

/* The analysis for what shows only after the value's steps, so that findings name them. */
static inline struct analysis inspection_after(const struct inspection *inspection,
                                               const struct value *value) {
    struct analysis analysis = *inspection->analysis;
    if (value->steps)
        analysis.document.steps = value_steps(inspection->arena, value);
    return analysis;
}

static inline span script_language_name(enum script_language language) {
    return language == SCRIPT_VBSCRIPT ? SPAN("vbscript") : SPAN("javascript");
}

/* Looks at a string that the script runs as code, as a piece of the same script. */
void inspect_nested(struct inspection *outer, const struct value *code, size_t at);
/* Emits the facts about the use of a name that ends at `end`, and follows its argument. */
void inspect_name(struct inspection *inspection, span name, size_t start, size_t end);
/* The facts that users' rules may ask for: every call, every literal, and the code alone. */
void script_view(const struct inspection *inspection);

#endif
