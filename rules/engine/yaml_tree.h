/* A YAML file as a tree with line numbers, for rule packs and the configuration. Keys and keywords
 * are compared without regard to case. Each reader below accepts a NULL node, and reports a node of
 * the wrong shape as "file:line: cause", so a caller reads on and looks at `failed` once. */
#ifndef MHTSCAN_RULES_YAML_TREE_H
#define MHTSCAN_RULES_YAML_TREE_H

#include "rules/engine/suggestion.h"
#include "scanner/base/buf.h"

enum tree_kind { TREE_SCALAR, TREE_LIST, TREE_MAP };

struct tree_entry {
    span key; /* absent in a list */
    size_t line;
    const struct tree *value;
};

struct tree {
    enum tree_kind kind;
    size_t line;
    span text; /* of a scalar, followed by a NUL; absent if nothing was written */
    const struct tree_entry *entries;
    size_t count;
    size_t weight; /* its nodes, with aliases written out */
    size_t height;
};

struct tree_file {
    struct arena *arena;
    struct buf *errors;
    const char *name;
    bool failed;
};

/* The bytes of the file `file->name`, or an absent span after an error. */
span tree_read(struct tree_file *file);
/* NULL for an empty file, and after an error. */
const struct tree *tree_parse(struct tree_file *file, span text);

/* A `line` of 0 is left out. */
void tree_error(struct tree_file *file, size_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Reports `unknown WHAT "given"; did you mean "best"?`. */
void tree_unknown(struct tree_file *file, size_t line, const char *what,
                  const struct suggestion *suggestion);

/* Whether `node` is a map. Reports every key that is not in `keys`, which spaces separate. */
bool tree_check_keys(struct tree_file *file, const struct tree *node, const char *keys);
/* NULL if there is no such key. */
const struct tree *tree_get(const struct tree *map, const char *key);
/* The same, but a missing key is an error. */
const struct tree *tree_need(struct tree_file *file, const struct tree *map, const char *key);

/* One value may stand where a list of them can. */
size_t tree_count(const struct tree *node);
const struct tree *tree_item(const struct tree *node, size_t index);

span tree_text(struct tree_file *file, const struct tree *node);
/* The place of the word among `words`, which spaces separate, or -1. */
int tree_choice(struct tree_file *file, const struct tree *node, const char *what,
                const char *words);
int tree_word(struct tree_file *file, size_t line, span word, const char *what, const char *words);
/* The same without an error. */
int word_index(const char *words, span word);
/* These leave `*value` alone, and give false, unless the node is there and right. */
bool tree_flag(struct tree_file *file, const struct tree *node, bool *value);
bool tree_number(struct tree_file *file, const struct tree *node, size_t *value);

/* The configuration file `file->name`, with its top-level keys checked. The site policy is read
 * by ruleset_load; `daemon` and `limits` are for the front ends. */
const struct tree *tree_read_config(struct tree_file *file);

#endif
