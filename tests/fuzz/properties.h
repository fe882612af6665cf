/* What must hold of every scan, whatever the input. A breach prints itself and aborts. */
#ifndef MHTSCAN_FUZZ_PROPERTIES_H
#define MHTSCAN_FUZZ_PROPERTIES_H

#include "reports/render.h"
#include "scanner/scanner.h"

#define REQUIRE(condition) ((condition) ? (void)0 : breach(__FILE__, __LINE__, #condition))
[[noreturn]] void breach(const char *file, int line, const char *condition);
/* Shows where the two first differ. */
void require_same(span a, span b);
void require_json(span text);

/* A scan that can be run several times. */
struct trial {
    struct scanner *scanner;
    struct scan_input input;
    struct scan_options options;
    struct arena *arena; /* for what is rendered */
};

/* Low limits, so that small inputs reach them and no input takes long. */
struct scan_options trial_options(enum scan_mode mode);
/* One that has the built-in rules and lasts as long as the process. */
struct scanner *shared_scanner(void);
/* One without a limit, which the caller frees. */
struct arena unlimited_arena(void);

/* Scans, and checks the report's offsets and verdict. */
const struct report *trial_run(const struct trial *trial);
/* Checks that the output is UTF-8 without control codes, and for JSON and SARIF that it parses. */
span trial_render(const struct trial *trial, const struct report *report, enum format format);
/* Besides: every format, every fact, and the same report again without AVX2. */
void trial_run_thoroughly(const struct trial *trial);

#endif
