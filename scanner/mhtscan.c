/* The public library: options and results in plain C, over the pipeline. */
#include "scanner/mhtscan.h"

#include "reports/render.h"
#include "scanner/limits.h"
#include "scanner/scanner.h"

#include <openssl/crypto.h>
#include <stdlib.h>

struct mhtscan {
    struct budget budget;
    struct arena settings, results;
    struct buf rule_paths, passwords, ignored, error, rendered;
    const char *config;
    struct scan_options options;
    struct ruleset *rules;
    struct scanner *scanner;
    const struct report *report;
    struct mhtscan_result result;
};

const char *mhtscan_version(void) {
    return MHTSCAN_VERSION;
}

static void unload(struct scanner *scanner, struct ruleset *rules) {
    scanner_free(scanner);
    if (rules)
        ruleset_free(rules);
}

/* Builds the new rules beside the old, which stay if that fails. */
static bool load(struct mhtscan *self, const char *config) {
    struct rule_sources sources = {.paths = BUF_ITEMS(&self->rule_paths, const char *),
                                   .path_count = BUF_COUNT(&self->rule_paths, const char *),
                                   .config = config};
    /* Or OpenSSL would open its configuration during some scan. */
    OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL);
    struct ruleset *rules = ruleset_load(&sources, &self->error);
    struct scanner *scanner = rules ? scanner_new(rules) : NULL;
    if (!scanner) {
        unload(NULL, rules);
        return false;
    }
    unload(self->scanner, self->rules);
    self->scanner = scanner;
    self->rules = rules;
    self->config = config;
    self->report = NULL;
    return true;
}

struct mhtscan *mhtscan_new(void) {
    struct mhtscan *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    budget_start_unlimited(&self->budget);
    self->settings = self->results = arena_on(&self->budget);
    self->rule_paths = self->passwords = self->ignored = self->error = buf_on(&self->settings);
    self->rendered = buf_on(&self->results);
    self->options.limits = DEFAULT_LIMITS;
    if (load(self, NULL))
        return self;
    mhtscan_free(self);
    return NULL;
}

void mhtscan_free(struct mhtscan *scanner) {
    if (!scanner)
        return;
    unload(scanner->scanner, scanner->rules);
    arena_free(&scanner->settings);
    arena_free(&scanner->results);
    free(scanner);
}

static const char *terminated(struct buf *text) {
    unsigned char *end = buf_reserve(text, 1);
    if (!end || text->failed)
        return NULL;
    *end = 0;
    return (const char *)text->ptr;
}

const char *mhtscan_error(const struct mhtscan *scanner) {
    return scanner->error.len && !scanner->error.failed ? (const char *)scanner->error.ptr
                                                        : "out of memory";
}

static bool refuse(struct mhtscan *self, span option, span value, const char *wanted) {
    buf_printf(&self->error, "%s must be %s, not %s", QUOTE(option), wanted, QUOTE(value));
    return false;
}

static bool add_rules(struct mhtscan *self, const char *path) {
    buf_add(&self->rule_paths, span_of(&path, sizeof path));
    if (self->rule_paths.failed)
        return false;
    bool loaded = load(self, self->config);
    self->rule_paths.len -= loaded ? 0 : sizeof path;
    return loaded;
}

static bool read_config(struct mhtscan *self, const char *path) {
    struct limits limits = self->options.limits;
    struct tree_file file = {.arena = &self->settings, .errors = &self->error, .name = path};
    limits_load(&limits, &file, tree_read_config(&file));
    if (self->error.len || !load(self, path))
        return false;
    self->options.limits = limits;
    return true;
}

static bool set_flag(struct mhtscan *self, span option, span value, bool *flag) {
    int choice = word_index("no yes", value);
    if (choice < 0)
        return refuse(self, option, value, "yes or no");
    *flag = choice;
    return true;
}

static bool set(struct mhtscan *self, span option, span value) {
    enum { RULES, CONFIG, PROFILE, BASE_URL, PASSWORD, IGNORE, MD5, SHA1 };
    int choice = word_index("rules config profile base-url password ignore md5 sha1", option);
    struct buf *list = choice == PASSWORD ? &self->passwords : &self->ignored;
    switch (choice) {
    case RULES:
        return add_rules(self, (const char *)value.ptr);
    case CONFIG:
        return read_config(self, (const char *)value.ptr);
    case PROFILE:
        choice = word_index("auto archive mail", value);
        if (choice >= 0)
            self->options.profile = (enum profile)choice;
        return choice >= 0 || refuse(self, option, value, "auto, archive or mail");
    case BASE_URL:
        self->options.base_url = value;
        return true;
    case PASSWORD:
    case IGNORE:
        buf_add(list, span_of(&value, sizeof value));
        return !list->failed;
    case MD5:
    case SHA1:
        return set_flag(self, option, value,
                        choice == MD5 ? &self->options.md5 : &self->options.sha1);
    default:
        break;
    }
    span limit = span_from(option, sizeof "max-" - 1);
    if (!span_istarts(option, SPAN("max-")) || word_index(LIMIT_NAMES, limit) < 0) {
        buf_printf(&self->error, "there is no option %s", QUOTE(option));
        return false;
    }
    const char *wanted = limits_set(&self->options.limits, limit, value);
    return !wanted || refuse(self, option, value, wanted);
}

int mhtscan_set(struct mhtscan *scanner, const char *option, const char *value) {
    buf_free(&scanner->error);
    span copy = arena_copy(&scanner->settings, span_cstr(value ? value : ""));
    bool done = copy.ptr && set(scanner, span_cstr(option), copy);
    terminated(&scanner->error);
    return done ? 0 : -1;
}

static const char *visible(struct mhtscan *self, span text) {
    self->rendered.len = 0;
    utf8_add_visible(&self->rendered, text);
    span copy = arena_copy(&self->results, buf_span(&self->rendered));
    return copy.ptr ? (const char *)copy.ptr : "";
}

static void fill_result(struct mhtscan *self, const struct report *report) {
    size_t findings = BUF_COUNT(&report->findings, struct finding);
    size_t deviations = BUF_COUNT(&report->deviations, struct deviation *);
    struct mhtscan_entry *entry =
        ARENA_ARRAY(&self->results, struct mhtscan_entry, findings + deviations);
    self->result = (struct mhtscan_result){.verdict = (enum mhtscan_verdict)report->verdict,
                                           .complete = entry && !report->gap_reasons,
                                           .conforming = report->conforming};
    if (!entry) {
        if (self->result.verdict == MHTSCAN_CLEAN)
            self->result.verdict = MHTSCAN_INCOMPLETE;
        return;
    }
    self->result.findings = entry;
    self->result.finding_count = findings;
    self->result.deviations = entry + findings;
    self->result.deviation_count = deviations;
    for (size_t i = 0; i < findings; i++) {
        const struct finding *finding = BUF_ITEMS(&report->findings, const struct finding) + i;
        *entry++ = (struct mhtscan_entry){visible(self, finding->id),
                                          severity_name(finding->severity),
                                          visible(self, finding->part->path),
                                          visible(self, finding->message),
                                          finding->place.offset,
                                          finding->line,
                                          finding->count};
    }
    for (size_t i = 0; i < deviations; i++) {
        const struct deviation *deviation = BUF_ITEMS(&report->deviations, struct deviation *)[i];
        *entry++ = (struct mhtscan_entry){check_info(deviation->check)->id,
                                          level_name(deviation->level),
                                          visible(self, deviation->part->path),
                                          visible(self, deviation->message),
                                          deviation->place.offset,
                                          deviation->line,
                                          deviation->count};
    }
}

static const struct mhtscan_result *run(struct mhtscan *self, enum scan_mode mode, span bytes,
                                        const char *name) {
    arena_free(&self->results);
    self->rendered = buf_on(&self->results);
    self->options.mode = mode;
    self->options.passwords = BUF_ITEMS(&self->passwords, const span);
    self->options.password_count = BUF_COUNT(&self->passwords, span);
    self->options.ignore = BUF_ITEMS(&self->ignored, const span);
    self->options.ignore_count = BUF_COUNT(&self->ignored, span);
    struct scan_input input = {.bytes = bytes, .path = span_cstr(name ? name : "-")};
    self->report = scanner_run(self->scanner, &input, &self->options, NULL);
    fill_result(self, self->report);
    return &self->result;
}

const struct mhtscan_result *mhtscan_scan(struct mhtscan *scanner, const void *data, size_t size,
                                          const char *name) {
    return run(scanner, MODE_SCAN, span_of(data, size), name);
}

const struct mhtscan_result *mhtscan_validate(struct mhtscan *scanner, const void *data,
                                              size_t size, const char *name) {
    return run(scanner, MODE_VALIDATE, span_of(data, size), name);
}

const char *mhtscan_render(struct mhtscan *scanner, const char *format) {
    buf_free(&scanner->error);
    buf_free(&scanner->rendered);
    int choice = word_index("json text", span_cstr(format));
    if (choice < 0 || !scanner->report) {
        if (choice < 0)
            refuse(scanner, SPAN("format"), span_cstr(format), "json or text");
        else
            buf_add(&scanner->error, SPAN("nothing has been scanned since the rules were loaded"));
        terminated(&scanner->error);
        return NULL;
    }
    render_report(&scanner->rendered, scanner->report,
                  &(struct render_options){.format = choice ? FORMAT_TEXT : FORMAT_JSON,
                                           .fail_severity = SEVERITY_MEDIUM,
                                           .fail_level = LEVEL_ERROR});
    return terminated(&scanner->rendered);
}
