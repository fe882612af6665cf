/* The state of one reading of HTML, and the record of where other readers would part from it. */
#ifndef MHTSCAN_CONTENT_HTML_WAYS_H
#define MHTSCAN_CONTENT_HTML_WAYS_H

#include "scanner/content/html/nesting.h"

enum way {
    WAY_STANDARD,
    WAY_SCRIPTED, /* `noscript` holds raw text */
    WAY_LEGACY,   /* that too, and there is no foreign content */
    WAY_PLAIN,    /* what may not be raw text is markup, and is read on from its end too */
    WAYS
};

/* Each doubtful stretch may be text or markup, whatever the others are. All those readings are
 * followed, each until it meets a token that another has read. */
struct branches {
    struct buf starts;   /* size_t: offsets still to read from */
    unsigned char *seen; /* a bit for each offset at which a token was read */
    struct {
        size_t start, end;
    } contents[ELEMENT_COUNT]; /* the latest of each element */
};

struct reader {
    struct page *page;
    struct tokenizer tokenizer;
    enum way way;
    size_t outer_depth; /* the page's, when the reader began */
    size_t depth;
    /* Without the whole tree, it may be unknown whether a browser is still in foreign content, or
     * ignores the tags that open raw text. `select` and `frameset` leave no doubt of `script`. */
    bool unsure, unsure_but_of_script;
    bool in_frameset;
    bool bare_template; /* a `col` now would make a template ignore all other tags */
    size_t forks[WAYS];
    size_t raw_ends[WAYS]; /* of the text that another way takes for raw; 0 if there is none */
    size_t raw_starts[WAYS];
    size_t noscript_depth;
    /* How far searches have looked ahead, so that none is repeated. */
    size_t next_endif, conditional_end, island_end;
    size_t allowance;          /* steps and bytes, for work that would not be linear otherwise */
    struct branches *branches; /* only in WAY_PLAIN */
    struct buf stack;          /* struct open_element: of foreign content, and HTML inside it */
    struct nesting *nestings;  /* one for each variant, once a misnested end tag needs them */
};

static inline size_t offset_of(const struct reader *reader, span piece) {
    return span_offset(reader->tokenizer.text, piece);
}

static inline void fork_at(struct reader *reader, enum way way, size_t offset) {
    reader->forks[way] = size_min(reader->forks[way], offset);
}

static inline size_t content_end(const struct reader *reader, const struct token *tag) {
    return tag_content_end(&reader->tokenizer, tag);
}

static inline bool holds_code(const struct token *tag) {
    return tag->element == ELEMENT_SCRIPT || tag->element == ELEMENT_STYLE;
}

/* Branches go back and forth, and take doubtful code for SVG's in any case. */
static inline bool ways_know_nesting(const struct reader *reader) {
    return !reader->branches;
}

bool ways_spend(struct reader *reader, size_t cost);
/* The element's content is read as markup here, but as raw text in `way`. The two agree again if a
 * token starts where that text ends. */
void ways_expect_token_at_end(struct reader *reader, const struct token *tag, enum way way);
void ways_check_expected_tokens(struct reader *reader, const struct token *token);
/* Whether some browser has the element still open after the token that was just read. */
bool ways_keep_open(struct reader *reader, const struct open_element *open);
void ways_free(struct reader *reader);
bool html_holds_markup(span text);
/* Whether a browser might read as something else what is taken for the element's raw text. */
bool ways_could_differ(const struct reader *reader, const struct token *tag, span text);
/* For an element that is taken for foreign, but may be HTML's. */
void ways_fork_if_doubtful(struct reader *reader, const struct token *tag);
void ways_branch_at(struct reader *reader, size_t offset);
/* The element's content is taken for markup here, but may be raw text, and then code. */
void ways_branch_after_content(struct reader *reader, const struct token *tag);
/* In foreign content it is a CDATA section, and elsewhere a comment up to the first ">". */
void ways_branch_after_cdata(struct reader *reader, const struct token *token);
/* False if this branch has come to a token that was read before. */
bool ways_is_new_token(struct reader *reader, const struct token *token);

#endif
