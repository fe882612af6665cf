/* Facts: what the analysers observe and the rules judge. facts/ declares each kind once:
 *
 *     FACT(ELEMENT, element, "A start tag.",
 *          FIELD(element, TEXT, name, "In lower case."))
 *
 * gives FACT_ELEMENT, `struct fact_element`, the names that rules use and the reference page.
 * A field is TEXT (a span in UTF-8), NUMBER or FLAG. */
#ifndef MHTSCAN_RULES_FACT_H
#define MHTSCAN_RULES_FACT_H

#include "reports/report.h"

enum fact_kind {
#define FACT(upper, lower, summary, fields) FACT_##upper,
#include "rules/engine/facts/all.def"
#undef FACT
    FACT_KINDS
};

/* What is being read. Rules see it as `part.*` and `document.*`. */
struct document {
    struct part *part;
    const struct region *region; /* facts' offsets count from the start of its bytes */
    span type;                   /* the type that it is being read as */
    span view;                   /* the charset view, unless it is the usual one */
    span steps;                  /* unwrapping inside the part that led here */
    bool ie_only;                /* inside a conditional comment */
    /* Differs each time the same part is read again, in another view or as another type. A finding
     * counts the occurrences of the pass that saw most. */
    unsigned pass;
    enum reading reading; /* of the view, where that is not the part's own */
};

/* The first member of every fact. A fact and its spans last only for the call that passes it. */
struct fact {
    enum fact_kind kind;
    size_t offset;
    span evidence;
    span subject; /* the URL that it is about, spelt as its indicator is, if there is one */
};

typedef span fact_TEXT;
typedef uint64_t fact_NUMBER;
typedef bool fact_FLAG;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FIELD(kind, type, name, summary) fact_##type name;
#define FACT(upper, lower, summary, fields)                                                        \
    struct fact_##lower {                                                                          \
        struct fact fact;                                                                          \
        fields                                                                                     \
    };
// NOLINTEND(bugprone-macro-parentheses)
#include "rules/engine/facts/all.def"
#undef FACT
#undef FIELD

struct fact_sink {
    /* Whether any rule reads the kind, so that costly facts are made only on demand. */
    bool wanted[FACT_KINDS];
    /* The same for the deviations of each check, as in `part.checks`. */
    uint64_t wanted_checks[CHECK_COUNT / 64 + 1];
    void (*take)(struct fact_sink *sink, const struct document *document, const struct fact *fact);
};

#endif
