/* What the commands share. main.c parses the command line into an invocation and calls one of
 * them, which returns the exit status. */
#ifndef MHTSCAN_CLI_COMMANDS_H
#define MHTSCAN_CLI_COMMANDS_H

#include "reports/render.h"
#include "rules/engine/yaml_tree.h"
#include "scanner/scanner.h"

enum status { STATUS_PASSED, STATUS_FAILED, STATUS_TROUBLE };
enum colour { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };

struct invocation {
    struct arena *arena;         /* lasts as long as the program */
    const char *const *operands; /* what follows the command's name, without the options */
    size_t operand_count;
    struct rule_sources sources; /* --rules and --config */
    struct scan_options scan;
    struct render_options render;
    bool format_given; /* else render.format is the default for reports */
    size_t jobs;
    enum colour colour;
    struct buf lists; /* const char *, from --files-from */
    bool null_separated;
    bool no_split;
    bool summary;
    bool exit_zero;
    const char *output_folder;
    const char *part;
    size_t message;
};

int command_scan(const struct invocation *call);
int command_validate(const struct invocation *call);
int command_extract(const struct invocation *call);
int command_explain(const struct invocation *call);
int command_rules(const struct invocation *call);
int command_facts(const struct invocation *call);

/* Writes "mhtscan: ..." and a line break to standard error, with control codes made visible. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The same for each of several lines. */
void complain_of_lines(span lines);
/* Writes to standard output. False once that has failed: main says why and sets the status. */
bool output_write(span bytes);
/* The built-in rules with --rules and --config, or NULL after saying what is wrong. */
struct ruleset *load_rules(const struct invocation *call);
/* Whether the invocation names any input; if not, it says so. */
bool has_inputs(const struct invocation *call);
/* Whether `selector->given` selects the id. The id and its family are also offered to it. */
bool offer_id(struct suggestion *selector, span id);
/* Says that no `what` has the name, and which one may have been meant. */
void complain_of_name(const char *what, const struct suggestion *name);
/* Makes a prefix of each --ignore that is no id or family, and warns of each that still matches
 * nothing. `rules` may be NULL. */
struct invocation with_ignores_resolved(const struct invocation *call, const struct ruleset *rules);

#endif
