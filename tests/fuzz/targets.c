/* The table of targets, and those that scan their input. These reach each parser through the
 * pipeline, by a file name or a signature, so that what it hands on is checked too. */
#include "tests/fuzz/targets.h"

#include "scanner/content/file/format.h"
#include "tests/fuzz/shortage.h"

#include <stdlib.h>

/* The full checks take four times as long, so the target of one parser makes them on a share. */
enum { THOROUGH_SHARE = 4 };

static struct trial trial_of(span bytes, struct arena *arena, const char *name,
                             enum scan_mode mode) {
    return (struct trial){
        shared_scanner(), {.bytes = bytes, .path = span_cstr(name)}, trial_options(mode), arena};
}

static void run(struct trial trial) {
    if (trial.input.bytes.len % THOROUGH_SHARE == 0)
        trial_run_thoroughly(&trial);
    else
        trial_render(&trial, trial_run(&trial), FORMAT_JSON);
}

static void fuzz_mime(span bytes, struct arena *arena) {
    run(trial_of(bytes, arena, "-", MODE_VALIDATE));
    struct trial trial = trial_of(bytes, arena, "saved.mht", MODE_SCAN);
    trial.options.every_reading = true;
    run(trial);
}

static void fuzz_html(span bytes, struct arena *arena) {
    run(trial_of(bytes, arena, "page.html", MODE_SCAN));
}

static void fuzz_xml(span bytes, struct arena *arena) {
    run(trial_of(bytes, arena, "data.xml", MODE_SCAN));
}

static void fuzz_css(span bytes, struct arena *arena) {
    run(trial_of(bytes, arena, "sheet.css", MODE_SCAN));
}

static void fuzz_script(span bytes, struct arena *arena) {
    run(trial_of(bytes, arena, "script.js", MODE_SCAN));
    run(trial_of(bytes, arena, "script.vbs", MODE_SCAN));
}

static void scan_if_either(span bytes, struct arena *arena, enum file_format one,
                           enum file_format other) {
    enum file_format family = format_family(format_of_type(sniff_bytes(bytes).name));
    if (family == one || family == other)
        run(trial_of(bytes, arena, "-", MODE_SCAN));
}

static void fuzz_compound(span bytes, struct arena *arena) {
    scan_if_either(bytes, arena, FILE_COMPOUND, FILE_ACTIVEMIME);
}

static void fuzz_tnef(span bytes, struct arena *arena) {
    scan_if_either(bytes, arena, FILE_TNEF, FILE_RTF);
}

static void fuzz_scan(span bytes, struct arena *arena) {
    struct trial trial = trial_of(bytes, arena, "-", MODE_SCAN);
    trial.options.profile = (enum profile)(bytes.len % 3);
    trial_run_thoroughly(&trial);
}

/* Which allocations fail depends on the input alone. */
static void fuzz_shortage(span bytes, struct arena *arena) {
    enum { ROUNDS = 4 };
    struct trial trial = trial_of(bytes, arena, "-", bytes.len % 8 ? MODE_SCAN : MODE_VALIDATE);
    trial_run(&trial); /* fills the libraries' caches */
    struct full_result full = trial_full_result(&trial);
    unsigned seed = (unsigned)bytes.len;
    for (size_t round = 0; round < ROUNDS && full.allocations; round++) {
        size_t failing = 1 + (size_t)rand_r(&seed) % full.allocations;
        trial_run_short(&trial, full, (struct shortage){failing, .lasting = round == 0});
    }
}

static const struct target {
    const char *name;
    void (*run)(span bytes, struct arena *arena);
} targets[] = {
    {"mime", fuzz_mime},         {"html", fuzz_html},     {"xml", fuzz_xml},
    {"css", fuzz_css},           {"script", fuzz_script}, {"compound", fuzz_compound},
    {"tnef", fuzz_tnef},         {"scan", fuzz_scan},     {"rules", fuzz_rules},
    {"milter", fuzz_milter},     {"clamd", fuzz_clamd},   {"http", fuzz_http},
    {"shortage", fuzz_shortage},
};

static const struct target *find_target(const char *name) {
    for (size_t i = 0; name && i < COUNT_OF(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    breach(__FILE__, __LINE__, "the environment variable TARGET names a target");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct target *target;
    if (!target)
        target = find_target(getenv("TARGET"));
    struct arena arena = unlimited_arena();
    target->run(span_of(data, size), &arena);
    arena_free(&arena);
    return 0;
}
