/* Reads the `daemon` section of the configuration file and checks the settings as a whole. */
#include "scanner/daemon/config.h"

#include "rules/engine/yaml_tree.h"
#include "scanner/limits.h"

#include <limits.h>
#include <stdlib.h>

#define LISTENER_KEYS "listen socket_mode socket_group connections idle_seconds "

enum { MAX_COUNT = 1000000, MIN_TOKEN = 16 };

const char *service_name(enum service service) {
    static const char *const names[] = {"milter", "clamd", "http"};
    return names[service];
}

static struct config default_config(struct arena *arena) {
    struct config config = {
        /* A milter connection lasts as long as its SMTP session, however slow the sender is. */
        .services[SERVICE_MILTER] = {.idle_seconds = 3600,
                                     .actions = {ACTION_REJECT, ACTION_TEMPFAIL, ACTION_QUARANTINE,
                                                 ACTION_QUARANTINE, ACTION_DELIVER, ACTION_DELIVER,
                                                 ACTION_DELIVER}},
        .services[SERVICE_CLAMD] = {.idle_seconds = 60,
                                    .actions = {ACTION_FOUND, ACTION_ERROR, ACTION_FOUND,
                                                ACTION_FOUND, ACTION_FOUND, ACTION_OK, ACTION_OK}},
        .services[SERVICE_HTTP] = {.idle_seconds = 60},
        .limits = DEFAULT_LIMITS,
        .workers = pool_default_workers(),
        .queue = 1024,
        .queue_seconds = 30,
        .drain_seconds = 30,
        .header = SPAN("X-Mhtscan"),
        .folders = buf_on(arena),
    };
    for (enum service service = 0; service < SERVICES; service++) {
        config.services[service].socket_mode = 0660;
        config.services[service].connections = 512;
    }
    config.limits.input = 150 << 20;
    config.limits.seconds = 10;
    return config;
}

static const char *read_string(struct tree_file *file, const struct tree *map, const char *key) {
    return (const char *)tree_text(file, tree_get(map, key)).ptr;
}

static void read_count(struct tree_file *file, const struct tree *map, const char *key, size_t most,
                       size_t *value) {
    const struct tree *node = tree_get(map, key);
    if (tree_number(file, node, value) && (*value < 1 || *value > most))
        tree_error(file, node->line, "%s must be from 1 to %zu", key, most);
}

static void read_mode(struct tree_file *file, const struct tree *node, size_t *mode) {
    const char *text = (const char *)tree_text(file, node).ptr;
    if (!text)
        return;
    char *end;
    *mode = strtoul(text, &end, 8);
    if (end == text || *end || *mode > 0777)
        tree_error(file, node->line, "socket_mode must be octal, such as 0660");
}

static void read_listener(struct tree_file *file, const struct tree *map,
                          struct service_config *service) {
    const char *address = read_string(file, map, "listen");
    const char *fault = address ? address_parse(&service->address, address) : NULL;
    if (fault)
        tree_error(file, tree_get(map, "listen")->line, "%s", fault);
    read_mode(file, tree_get(map, "socket_mode"), &service->socket_mode);
    service->socket_group = read_string(file, map, "socket_group");
    read_count(file, map, "connections", MAX_COUNT, &service->connections);
    read_count(file, map, "idle_seconds", MAX_COUNT, &service->idle_seconds);
}

static void read_actions(struct tree_file *file, const struct tree *map, const char *words,
                         enum action first, enum action *actions) {
    if (!tree_check_keys(file, map, OUTCOME_WORDS))
        return;
    for (size_t i = 0; i < map->count; i++) {
        int outcome = word_index(OUTCOME_WORDS, map->entries[i].key);
        int action = tree_choice(file, map->entries[i].value, "action", words);
        if (outcome >= 0 && action >= 0)
            actions[outcome] = first + (unsigned)action;
    }
}

static void read_header(struct tree_file *file, const struct tree *node, span *header) {
    span name = tree_text(file, node);
    if (!name.ptr)
        return;
    bool valid = name.len && name.len <= MAX_HEADER_NAME;
    for (size_t i = 0; i < name.len; i++)
        valid &= ascii_is_alnum(name.ptr[i]) || name.ptr[i] == '-';
    if (!valid)
        tree_error(file, node->line, "a header name has at most %d letters, digits and hyphens",
                   MAX_HEADER_NAME);
    *header = name;
}

static void add_folder(struct buf *folders, span path) {
    while (span_ends(path, SPAN("/")))
        path.len--;
    path = arena_copy(folders->arena, path);
    folders->failed |= !path.ptr;
    buf_add(folders, span_of(&path, sizeof path));
}

/* Some clients resolve links in a path and some do not, so a folder goes by both names. */
static void read_folders(struct tree_file *file, const struct tree *list, struct buf *folders) {
    for (size_t i = 0; i < tree_count(list); i++) {
        span path = tree_text(file, tree_item(list, i));
        char resolved[PATH_MAX];
        if (!span_starts(path, SPAN("/"))) {
            tree_error(file, tree_item(list, i)->line, "a folder's path must begin with /");
            continue;
        }
        add_folder(folders, path);
        if (realpath((const char *)path.ptr, resolved))
            add_folder(folders, span_cstr(resolved));
    }
}

static void read_size(struct tree_file *file, const struct tree *node, size_t *value) {
    span text = tree_text(file, node);
    if (text.ptr && (!size_parse(text, value) || !*value))
        tree_error(file, node->line, "expected a size such as 512M");
}

static void read_section(struct tree_file *file, const struct tree *map, struct config *config,
                         const char **token_file) {
    if (!tree_check_keys(file, map,
                         "milter clamd http user workers mark_only queue queue_seconds "
                         "buffered_bytes drain_seconds"))
        return;
    config->user = read_string(file, map, "user");
    read_count(file, map, "workers", MAX_WORKERS, &config->workers);
    tree_flag(file, tree_get(map, "mark_only"), &config->mark_only);
    read_count(file, map, "queue", MAX_COUNT, &config->queue);
    read_count(file, map, "queue_seconds", MAX_COUNT, &config->queue_seconds);
    read_count(file, map, "drain_seconds", MAX_COUNT, &config->drain_seconds);
    read_size(file, tree_get(map, "buffered_bytes"), &config->buffered_bytes);

    const struct tree *milter = tree_get(map, "milter");
    if (tree_check_keys(file, milter, LISTENER_KEYS "actions header")) {
        read_listener(file, milter, &config->services[SERVICE_MILTER]);
        read_actions(file, tree_get(milter, "actions"), MILTER_ACTION_WORDS, ACTION_DELIVER,
                     config->services[SERVICE_MILTER].actions);
        read_header(file, tree_get(milter, "header"), &config->header);
    }
    const struct tree *clamd = tree_get(map, "clamd");
    if (tree_check_keys(file, clamd, LISTENER_KEYS "actions folders")) {
        read_listener(file, clamd, &config->services[SERVICE_CLAMD]);
        read_actions(file, tree_get(clamd, "actions"), CLAMD_ACTION_WORDS, ACTION_OK,
                     config->services[SERVICE_CLAMD].actions);
        read_folders(file, tree_get(clamd, "folders"), &config->folders);
    }
    const struct tree *http = tree_get(map, "http");
    if (tree_check_keys(file, http, LISTENER_KEYS "token_file")) {
        read_listener(file, http, &config->services[SERVICE_HTTP]);
        *token_file = read_string(file, http, "token_file");
    }
}

static span read_token(struct tree_file file) {
    span text = tree_read(&file);
    if (!text.ptr)
        return NO_SPAN;
    span byte_order_mark = SPAN("\xef\xbb\xbf");
    span token = span_trim(span_from(text, span_starts(text, byte_order_mark) ? 3 : 0));
    bool valid = token.len >= MIN_TOKEN;
    for (size_t i = 0; i < token.len; i++)
        valid &= token.ptr[i] > ' ' && token.ptr[i] < 0x7f;
    if (!valid)
        tree_error(&file, 0, "a token is one word of at least %d ASCII characters", MIN_TOKEN);
    return token;
}

static void apply_arguments(struct config *config, const struct arguments *arguments,
                            struct buf *errors) {
    for (enum service service = 0; service < SERVICES; service++) {
        const char *text = arguments->addresses[service];
        const char *fault = text ? address_parse(&config->services[service].address, text) : NULL;
        if (fault)
            buf_printf(errors, "--%s %s: %s\n", service_name(service), QUOTE(span_cstr(text)),
                       fault);
    }
    FOR_EACH(const struct limit_argument, limit, &arguments->limits) {
        const char *wanted =
            limits_set(&config->limits, span_cstr(limit->name), span_cstr(limit->value));
        if (wanted)
            buf_printf(errors, "--max-%s must be %s\n", limit->name, wanted);
    }
    if (arguments->user)
        config->user = arguments->user;
    if (arguments->workers)
        config->workers = arguments->workers;
    config->mark_only |= arguments->mark_only;
}

static void check_whole(struct config *config, struct buf *errors) {
    bool listens = false;
    for (enum service service = 0; service < SERVICES; service++)
        listens |= config->services[service].address.text != NULL;
    if (!listens)
        buf_printf(errors, "there is nothing to listen on: give --milter, --clamd or --http, or a "
                           "--config file that has a listener\n");
    const struct address *http = &config->services[SERVICE_HTTP].address;
    if (http->text && !address_is_local(http) && !config->token.ptr)
        buf_printf(errors,
                   "HTTP on %s is not on loopback, so it needs a token: give --token-file, "
                   "or token_file in the configuration\n",
                   http->text);
    if (!config->buffered_bytes)
        config->buffered_bytes = size_max(512 << 20, size_mul(config->limits.input, 2));
    /* Such a message would be put off for ever. */
    if (config->buffered_bytes < config->limits.input)
        buf_printf(errors,
                   "buffered_bytes (%zu) is too little for a message at the input limit "
                   "(%zu)\n",
                   config->buffered_bytes, config->limits.input);
}

bool config_load(struct config *config, const struct arguments *arguments, struct arena *arena,
                 struct buf *errors) {
    size_t before = errors->len;
    *config = default_config(arena);
    struct tree_file file = {.arena = arena, .errors = errors, .name = arguments->sources.config};
    const char *token_file = NULL;
    if (file.name) {
        const struct tree *root = tree_read_config(&file);
        limits_load(&config->limits, &file, root);
        read_section(&file, tree_get(root, "daemon"), config, &token_file);
    }
    apply_arguments(config, arguments, errors);
    file.name = arguments->token_file ? arguments->token_file : token_file;
    if (file.name)
        config->token = read_token(file);
    if (errors->len == before)
        check_whole(config, errors);
    return errors->len == before && !errors->failed && !config->folders.failed;
}
