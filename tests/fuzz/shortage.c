#include "tests/fuzz/shortage.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

/* The sanitizer's runtime allocates before it can check anything. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))
#define INTERPOSED UNCHECKED __attribute__((visibility("default")))
#define REAL_FORMS(name, parameters)                                                               \
    void *sanitizer_##name parameters __asm__("__interceptor_" #name) __attribute__((weak));       \
    void *libc_##name parameters __asm__("__libc_" #name)
#define REAL(name) (sanitizer_##name ? sanitizer_##name : libc_##name)

REAL_FORMS(malloc, (size_t));
REAL_FORMS(calloc, (size_t, size_t));
REAL_FORMS(realloc, (void *, size_t));

/* For each thread, since libFuzzer has one of its own. */
static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
    struct shortage plan;
    size_t count;
} current;

/* libarchive 3.6 crashes on several of its own paths for a refusal, and after one in liblzma. */
static bool is_spared(const void *caller) {
    Dl_info library;
    return dladdr(caller, &library) &&
           (strstr(library.dli_fname, "libarchive") || strstr(library.dli_fname, "liblzma"));
}

/* A system that has just refused a block has no very large one to give. */
UNCHECKED static bool refuses(const void *caller, size_t size) {
    size_t failing = current.plan.allocation;
    bool lasting = current.plan.lasting || size > 32 << 20;
    current.count++;
    if (!failing || (lasting ? current.count < failing : current.count != failing) ||
        is_spared(caller))
        return false;
    errno = ENOMEM;
    return true;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
INTERPOSED void *malloc(size_t size) {
    return refuses(__builtin_return_address(0), size) ? NULL : REAL(malloc)(size);
}

INTERPOSED void *calloc(size_t count, size_t size) {
    return refuses(__builtin_return_address(0), size) ? NULL : REAL(calloc)(count, size);
}

INTERPOSED void *realloc(void *block, size_t size) {
    return refuses(__builtin_return_address(0), size) ? NULL : REAL(realloc)(block, size);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

void real_budget_start(struct budget *, struct limits, size_t) __asm__("__real_budget_start");
void short_budget_start(struct budget *budget, struct limits limits,
                        size_t input_size) __asm__("__wrap_budget_start");

void short_budget_start(struct budget *budget, struct limits limits, size_t input_size) {
    real_budget_start(budget, limits, input_size);
    if (current.plan.budget)
        budget->memory_left = current.plan.budget;
}

void shortage_begin(struct shortage shortage) {
    current.plan = shortage;
    current.count = 0;
}

size_t shortage_end(void) {
    current.plan = (struct shortage){0};
    return current.count;
}

struct full_result trial_full_result(const struct trial *trial) {
    shortage_begin((struct shortage){0});
    const struct report *report = trial_run(trial);
    size_t allocations = shortage_end();
    return (struct full_result){trial_render(trial, report, FORMAT_JSON), allocations};
}

bool trial_run_short(const struct trial *trial, struct full_result full, struct shortage shortage) {
    shortage_begin(shortage);
    const struct report *report = trial_run(trial);
    shortage_end();
    span json = trial_render(trial, report, FORMAT_JSON);
    /* A damaged or encrypted part is no excuse: a gateway may let those through. */
    if (!(report->gap_reasons & 1U << (shortage.budget ? GAP_LIMIT : GAP_INTERNAL)))
        require_same(json, full.json);
    return span_eq(json, full.json);
}

/* These leak on their own paths for a refused allocation. */
INTERPOSED const char *leaks_of_libraries(void) __asm__("__lsan_default_suppressions");
const char *leaks_of_libraries(void) {
    return "leak:xmlAllocParserInputBuffer\nleak:xmlParseEntityValue\n"
           "leak:xmlStringLenDecodeEntities\nleak:_nl_normalize_codeset\n";
}
