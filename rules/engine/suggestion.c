#include "rules/engine/suggestion.h"

enum { LONGEST_NAME = 64 };

/* Levenshtein's distance, in which two letters that changed places count once. */
static size_t edit_distance(span a, span b) {
    size_t rows[3][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= a.len; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b.len; j++) {
            if (i == 0) {
                row[j] = j;
                continue;
            }
            size_t change = ascii_lower(a.ptr[i - 1]) != ascii_lower(b.ptr[j - 1]);
            row[j] = size_min(above[j - 1] + change, size_min(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a.ptr[i - 1] == b.ptr[j - 2] && a.ptr[i - 2] == b.ptr[j - 1])
                row[j] = size_min(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a.len % 3][b.len];
}

void suggestion_offer(struct suggestion *suggestion, span name) {
    span given = span_sub(suggestion->given, 0, LONGEST_NAME);
    size_t distance = edit_distance(given, span_sub(name, 0, LONGEST_NAME));
    bool near = distance <= (size_max(given.len, name.len) + 2) / 3;
    bool inside = given.len > 2 && span_icontains(name, given);
    if ((near || inside) && (!suggestion->best.ptr || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

void suggestion_offer_words(struct suggestion *suggestion, const char *words) {
    for (span rest = span_cstr(words); rest.len;)
        suggestion_offer(suggestion, span_cut(&rest, ' '));
}
