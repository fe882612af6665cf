#include "scanner/base/budget.h"

#include <errno.h>
#include <sys/auxv.h>
#include <time.h>

#define MIB ((size_t)1 << 20)

static uint64_t read_clock(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * SECOND_NS + (uint64_t)now.tv_nsec;
}

uint64_t clock_ns(void) {
    return read_clock(CLOCK_MONOTONIC);
}

/* The kernel gives each process 16 random bytes, which cost no system call to read. The C library
 * takes its guards from them too, so the halves are mixed and neither is kept. */
static uint64_t process_secret(void) {
    span random = span_of((const void *)getauxval(AT_RANDOM), 16); // NOLINT(*-int-to-ptr)
    return random.ptr ? span_le64(random, 0) * 0x9e3779b97f4a7c15U + span_le64(random, 8)
                      : clock_ns();
}

static struct limits with_defaults(struct limits limits, size_t input_size) {
    if (!limits.parts)
        limits.parts = size_max(10000, input_size / 1024);
    if (!limits.unpacked)
        limits.unpacked = size_max(256 * MIB, size_mul(input_size, 4));
    return limits;
}

size_t budget_memory(struct limits limits, size_t input_size) {
    return size_add(size_add(input_size, with_defaults(limits, input_size).unpacked), 64 * MIB);
}

void budget_start(struct budget *budget, struct limits limits, size_t input_size) {
    limits = with_defaults(limits, input_size);
    errno = 0;
    *budget = (struct budget){
        .limits = limits,
        .memory_left = budget_memory(limits, input_size),
        .unpacked_left = limits.unpacked,
        .deadline_ns = read_clock(CLOCK_MONOTONIC_COARSE) +
                       (uint64_t)size_min(limits.seconds, UINT32_MAX) * SECOND_NS,
        .hash_key = process_secret(),
    };
}

void budget_start_unlimited(struct budget *budget) {
    budget_start(budget,
                 (struct limits){SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX}, 0);
}

void budget_notice_refusals(struct budget *budget) {
    budget->allocation_failed |= errno == ENOMEM;
}

bool budget_spent(struct budget *budget) {
    budget_notice_refusals(budget);
    if (read_clock(CLOCK_MONOTONIC_COARSE) > budget->deadline_ns)
        budget->out_of_time = true;
    return budget->out_of_time || budget->out_of_memory || budget->allocation_failed;
}

bool budget_unpack(struct budget *budget, size_t size) {
    if (size > budget->unpacked_left)
        return false;
    budget->unpacked_left -= size;
    return true;
}
