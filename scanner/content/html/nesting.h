/* The standard's whole stack of open elements (§13.2.4), with no tree beneath it. It costs far more
 * than the reader's own state, so it is worked out only where a verdict hangs on it. */
#ifndef MHTSCAN_CONTENT_HTML_NESTING_H
#define MHTSCAN_CONTENT_HTML_NESTING_H

#include "scanner/content/html/foreign.h"

/* Any set of these is a way in which a browser may build the stack. */
enum { NESTING_SCRIPTED = 1, NESTING_QUIRKS = 2, NESTING_VARIANTS = 4 };

/* A start tag, and the form that it belongs to or opens. Forms count from 1. */
struct owned {
    span source;
    size_t form;
    size_t enclosing; /* the form around it, which it falls to if it is moved */
};

struct nesting {
    struct page *page;
    struct tokenizer tokenizer;
    unsigned variant;
    size_t allowance;
    struct buf stack, formatting; /* struct node */
    size_t nodes, forms;          /* made so far */
    size_t pointer, pointer_node; /* the form element pointer: its form and its node, or 0 */
    struct buf controls;          /* struct owned */
};

static inline size_t markup_allowance(span text) {
    return size_add(size_mul(text.len, 32), 64 << 10);
}

/* Pays for work on `text` that would not be linear otherwise. The first refusal records a gap, and
 * ends all such work on the page. */
bool markup_spend(struct page *page, span text, size_t *allowance, size_t cost);

void nesting_start(struct nesting *nesting, struct page *page, span text, unsigned variant);
/* Whether the element is open at `offset`, which must not lie before that of the last call. */
bool nesting_keeps_open(struct nesting *nesting, const struct open_element *open, size_t offset);
/* Reads to the end, so that `controls` has every form, input and button. */
void nesting_find_controls(struct nesting *nesting);
void nesting_free(struct nesting *nesting);

#endif
