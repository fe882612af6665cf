/* Finds the likeliest meaning of a misspelt name: start with {.given = name}, and offer each name
 * that would have been right. */
#ifndef MHTSCAN_RULES_SUGGESTION_H
#define MHTSCAN_RULES_SUGGESTION_H

#include "scanner/base/span.h"

struct suggestion {
    span given, best;
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, span name);
void suggestion_offer_words(struct suggestion *suggestion, const char *words);

#endif
