/* Loads rules from bytes, without the built-in packs, which would take a hundred times as long. No
 * pack that a policy names is opened, and no host name is looked up. */
#ifndef MHTSCAN_FUZZ_LOOSE_RULES_H
#define MHTSCAN_FUZZ_LOOSE_RULES_H

#include "rules/engine/catalogue.h"

enum loose_file { LOOSE_PACK, LOOSE_POLICY, LOOSE_TOKEN, LOOSE_FILES };

/* Gives the path of a file in memory, which has `bytes` until the next call for it. */
const char *loose_file(enum loose_file file, span bytes);
/* As ruleset_load. `policy` may be empty. */
struct ruleset *loose_rules_load(span pack, span policy, struct buf *errors);

#endif
