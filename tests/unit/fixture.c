#include "tests/unit/fixture.h"

#include <stdlib.h>

struct arena arena;
static struct budget budget;
static unsigned seed;

int set_up(void **) {
    budget_start_unlimited(&budget);
    arena = arena_on(&budget);
    seed = 5;
    return 0;
}

int tear_down(void **) {
    arena_free(&arena);
    return 0;
}

size_t below(size_t limit) {
    return (size_t)rand_r(&seed) % limit;
}

span exact_copy(span text) {
    unsigned char *copy = arena_resize(&arena, NULL, text.len);
    return span_of(memcpy(copy, text.ptr, text.len), text.len);
}
