/* Turns the command line into an invocation. */
#include "scanner/cli/console.h"
#include "scanner/cli/options.h"
#include "scanner/conformance/uri.h"
#include "scanner/limits.h"
#include "scanner/worker/pool.h"

#include <getopt.h>
#include <stdio.h>
#include <unistd.h>

enum { FIRST_CODE = 256, MOST_JOBS = 256 };

struct given {
    enum option_id id;
    const char *value;
};

struct parser {
    struct invocation *call;
    const struct command *command;
    struct buf given;    /* struct given */
    struct buf operands; /* const char * */
    struct buf rules;    /* const char * */
    struct buf passwords, ignore;
};

static void complain_unknown(const char *what, const char *prefix, const struct suggestion *hint,
                             const char *otherwise) {
    if (hint->best.len)
        complain("unknown %s \"%s%.*s\"; did you mean \"%s%.*s\"?", what, prefix,
                 (int)hint->given.len, (const char *)hint->given.ptr, prefix, (int)hint->best.len,
                 (const char *)hint->best.ptr);
    else
        complain("unknown %s \"%s%.*s\"; %s", what, prefix, (int)hint->given.len,
                 (const char *)hint->given.ptr, otherwise);
}

static void complain_about_option(int code, const char *argument) {
    if (optopt >= FIRST_CODE) {
        complain("--%s %s", option_table[optopt - FIRST_CODE].name,
                 code == ':' ? "needs a value" : "takes no value");
    } else if (optopt) {
        complain(code == ':' ? "-%c needs a value" : "unknown option \"-%c\"; see --help", optopt);
    } else {
        span rest = span_from(span_cstr(argument), 2);
        struct suggestion hint = {.given = span_cut(&rest, '=')};
        for (size_t i = 0; i < OPTION_COUNT; i++)
            suggestion_offer(&hint, span_cstr(option_table[i].name));
        complain_unknown("option", "--", &hint, "see --help");
    }
}

static enum option_id option_for(int code) {
    enum option_id id = 0;
    while (code != FIRST_CODE + (int)id && code != option_table[id].letter)
        id++;
    return id;
}

/* Sorts the arguments into options and operands, in whatever order they come. */
static bool collect(struct parser *parser, int count, char **arguments) {
    struct option long_options[OPTION_COUNT + 1] = {0};
    char letters[2 * OPTION_COUNT + 3] = "-:", *end = letters + 2;
    for (int i = 0; i < OPTION_COUNT; i++) {
        const struct option_info *option = &option_table[i];
        long_options[i] = (struct option){option->name, !!option->value, NULL, FIRST_CODE + i};
        if (option->letter)
            *end++ = option->letter;
        if (option->letter && option->value)
            *end++ = ':';
    }
    for (int code; (code = getopt_long(count, arguments, letters, long_options, NULL)) != -1;) {
        if (code == '?' || code == ':') {
            complain_about_option(code, arguments[optind - 1]);
            return false;
        }
        if (code == 1)
            buf_add(&parser->operands, span_of(&optarg, sizeof optarg));
        else
            buf_add(&parser->given,
                    span_of(&(struct given){option_for(code), optarg}, sizeof(struct given)));
    }
    buf_add(&parser->operands,
            span_of(arguments + optind, (size_t)(count - optind) * sizeof *arguments));
    return true;
}

static const struct given *last_given(const struct parser *parser, enum option_id id) {
    const struct given *last = NULL;
    FOR_EACH(const struct given, given, &parser->given)
        if (given->id == id)
            last = given;
    return last;
}

static const struct command *find_command(const char *name) {
    struct suggestion hint = {.given = span_cstr(name)};
    for (size_t i = 0; i < command_count; i++) {
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
        suggestion_offer(&hint, span_cstr(commands[i].name));
    }
    if (access(name, F_OK) == 0)
        complain("a command must come first, as in: mhtscan scan %s", name);
    else
        complain_unknown("command", "", &hint, "mhtscan --help lists them");
    return NULL;
}

/* The place of the value among `words`, or -1 after saying what it may be. */
static int choose(const struct given *given, const char *words) {
    int index = word_index(words, span_cstr(given->value));
    if (index >= 0)
        return index;
    struct suggestion hint = {.given = span_cstr(given->value)};
    suggestion_offer_words(&hint, words);
    char what[48], choices[96];
    snprintf(what, sizeof what, "value for --%s", option_table[given->id].name);
    snprintf(choices, sizeof choices, "choose from: %s", words);
    complain_unknown(what, "", &hint, choices);
    return -1;
}

static bool refuse(const struct given *given, const char *wanted) {
    complain("--%s must be %s, not \"%s\"", option_table[given->id].name, wanted, given->value);
    return false;
}

static bool read_count(const struct given *given, size_t most, const char *wanted, size_t *count) {
    return (span_to_size(span_cstr(given->value), count) && *count && *count <= most) ||
           refuse(given, wanted);
}

static bool set_choice(struct invocation *call, const struct given *given) {
    int index = -1;
    if (given->id == OPTION_FORMAT && (index = choose(given, "json text sarif junit html")) >= 0) {
        call->render.format = (enum format)index;
        call->format_given = true;
    }
    if (given->id == OPTION_PROFILE && (index = choose(given, "auto archive mail")) >= 0)
        call->scan.profile = (enum profile)index;
    if (given->id == OPTION_COLOR && (index = choose(given, "auto always never")) >= 0)
        call->colour = (enum colour)index;
    if (given->id == OPTION_FAIL_ON && call->scan.mode == MODE_VALIDATE &&
        (index = choose(given, "note warning error")) >= 0)
        call->render.fail_level = (enum level)index;
    if (given->id == OPTION_FAIL_ON && call->scan.mode == MODE_SCAN &&
        (index = choose(given, "info low medium high critical")) >= 0)
        call->render.fail_severity = (enum severity)(SEVERITY_INFO + index);
    return index >= 0;
}

static bool set_limit(struct invocation *call, const struct given *given) {
    span name = span_from(span_cstr(option_table[given->id].name), strlen("max-"));
    const char *wanted = limits_set(&call->scan.limits, name, span_cstr(given->value));
    return !wanted || refuse(given, wanted);
}

static bool set_value(struct parser *parser, const struct given *given) {
    struct invocation *call = parser->call;
    span value = span_cstr(given->value);
    switch (given->id) {
    case OPTION_FORMAT:
    case OPTION_PROFILE:
    case OPTION_COLOR:
    case OPTION_FAIL_ON:
        return set_choice(call, given);
    case OPTION_JOBS:
        return read_count(given, MOST_JOBS, "a number from 1 to 256", &call->jobs);
    case OPTION_MESSAGE:
        return read_count(given, SIZE_MAX - 1, "a number from 1 up", &call->message);
    case OPTION_BASE_URL:
        call->scan.base_url = value;
        return uri_scheme(value).len || refuse(given, "an absolute URL");
    case OPTION_OUTPUT:
        call->output_folder = given->value;
        return true;
    case OPTION_PART:
        call->part = given->value;
        return true;
    case OPTION_FILES_FROM:
        buf_add(&call->lists, span_of(&given->value, sizeof given->value));
        return true;
    case OPTION_RULES:
        buf_add(&parser->rules, span_of(&given->value, sizeof given->value));
        return true;
    case OPTION_PASSWORD:
        buf_add(&parser->passwords, span_of(&value, sizeof value));
        return true;
    case OPTION_IGNORE:
        while (value.len) {
            span selector = span_trim(span_cut(&value, ','));
            buf_add(&parser->ignore, span_of(&selector, selector.len ? sizeof selector : 0));
        }
        return true;
    case OPTION_CONFIG:
        return true;
    default:
        return set_limit(call, given);
    }
}

static bool apply(struct parser *parser, const struct given *given) {
    struct invocation *call = parser->call;
    bool *const switches[OPTION_COUNT] = {
        [OPTION_NOTES] = &call->render.notes,  [OPTION_VERBOSE] = &call->render.verbose,
        [OPTION_SUMMARY] = &call->summary,     [OPTION_TIMINGS] = &call->scan.timings,
        [OPTION_MD5] = &call->scan.md5,        [OPTION_SHA1] = &call->scan.sha1,
        [OPTION_NULL] = &call->null_separated, [OPTION_EVERY_READING] = &call->scan.every_reading,
        [OPTION_EXIT_ZERO] = &call->exit_zero, [OPTION_NO_SPLIT] = &call->no_split,
    };
    const struct option_info *option = &option_table[given->id];
    if (!option_applies(option, parser->command)) {
        complain("%s does not take --%s, which is for: %s", parser->command->name, option->name,
                 option->commands);
        return false;
    }
    if (switches[given->id])
        *switches[given->id] = true;
    return switches[given->id] || set_value(parser, given);
}

/* It is read before the other options, so that they prevail. */
static bool read_config(struct invocation *call, const struct given *given) {
    if (!given)
        return true;
    struct buf errors = buf_on(call->arena);
    struct tree_file file = {.arena = call->arena, .errors = &errors, .name = given->value};
    limits_load(&call->scan.limits, &file, tree_read_config(&file));
    complain_of_lines(buf_span(&errors));
    call->sources.config = given->value;
    return !file.failed;
}

static bool apply_all(struct parser *parser) {
    struct invocation *call = parser->call;
    call->scan.mode = parser->command->run == command_validate ? MODE_VALIDATE : MODE_SCAN;
    call->scan.limits = DEFAULT_LIMITS;
    call->render =
        (struct render_options){.format = isatty(STDOUT_FILENO) ? FORMAT_TEXT : FORMAT_JSON,
                                .fail_severity = SEVERITY_MEDIUM,
                                .fail_level = LEVEL_ERROR};
    call->jobs = pool_default_workers();
    call->lists = buf_on(call->arena);
    if (!read_config(call, last_given(parser, OPTION_CONFIG)))
        return false;
    FOR_EACH(const struct given, given, &parser->given)
        if (!apply(parser, given))
            return false;

    call->render.colour = wants_colour(call->colour, STDOUT_FILENO);
    call->sources.paths = BUF_ITEMS(&parser->rules, const char *);
    call->sources.path_count = BUF_COUNT(&parser->rules, const char *);
    call->scan.passwords = BUF_ITEMS(&parser->passwords, span);
    call->scan.password_count = BUF_COUNT(&parser->passwords, span);
    call->scan.ignore = BUF_ITEMS(&parser->ignore, span);
    call->scan.ignore_count = BUF_COUNT(&parser->ignore, span);
    if (call->arena->budget->allocation_failed)
        complain("out of memory");
    return !call->arena->budget->allocation_failed;
}

static int print_help(struct arena *arena, const struct command *command, bool asked) {
    struct buf help = buf_on(arena);
    add_help(&help, command);
    fwrite(buf_span(&help).ptr, 1, help.len, asked ? stdout : stderr);
    return asked ? STATUS_PASSED : STATUS_TROUBLE;
}

const struct command *parse_arguments(int count, char **arguments, struct invocation *call,
                                      int *status) {
    struct buf empty = buf_on(call->arena);
    struct parser parser = {call, NULL, empty, empty, empty, empty, empty};
    *status = STATUS_TROUBLE;
    if (!collect(&parser, count, arguments))
        return NULL;
    if (last_given(&parser, OPTION_VERSION)) {
        output_write(SPAN("mhtscan " MHTSCAN_VERSION "\n"));
        *status = STATUS_PASSED;
        return NULL;
    }

    const char *const *operands = BUF_ITEMS(&parser.operands, const char *);
    size_t operand_count = BUF_COUNT(&parser.operands, const char *);
    size_t named = operand_count && strcmp(operands[0], "help") == 0;
    bool help = named || last_given(&parser, OPTION_HELP);
    if (named < operand_count && !(parser.command = find_command(operands[named])))
        return NULL;
    if (help || !parser.command) {
        *status = print_help(call->arena, parser.command, help);
        return NULL;
    }
    call->operands = operands + 1;
    call->operand_count = operand_count - 1;
    return apply_all(&parser) ? parser.command : NULL;
}
