/* The rule packs that are compiled into the library. */
#ifndef MHTSCAN_RULES_BUILT_IN_H
#define MHTSCAN_RULES_BUILT_IN_H

#include "rules/engine/yaml_tree.h"

struct built_in_pack {
    const char *name;
    span text, parsed;
};

/* The last has no name. */
const struct built_in_pack *built_in_packs(void);
/* What tree_parse would give, without the rules' descriptions, benign cases and tests. NULL without
 * memory. */
const struct tree *built_in_tree(struct arena *arena, const struct built_in_pack *pack);

#endif
