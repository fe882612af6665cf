/* Finds and parses the rule packs of a ruleset. */
#ifndef MHTSCAN_RULES_PACKS_H
#define MHTSCAN_RULES_PACKS_H

#include "rules/engine/yaml_tree.h"

struct pack {
    struct tree_file file;
    span text;
    const struct tree *root;
    bool built_in;
};

struct pack_list {
    struct arena *arena;
    struct buf *errors;
    struct buf packs; /* struct pack */
    struct buf seen;  /* the files and folders, so that none is read twice */
    bool documented;  /* else the prose and tests of built-in packs are left out */
};

void packs_add_built_in(struct pack_list *list);
/* A file, or the .yaml and .yml files below a folder, in the order of their names. */
void packs_add_path(struct pack_list *list, const char *path);

#endif
