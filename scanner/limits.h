/* Limits as people write them, in options and in the configuration's `limits:` section. */
#ifndef MHTSCAN_LIMITS_H
#define MHTSCAN_LIMITS_H

#include "rules/engine/yaml_tree.h"

#define LIMIT_NAMES "input depth parts header-field unpacked seconds"

/* Reads a number with an optional K, M or G (also KB, KiB and so on), in powers of 1,024. */
bool size_parse(span text, size_t *size);
/* Sets one of LIMIT_NAMES. Gives NULL, or what the value should have been. */
const char *limits_set(struct limits *limits, span name, span value);
/* Sets those that the `limits:` section of `config` names. Errors go to `file`. */
void limits_load(struct limits *limits, struct tree_file *file, const struct tree *config);

#endif
