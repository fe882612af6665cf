/* The clamd protocol, as its clients use it. A command that begins with "z" ends in NUL, as do its
 * replies; any other ends in a line feed. Clients look for FOUND, OK and ERROR anywhere in a reply,
 * and Exim reads only once, so replies are short and hold nothing from a message. */
#include "scanner/daemon/log.h"
#include "scanner/daemon/server.h"
#include "scanner/daemon/walk.h"

#include <limits.h>
#include <stdio.h>

enum { MAX_COMMAND = PATH_MAX + 32 };

enum phase {
    PHASE_COMMAND,
    PHASE_STREAM,
    PHASE_DESCRIPTOR, /* FILDES is waiting for its byte */
    PHASE_WALK,
    PHASE_SCAN, /* of a stream or a descriptor */
};

/* How much a reply matters, where several files get only one. */
enum weight { WEIGHT_OK, WEIGHT_ENCRYPTED, WEIGHT_ERROR, WEIGHT_FOUND };

struct clamd {
    enum phase phase;
    unsigned char terminator;
    bool in_session;
    size_t number; /* of the request in the session */

    size_t chunk_left;
    bool refused; /* the stream has had its answer, and the rest is skipped */
    char label[24];

    struct walk walk;
    size_t root_size;
    bool lists_each; /* file that is not OK */
    enum weight worst;
    struct buf line, worst_line;
};

static void reply(struct connection *connection, span text) {
    const struct clamd *clamd = connection->state;
    if (clamd->in_session)
        buf_printf(&connection->out, "%zu: ", clamd->number);
    buf_add(&connection->out, text);
    buf_add_byte(&connection->out, clamd->terminator);
    connection->out.failed |= clamd->line.failed || clamd->worst_line.failed;
}

static void end_command(struct connection *connection) {
    struct clamd *clamd = connection->state;
    clamd->phase = PHASE_COMMAND;
    connection->finished |= !clamd->in_session;
}

static void reply_and_end(struct connection *connection, span text) {
    reply(connection, text);
    end_command(connection);
}

static void begin_line(struct buf *line, span label) {
    line->len = 0;
    for (size_t i = 0; i < label.len; i++)
        buf_add_byte(line, label.ptr[i] < ' ' ? '?' : label.ptr[i]);
    buf_add(line, SPAN(": "));
}

static enum weight describe_error(struct buf *line, span label, span error) {
    begin_line(line, span_find(label, 0, SPAN("FOUND")) == NO_OFFSET ? label : SPAN("file"));
    buf_add(line, error);
    buf_add(line, SPAN(". ERROR"));
    return WEIGHT_ERROR;
}

static const char *name_prefix(enum outcome outcome) {
    switch (outcome) {
    case OUTCOME_FAILURE:
        return "Heuristics.Limits.Exceeded.failure-";
    case OUTCOME_LIMIT:
        return "Heuristics.Limits.Exceeded.";
    case OUTCOME_DAMAGED:
        return "Heuristics.Limits.Exceeded.damaged-";
    case OUTCOME_ENCRYPTED:
        return "Heuristics.Encrypted.";
    default:
        return "Mhtscan.";
    }
}

static enum weight describe(struct buf *line, span label, const struct decision *decision) {
    if (decision->action == ACTION_ERROR) {
        char text[100];
        span outcome = outcome_name(decision->outcome);
        /* A rule's id could hold a word that clients look for; our own kinds of failure cannot. */
        span cause = decision->outcome == OUTCOME_FAILURE ? decision->cause : outcome;
        snprintf(text, sizeof text, "Not passed by mhtscan (%.*s)", (int)cause.len, cause.ptr);
        return describe_error(line, label, span_cstr(text));
    }
    begin_line(line, label);
    if (decision->action == ACTION_OK) {
        buf_add(line, SPAN("OK"));
        return WEIGHT_OK;
    }
    buf_add(line, span_cstr(name_prefix(decision->outcome)));
    for (size_t i = 0; i < decision->cause.len; i++)
        buf_add_byte(line, decision->cause.ptr[i] == '_' ? '-' : decision->cause.ptr[i]);
    buf_add(line, SPAN(" FOUND"));
    return decision->outcome == OUTCOME_ENCRYPTED ? WEIGHT_ENCRYPTED : WEIGHT_FOUND;
}

static void note_file(struct connection *connection, enum weight weight) {
    struct clamd *clamd = connection->state;
    if (weight != WEIGHT_OK && clamd->lists_each)
        reply(connection, buf_span(&clamd->line));
    if (weight <= clamd->worst)
        return;
    clamd->worst = weight;
    clamd->worst_line.len = 0;
    buf_add(&clamd->worst_line, buf_span(&clamd->line));
}

static void answer(struct connection *connection, const struct job_result *result) {
    struct clamd *clamd = connection->state;
    const struct config *config = server_config(connection->server);
    /* Clients hand over every part, empty ones too, and nothing in those has gone unread. */
    static const struct job_result nothing = {.verdict = VERDICT_CLEAN};
    if (!connection->request.size && outcome_of(result) == OUTCOME_DAMAGED)
        result = &nothing;
    struct decision decision =
        outcome_decide(result, config->services[SERVICE_CLAMD].actions, config->mark_only);
    log_scan(connection, result, &decision, NO_SPAN);
    if (clamd->phase == PHASE_WALK) {
        note_file(connection, describe(&clamd->line, buf_span(&clamd->walk.path), &decision));
        return;
    }
    describe(&clamd->line, span_cstr(clamd->label), &decision);
    reply(connection, buf_span(&clamd->line));
    connection->heard_out = clamd->phase == PHASE_SCAN && !clamd->in_session;
    if (clamd->phase == PHASE_SCAN || !clamd->in_session)
        end_command(connection);
}

static void take_entry(struct connection *connection, struct walk_entry entry) {
    struct clamd *clamd = connection->state;
    span path = buf_span(&clamd->walk.path);
    if (entry.error) {
        note_file(connection, describe_error(&clamd->line, path, span_cstr(entry.error)));
    } else if (entry.descriptor >= 0) {
        request_begin(&connection->request);
        connection->request.job.input.path = path;
        request_submit_file(&connection->request, entry.descriptor, entry.size);
    }
}

static void begin_walk(struct connection *connection, span path, bool lists_each) {
    struct clamd *clamd = connection->state;
    clamd->phase = PHASE_WALK;
    clamd->root_size = path.len;
    clamd->lists_each = lists_each && !clamd->in_session;
    clamd->worst = WEIGHT_OK;
    take_entry(connection,
               walk_start(&clamd->walk, &server_config(connection->server)->folders, path));
}

static void step_walk(struct connection *connection) {
    struct clamd *clamd = connection->state;
    if (clamd->walk.depth && (clamd->lists_each || clamd->worst != WEIGHT_FOUND)) {
        take_entry(connection, walk_next(&clamd->walk));
        return;
    }
    walk_end(&clamd->walk);
    if (clamd->worst == WEIGHT_OK) {
        describe(&clamd->line, span_sub(buf_span(&clamd->walk.path), 0, clamd->root_size),
                 &(struct decision){.action = ACTION_OK});
        reply(connection, buf_span(&clamd->line));
    } else if (!clamd->lists_each) {
        reply(connection, buf_span(&clamd->worst_line));
    }
    end_command(connection);
}

/* The descriptor comes with one more byte or, from some clients, with the command itself. */
static bool step_descriptor(struct connection *connection, span *input) {
    struct clamd *clamd = connection->state;
    int descriptor = descriptors_take(&connection->descriptors);
    if (descriptor < 0 && !input->len)
        return false;
    *input = span_from(*input, 1);
    if (descriptor < 0) {
        reply_and_end(connection, SPAN("fd: No file descriptor received. ERROR"));
        return true;
    }
    snprintf(clamd->label, sizeof clamd->label, "fd[%d]", descriptor);
    struct walk_entry file = walk_check_file(descriptor);
    if (file.error) {
        describe_error(&clamd->line, span_cstr(clamd->label), span_cstr(file.error));
        reply_and_end(connection, buf_span(&clamd->line));
        return true;
    }
    clamd->phase = PHASE_SCAN;
    request_begin(&connection->request);
    request_submit_file(&connection->request, file.descriptor, file.size);
    return true;
}

static bool step_stream(struct connection *connection, span *input) {
    struct clamd *clamd = connection->state;
    struct request *request = &connection->request;
    if (input->len < (clamd->chunk_left ? 1 : sizeof(uint32_t)))
        return false;
    if (clamd->chunk_left) {
        span data = span_sub(*input, 0, clamd->chunk_left);
        *input = span_from(*input, data.len);
        clamd->chunk_left -= data.len;
        if (!clamd->refused)
            request_add(request, data);
    } else {
        clamd->chunk_left = span_be32(*input, 0);
        *input = span_from(*input, sizeof(uint32_t));
        if (!clamd->chunk_left) {
            clamd->phase = clamd->refused ? PHASE_COMMAND : PHASE_SCAN;
            if (!clamd->refused)
                request_submit(request);
            return true;
        }
        if (!clamd->refused)
            request_expect(request, clamd->chunk_left);
    }
    if (request_is_refused(request)) {
        clamd->refused = true;
        request_submit(request);
    }
    return true;
}

/* Clients insist on ClamAV's form. They take a new database number as a reason to drop what they
 * have cached, so it comes from the hash of the rules. */
static void add_version(struct buf *line, const struct generation *generation) {
    span hash = ruleset_sha256(generation->rules);
    unsigned number = 0;
    for (size_t i = 0; i < 6; i++)
        number = number * 16 + (unsigned)ascii_hex_value(span_at(hash, i));
    struct tm utc = {0};
    char date[32];
    gmtime_r(&generation->loaded, &utc);
    strftime(date, sizeof date, "%a %b %e %T %Y", &utc);
    line->len = 0;
    buf_printf(line, "ClamAV 1.0.0/%u/%s", number, date);
}

#define IS(word) span_eq(command, SPAN(word))

static span simple_reply(struct connection *connection, span command) {
    struct clamd *clamd = connection->state;
    if (IS("PING"))
        return SPAN("PONG");
    if (IS("RELOAD")) {
        connection->server->reload_wanted = true;
        return SPAN("RELOADING");
    }
    if (IS("VERSION") || IS("VERSIONCOMMANDS")) {
        add_version(&clamd->line, server_generation(connection->server));
        if (IS("VERSIONCOMMANDS"))
            buf_add(&clamd->line, SPAN("| COMMANDS: SCAN RELOAD PING CONTSCAN VERSIONCOMMANDS "
                                       "VERSION END MULTISCAN FILDES IDSESSION INSTREAM "
                                       "ALLMATCHSCAN"));
        return buf_span(&clamd->line);
    }
    /* Whatever follows a command that we do not know cannot be trusted to be commands. */
    connection->finished = true;
    return IS("SHUTDOWN") || IS("STATS") ? SPAN("COMMAND UNAVAILABLE") : SPAN("UNKNOWN COMMAND");
}

static void take_command(struct connection *connection, span argument) {
    struct clamd *clamd = connection->state;
    span command = span_cut(&argument, ' ');
    clamd->number++;
    if (argument.len && (IS("SCAN") || IS("CONTSCAN") || IS("MULTISCAN") || IS("ALLMATCHSCAN"))) {
        begin_walk(connection, argument, !IS("SCAN"));
    } else if (IS("INSTREAM")) {
        clamd->phase = PHASE_STREAM;
        clamd->refused = false;
        snprintf(clamd->label, sizeof clamd->label, "stream");
        request_begin(&connection->request);
    } else if (IS("FILDES")) {
        clamd->phase = PHASE_DESCRIPTOR;
    } else if (IS("IDSESSION") && !clamd->in_session) {
        clamd->in_session = true;
        clamd->number = 0;
    } else if (IS("END") && clamd->in_session) {
        connection->finished = true;
    } else {
        reply_and_end(connection, simple_reply(connection, command));
    }
}

static bool step_command(struct connection *connection, span *input) {
    struct clamd *clamd = connection->state;
    if (!clamd->line.arena)
        clamd->line = clamd->worst_line = clamd->walk.path = buf_on(&connection->server->arena);
    while (clamd->in_session && span_starts(*input, SPAN("\0")))
        *input = span_from(*input, 1); /* of FILDES */
    if (!input->len)
        return false;
    bool prefixed = input->ptr[0] == 'z' || input->ptr[0] == 'n';
    clamd->terminator = input->ptr[0] == 'z' ? '\0' : '\n';
    size_t end = span_find_byte(span_sub(*input, 0, MAX_COMMAND), 0, clamd->terminator);
    /* As with clamd, a command of the old kind without a path needs no terminator. */
    span command = *input;
    if (end == NO_OFFSET && !prefixed &&
        (connection->ended || IS("PING") || IS("VERSION") || IS("RELOAD")))
        end = input->len;
    if (end == NO_OFFSET && input->len < MAX_COMMAND)
        return false;
    command = end == NO_OFFSET ? SPAN("") : span_between(*input, prefixed, end);
    if (clamd->terminator && span_ends(command, SPAN("\r")))
        command.len--;
    *input = span_from(*input, size_add(end, 1));
    take_command(connection, command);
    return true;
}

static bool step(struct connection *connection, span *input) {
    const struct clamd *clamd = connection->state;
    switch (clamd->phase) {
    case PHASE_STREAM:
        return step_stream(connection, input);
    case PHASE_DESCRIPTOR:
        return step_descriptor(connection, input);
    case PHASE_WALK:
        step_walk(connection);
        return true;
    default:
        return step_command(connection, input);
    }
}

static bool at_rest(const struct connection *connection) {
    const struct clamd *clamd = connection->state;
    return clamd->phase == PHASE_COMMAND;
}

static void release(struct connection *connection) {
    struct clamd *clamd = connection->state;
    if (!clamd->line.arena)
        return;
    walk_end(&clamd->walk);
    buf_free(&clamd->walk.path);
    buf_free(&clamd->line);
    buf_free(&clamd->worst_line);
}

const struct protocol clamd_protocol = {sizeof(struct clamd), step, answer, at_rest, release};
