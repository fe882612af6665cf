/* mhtscand: the command line of the gateway daemon. */
#include "scanner/daemon/server.h"

#include <fcntl.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_TROUBLE = 2 };
enum task { TASK_SERVE, TASK_CHECK, TASK_HELP, TASK_VERSION };

static const char usage[] =
    "Usage: mhtscand [--milter ADDR] [--clamd ADDR] [--http ADDR] [OPTION]...\n"
    "Scan mail for a gateway. ADDR is unix:PATH or HOST:PORT.\n"
    "\n"
    "  --milter ADDR         listen for Postfix or Sendmail\n"
    "  --clamd ADDR          listen for clients of clamd, such as rspamd and Exim\n"
    "  --http ADDR           serve /v1/scan, /v1/validate, /healthz and /metrics\n"
    "  --config FILE         read listeners, actions, limits and the site policy\n"
    "  --rules FILE_OR_DIR   add rule packs to the built-in ones\n"
    "  -j, --jobs N          worker processes (default: one per core)\n"
    "  --mark-only           mark and log, but let all mail through\n"
    "  --user NAME           whom root becomes (default: mhtscan, or else nobody)\n"
    "  --token-file FILE     the bearer token for HTTP, needed off loopback\n"
    "  --max-input SIZE      bytes of one message; sizes take K, M or G (150M)\n"
    "  --max-seconds N       time for one message (10)\n"
    "  --max-depth N, --max-parts N, --max-header-field SIZE, --max-unpacked SIZE\n"
    "                        as for mhtscan\n"
    "  --check               check the configuration and the rules, and exit\n"
    "  -h, --help; -V, --version\n"
    "\n"
    "It stays in the foreground and logs to standard error. SIGHUP reloads the\n"
    "configuration and the rules; SIGTERM answers the messages in hand and exits.\n";

static constexpr int OPTION_LISTENER = 256; /* plus a service */
enum option_id {
    OPTION_CONFIG = OPTION_LISTENER + SERVICES,
    OPTION_RULES,
    OPTION_JOBS,
    OPTION_MARK_ONLY,
    OPTION_USER,
    OPTION_TOKEN_FILE,
    OPTION_LIMIT,
};
static constexpr int OPTION_TASK = OPTION_LIMIT + 1; /* plus a task */

static const struct option options[] = {
    {"milter", required_argument, NULL, OPTION_LISTENER + SERVICE_MILTER},
    {"clamd", required_argument, NULL, OPTION_LISTENER + SERVICE_CLAMD},
    {"http", required_argument, NULL, OPTION_LISTENER + SERVICE_HTTP},
    {"config", required_argument, NULL, OPTION_CONFIG},
    {"rules", required_argument, NULL, OPTION_RULES},
    {"jobs", required_argument, NULL, OPTION_JOBS},
    {"mark-only", no_argument, NULL, OPTION_MARK_ONLY},
    {"user", required_argument, NULL, OPTION_USER},
    {"token-file", required_argument, NULL, OPTION_TOKEN_FILE},
    {"max-input", required_argument, NULL, OPTION_LIMIT},
    {"max-depth", required_argument, NULL, OPTION_LIMIT},
    {"max-parts", required_argument, NULL, OPTION_LIMIT},
    {"max-header-field", required_argument, NULL, OPTION_LIMIT},
    {"max-unpacked", required_argument, NULL, OPTION_LIMIT},
    {"max-seconds", required_argument, NULL, OPTION_LIMIT},
    {"check", no_argument, NULL, OPTION_TASK + TASK_CHECK},
    {"help", no_argument, NULL, OPTION_TASK + TASK_HELP},
    {"version", no_argument, NULL, OPTION_TASK + TASK_VERSION},
    {0},
};

static void set_once(const char **value, const char *name, struct buf *errors) {
    if (*value)
        buf_printf(errors, "--%s is given twice\n", name);
    *value = optarg;
}

static void add_limit(struct arguments *arguments, const char *name) {
    struct limit_argument limit = {name, optarg};
    buf_add(&arguments->limits, span_of(&limit, sizeof limit));
}

/* The letters that mhtscan has for the same options. */
static int long_form(int id) {
    return id == 'h'   ? OPTION_TASK + TASK_HELP
           : id == 'V' ? OPTION_TASK + TASK_VERSION
           : id == 'j' ? OPTION_JOBS
                       : id;
}

static enum task parse(int count, char **words, struct arguments *arguments, const char **paths,
                       struct buf *errors) {
    enum task task = TASK_SERVE;
    arguments->sources.paths = paths;
    for (int id, index = 0; (id = getopt_long(count, words, "hVj:", options, &index)) != -1;) {
        const char *name = options[index].name;
        id = long_form(id);
        if (id > OPTION_TASK)
            task = (enum task)(id - OPTION_TASK);
        else if (id < OPTION_LISTENER)
            buf_printf(errors, "try 'mhtscand --help'\n");
        else if (id < OPTION_CONFIG)
            set_once(&arguments->addresses[id - OPTION_LISTENER], name, errors);
        else if (id == OPTION_CONFIG)
            set_once(&arguments->sources.config, name, errors);
        else if (id == OPTION_USER)
            set_once(&arguments->user, name, errors);
        else if (id == OPTION_TOKEN_FILE)
            set_once(&arguments->token_file, name, errors);
        else if (id == OPTION_RULES)
            paths[arguments->sources.path_count++] = optarg;
        else if (id == OPTION_LIMIT)
            add_limit(arguments, name + strlen("max-"));
        else if (id == OPTION_MARK_ONLY)
            arguments->mark_only = true;
        else if (!span_to_size(span_cstr(optarg), &arguments->workers) || !arguments->workers ||
                 arguments->workers > MAX_WORKERS)
            buf_printf(errors, "--jobs must be from 1 to %d\n", MAX_WORKERS);
    }
    if (optind < count)
        buf_printf(errors, "unexpected argument %s\n", QUOTE(span_cstr(words[optind])));
    return task;
}

static bool run(enum task task, const struct arguments *arguments, struct buf *errors) {
    if (task == TASK_HELP || task == TASK_VERSION)
        return fputs(task == TASK_HELP ? usage : "mhtscand " MHTSCAN_VERSION "\n", stdout) >= 0;
    struct generation *first = generation_load(arguments, errors);
    if (!first)
        return false;
    if (task == TASK_SERVE)
        return server_run(arguments, first, errors);
    generation_free(first);
    return puts("The configuration and the rules are in order.") >= 0;
}

/* Otherwise a client's socket could become standard error, and get the log. */
static void fill_standard_descriptors(void) {
    int fd;
    do
        fd = open("/dev/null", O_RDWR);
    while (fd >= 0 && fd <= STDERR_FILENO);
    if (fd >= 0)
        close(fd);
}

int main(int count, char **words) {
    fill_standard_descriptors();
    signal(SIGHUP, SIG_IGN); /* until the server takes it over */
    struct budget budget;
    budget_start_unlimited(&budget);
    struct arena arena = arena_on(&budget);
    struct buf errors = buf_on(&arena);
    struct arguments arguments = {.limits = buf_on(&arena)};
    const char **paths = ARENA_ARRAY(&arena, const char *, (size_t)count);
    enum task task = paths ? parse(count, words, &arguments, paths, &errors) : TASK_HELP;
    bool succeeded = paths && !errors.len && run(task, &arguments, &errors);
    for (span rest = buf_span(&errors); rest.len;) {
        span line = span_cut(&rest, '\n');
        fprintf(stderr, "mhtscand: %.*s\n", (int)line.len, line.ptr);
    }
    arena_free(&arena);
    return succeeded ? EXIT_SUCCESS : EXIT_TROUBLE;
}
