/* Makes memory run out. A program that links this has its malloc, calloc and realloc replaced, for
 * the shared libraries too. */
#ifndef MHTSCAN_FUZZ_SHORTAGE_H
#define MHTSCAN_FUZZ_SHORTAGE_H

#include "tests/fuzz/properties.h"

struct shortage {
    size_t allocation; /* the one that fails, from 1; 0 for none */
    bool lasting;      /* all later ones fail too */
    size_t budget;     /* the memory budget of a scan; 0 leaves it alone */
};

void shortage_begin(struct shortage shortage);
/* The number of allocations that were asked for. */
size_t shortage_end(void);

/* What a scan gives when memory is plentiful. */
struct full_result {
    span json;
    size_t allocations;
};

struct full_result trial_full_result(const struct trial *trial);
/* The scan must give the full result, in which case this is true, or say that it is incomplete. */
bool trial_run_short(const struct trial *trial, struct full_result full, struct shortage shortage);

#endif
