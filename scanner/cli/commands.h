/* What the commands share. main.c parses the command line into an invocation and calls one of
 * them, which returns the exit status. */
#ifndef MHTSCAN_CLI_COMMANDS_H
#define MHTSCAN_CLI_COMMANDS_H

#include "reports/render.h"
#include "scanner/scanner.h"

enum status { STATUS_PASSED, STATUS_FAILED, STATUS_TROUBLE };

struct invocation {
    struct arena *arena;         /* lasts as long as the program */
    const char *const *operands; /* what follows the command's name, without the options */
    size_t operand_count;
    struct rule_sources sources; /* --rules and --config */
    struct scan_options scan;
    struct render_options render;
    bool format_given; /* else render.format is the default for reports */
    size_t jobs;
    const char *files_from;
    bool null_separated;
    bool summary;
    bool exit_zero;
    const char *output_folder;
    const char *part;
};

int command_scan(const struct invocation *call);
int command_validate(const struct invocation *call);
int command_extract(const struct invocation *call);

/* Writes "mhtscan: ..." and a line break to standard error, with control codes made visible. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Writes to standard output. False once that has failed: main says why and sets the status. */
bool output_write(span bytes);
/* The built-in rules with --rules and --config, or NULL after saying what is wrong. */
struct ruleset *load_rules(const struct invocation *call);

/* Scans one input inside a sandboxed worker, and adds what is to be printed to `out`. */
typedef const struct report *input_work(const struct invocation *call, struct scanner *scanner,
                                        const struct scan_input *input, struct buf *out);
/* Loads the rules, runs `work` on each input that the operands name and prints its output, in
 * input order. An input that cannot be read gets a message and STATUS_TROUBLE. */
int print_for_each_input(const struct invocation *call, input_work *work);

#endif
