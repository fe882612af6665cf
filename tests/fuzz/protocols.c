/* The input is what a client sends. It goes to the protocol's step function, with no socket and no
 * worker, once whole and once in pieces: the messages and the replies must be the same. */
#include "scanner/daemon/server.h"
#include "tests/fuzz/loose_rules.h"
#include "tests/fuzz/targets.h"

#include <stdlib.h>

enum { INPUT_LIMIT = 1000, LONGEST_PIECE = 24, MOST_UNCONSUMED = 65 << 10 };

struct talk {
    struct listener listener;
    struct connection connection;
    struct buf messages;
};

static struct generation *shared_generation(void) {
    static struct generation generation;
    if (!generation.rules) {
        budget_start_unlimited(&generation.budget);
        generation.arena = arena_on(&generation.budget);
        struct buf errors = buf_on(&generation.arena);
        /* Nothing listens there, but the settings need an address. */
        struct arguments arguments = {.addresses = {"unix:unused"}};
        REQUIRE(config_load(&generation.config, &arguments, &generation.arena, &errors));
        generation.config.limits.input = INPUT_LIMIT;
        generation.rules = loose_rules_load(SPAN("[]"), NO_SPAN, &errors);
        REQUIRE(generation.rules);
    }
    return &generation;
}

/* Stands in for a worker. The size of the message chooses the result. */
static void answer_queued(struct talk *talk) {
    static const enum gap_reason reasons[] = {GAP_ENCRYPTED, GAP_DAMAGED, GAP_LIMIT, GAP_INTERNAL};
    struct request *request = &talk->connection.request;
    span message = request->job.input.bytes;
    REQUIRE(message.len == request->size && message.len <= INPUT_LIMIT);
    buf_printf(&talk->messages, "\n%zu ", message.len);
    buf_add(&talk->messages, message);
    buf_add(&talk->messages, request->job.input.path);
    struct job_finding finding = {SPAN("local.one_rule"), SEVERITY_HIGH};
    struct job_result result = {.output = SPAN("{}\n"), .verdict = (enum verdict)(message.len % 4)};
    if (result.verdict == VERDICT_INCOMPLETE) {
        enum gap_reason reason = reasons[message.len / 4 % COUNT_OF(reasons)];
        result.gap_reasons = 1U << reason;
        result.gap_kinds[reason] = SPAN("kind");
    } else if (result.verdict != VERDICT_CLEAN) {
        result.severity = finding.severity;
        result.findings = &finding;
        result.finding_count = 1;
        result.evidence = arena_copy(talk->messages.arena, span_sub(message, 0, LONGEST_PIECE));
    }
    request->job.done(&request->job, &result);
}

static void on_answer(struct request *request, const struct job_result *result) {
    struct connection *connection = (struct connection *)request;
    connection->listener->protocol->answer(connection, result);
    connection->server->metrics = (struct metrics){0}; /* they hold times */
}

/* Gives the number of bytes consumed. They lie in a block of their own, freed at once, so that a
 * read past them or a pointer kept to them shows. */
static size_t feed(struct talk *talk, span bytes) {
    struct connection *connection = &talk->connection;
    unsigned char *copy = arena_resize(talk->messages.arena, NULL, bytes.len);
    span input = span_of(memcpy(copy, bytes.ptr, bytes.len), bytes.len);
    while (!connection->finished && talk->listener.protocol->step(connection, &input))
        if (request_is_submitted(&connection->request))
            answer_queued(talk);
    REQUIRE(!request_is_submitted(&connection->request));
    REQUIRE(connection->finished || input.len <= MOST_UNCONSUMED);
    arena_release(talk->messages.arena, copy);
    return bytes.len - input.len;
}

/* clamd takes these as whole commands if no more has arrived, so a piece must not end in one. */
static bool ends_in_bare_command(span sent) {
    return span_ends(sent, SPAN("PING")) || span_ends(sent, SPAN("VERSION")) ||
           span_ends(sent, SPAN("RELOAD"));
}

static void send_all(struct talk *talk, span bytes, bool in_pieces) {
    unsigned seed = (unsigned)bytes.len;
    size_t consumed = 0, sent = 0;
    while (sent < bytes.len && !talk->connection.finished) {
        size_t piece = in_pieces ? 1 + (size_t)rand_r(&seed) % LONGEST_PIECE : bytes.len;
        sent = size_min(sent + piece, bytes.len);
        if (sent == bytes.len || !ends_in_bare_command(span_sub(bytes, 0, sent)))
            consumed += feed(talk, span_between(bytes, consumed, sent));
    }
    talk->connection.ended = true;
    feed(talk, span_between(bytes, consumed, sent));
}

struct transcript {
    span messages, replies;
};

static struct transcript converse(const struct protocol *protocol, enum service service, span bytes,
                                  bool in_pieces, struct arena *arena) {
    static struct server server;
    static struct pool *idle_pool; /* for the metrics; it has no job, so it starts no worker */
    struct generation *generation = shared_generation();
    if (!idle_pool)
        generation->pool = idle_pool = pool_new(&(struct pool_settings){.workers = 1});
    budget_start_unlimited(&server.budget);
    server.arena = arena_on(&server.budget);
    server.log = (struct log){.text = buf_on(arena)};
    LIST_FIRST(&server.generations) = generation;
    requests_start(&server.requests, &generation->config, &server.arena);
    struct talk talk = {
        .listener = {.server = &server, .service = service, .protocol = protocol},
        .connection = {.request = {.all = &server.requests, .answer = on_answer},
                       .server = &server,
                       .listener = &talk.listener,
                       .state = arena_alloc(arena, protocol->state_size),
                       .out = buf_on(arena)},
        .messages = buf_on(arena),
    };
    send_all(&talk, bytes, in_pieces);
    request_abandon(&talk.connection.request);
    if (protocol->release)
        protocol->release(&talk.connection);
    /* The server's arena lasts for as long as the daemon, so a connection must leave nothing. */
    REQUIRE(!server.arena.blocks && !server.requests.buffered && !server.requests.queued);
    for (span lines = buf_span(&server.log.text); lines.len && !in_pieces;)
        require_json(span_cut(&lines, '\n'));
    return (struct transcript){buf_span(&talk.messages), buf_span(&talk.connection.out)};
}

static span replies_to(const struct protocol *protocol, enum service service, span bytes,
                       struct arena *arena) {
    struct transcript whole = converse(protocol, service, bytes, false, arena);
    struct transcript split = converse(protocol, service, bytes, true, arena);
    require_same(whole.messages, split.messages);
    require_same(whole.replies, split.replies);
    return whole.replies;
}

void fuzz_milter(span bytes, struct arena *arena) {
    for (span rest = replies_to(&milter_protocol, SERVICE_MILTER, bytes, arena); rest.len;) {
        size_t size = sizeof(uint32_t) + span_be32(rest, 0);
        REQUIRE(size > sizeof(uint32_t) && size <= rest.len);
        rest = span_from(rest, size);
    }
}

void fuzz_clamd(span bytes, struct arena *arena) {
    replies_to(&clamd_protocol, SERVICE_CLAMD, bytes, arena);
}

void fuzz_http(span bytes, struct arena *arena) {
    span replies = replies_to(&http_protocol, SERVICE_HTTP, bytes, arena);
    REQUIRE(!replies.len || span_starts(replies, SPAN("HTTP/1.1 ")));
    REQUIRE(utf8_find_invalid(replies) == NO_OFFSET);
}
