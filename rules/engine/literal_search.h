/* Finds any number of fixed texts in one pass, ignoring ASCII case. */
#ifndef MHTSCAN_RULES_LITERAL_SEARCH_H
#define MHTSCAN_RULES_LITERAL_SEARCH_H

#include "scanner/base/arena.h"

/* A shorter text costs a pass of its own. */
enum { LITERAL_GRAM = 4 };

struct literal_search;

/* Gives false to end the search. */
typedef bool literal_visitor(void *context, size_t item, size_t offset);

/* Borrows `items`, none of which may be empty. NULL without memory. */
const struct literal_search *literal_search_build(struct arena *arena, const span *items,
                                                  size_t count);
/* Visits every occurrence, not always in order. False if the visitor ended it. */
bool literal_search_run(const struct literal_search *search, span text, literal_visitor *visit,
                        void *context);
/* The same with a pass for each text, which is quicker for a few. */
bool literal_search_each(const span *items, size_t count, span text, literal_visitor *visit,
                         void *context);
/* A guess at how unlikely the text is in markup and script, in about half bits. */
size_t literal_rarity(span text);

#endif
