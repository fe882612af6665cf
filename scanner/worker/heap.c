#include "scanner/worker/heap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { KEPT = 64 << 20, HUGE_PAGE = 2 << 20, HUGE_START = 16 << 20 };

/* It holds the small pages before the first huge one, so that they are never touched. */
static void *volatile filler;

void heap_prepare(void) {
    mallopt(M_MMAP_THRESHOLD, KEPT / 2);
    mallopt(M_TRIM_THRESHOLD, KEPT);
    mallopt(M_TOP_PAD, 1 << 20);
    char *start = malloc(HUGE_START);
    if (!start)
        return;
    size_t lead = HUGE_PAGE - (uintptr_t)start % HUGE_PAGE;
    madvise(start + lead, HUGE_START - lead, MADV_HUGEPAGE);
    filler = realloc(start, lead);
}
