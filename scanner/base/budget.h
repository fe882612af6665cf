/* The limits of one scan, and what is left of them. A budget that runs out stays out, so code that
 * meets a failure only has to stop: the pipeline reads the cause here and reports it. */
#ifndef MHTSCAN_BASE_BUDGET_H
#define MHTSCAN_BASE_BUDGET_H

#include "scanner/base/span.h"

struct limits {
    size_t input;        /* bytes */
    size_t depth;        /* across MIME, data: URLs and containers together */
    size_t parts;        /* 0: 10,000, or one per KiB of input if that is more */
    size_t header_field; /* bytes */
    size_t unpacked;     /* bytes; 0: 256 MiB, or four times the input if that is more */
    size_t seconds;
};

#define DEFAULT_LIMITS                                                                             \
    ((struct limits){.input = 1 << 30, .depth = 32, .header_field = 256 << 10, .seconds = 30})

struct budget {
    struct limits limits; /* with every default worked out */
    size_t memory_left;
    size_t unpacked_left;
    uint64_t deadline_ns;
    uint64_t hash_key; /* secret, so that no input can make a table slow */
    bool out_of_memory;
    bool out_of_time;
    bool allocation_failed; /* the system refused, as opposed to the budget */
};

void budget_start(struct budget *budget, struct limits limits, size_t input_size);
/* For work on trusted data, such as loading rules. */
void budget_start_unlimited(struct budget *budget);
/* ICU, libxml2 and libarchive may pass over an allocation that they were refused, or take it for a
 * fault in the input. Its trace is in errno, which budget_start clears. */
void budget_notice_refusals(struct budget *budget);
/* Whether work should stop. It reads a coarse clock, so call it per part or chunk, not per byte. */
bool budget_spent(struct budget *budget);
/* Charges real output of a decompressor. False if it does not fit. */
bool budget_unpack(struct budget *budget, size_t size);
/* The most memory that a scan of `input_size` bytes may take, the input aside. */
size_t budget_memory(struct limits limits, size_t input_size);

#define SECOND_NS UINT64_C(1000000000)
uint64_t clock_ns(void);

#endif
