/* What the unit tests share: an arena without limits, and random numbers that repeat. */
#ifndef MHTSCAN_TESTS_UNIT_FIXTURE_H
#define MHTSCAN_TESTS_UNIT_FIXTURE_H

#include "scanner/base/arena.h"

extern struct arena arena;

/* For cmocka. The first also starts the numbers of `below` afresh. */
int set_up(void **state);
int tear_down(void **state);

size_t below(size_t limit);
/* In a block of exactly its size, so that a read past the end shows. */
span exact_copy(span text);

#endif
