/* The commands and options, in tables that the parser and the help both read. */
#ifndef MHTSCAN_CLI_OPTIONS_H
#define MHTSCAN_CLI_OPTIONS_H

#include "scanner/cli/commands.h"

struct command {
    const char *name;
    int (*run)(const struct invocation *call);
    const char *forms;   /* what follows the name, one form a line */
    const char *summary; /* for the list of commands */
    const char *details; /* for its own help, before the options */
    const char *closing; /* and after them */
};

enum option_id {
    OPTION_FORMAT,
    OPTION_COLOR,
    OPTION_NOTES,
    OPTION_VERBOSE,
    OPTION_SUMMARY,
    OPTION_TIMINGS,
    OPTION_OUTPUT,
    OPTION_PART,
    OPTION_MESSAGE,
    OPTION_MD5,
    OPTION_SHA1,
    OPTION_FILES_FROM,
    OPTION_NULL,
    OPTION_NO_SPLIT,
    OPTION_PROFILE,
    OPTION_BASE_URL,
    OPTION_PASSWORD,
    OPTION_EVERY_READING,
    OPTION_JOBS,
    OPTION_RULES,
    OPTION_CONFIG,
    OPTION_IGNORE,
    OPTION_FAIL_ON,
    OPTION_EXIT_ZERO,
    OPTION_MAX_INPUT,
    OPTION_MAX_DEPTH,
    OPTION_MAX_PARTS,
    OPTION_MAX_HEADER_FIELD,
    OPTION_MAX_UNPACKED,
    OPTION_MAX_SECONDS,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
};

struct option_info {
    const char *name;
    char letter;          /* or 0 */
    const char *value;    /* what the help calls it, or NULL if it takes none */
    const char *commands; /* those that take it, which spaces separate; NULL for all */
    const char *group;
    const char *help;
};

extern const struct command commands[];
extern const size_t command_count;
extern const struct option_info option_table[OPTION_COUNT];

bool option_applies(const struct option_info *option, const struct command *command);
/* `command` may be NULL. */
void add_help(struct buf *out, const struct command *command);

/* Gives the command to run. Or it prints help or an error, gives NULL and sets `*status`. */
const struct command *parse_arguments(int count, char **arguments, struct invocation *call,
                                      int *status);

#endif
