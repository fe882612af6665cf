/* The HTTP listener. It is our own because libevent's holds a whole body before its caller sees
 * the request, so that neither the token nor the bound on buffered bytes could come first. */
#include "scanner/daemon/http_head.h"
#include "scanner/daemon/log.h"
#include "scanner/daemon/server.h"

#include <openssl/crypto.h>

enum { MAX_HEAD = 16 << 10, MAX_CHUNK_LINE = 1 << 10 };

enum phase { PHASE_HEAD, PHASE_DATA, PHASE_CHUNK_END, PHASE_CHUNK_SIZE, PHASE_TRAILER, PHASE_SCAN };

struct http {
    enum phase phase;
    size_t searched; /* for the end of the head */
    size_t left;     /* of the body or the chunk */
    bool chunked, closes, head_only;
    struct arena arena; /* for the options */
};

#define JSON "Content-Type: application/json\r\n"

static void respond(struct connection *connection, const char *status, const char *fields,
                    span body) {
    struct http *http = connection->state;
    /* Where a body has not been read to its end, the next request cannot be found. */
    connection->finished |=
        http->closes || http->left || http->chunked || connection->server->draining;
    buf_printf(&connection->out,
               "HTTP/1.1 %s\r\n%sX-Content-Type-Options: nosniff\r\nContent-Length: %zu\r\n%s\r\n",
               status, fields, body.len, connection->finished ? "Connection: close\r\n" : "");
    if (!http->head_only)
        buf_add(&connection->out, body);
    http->phase = PHASE_HEAD;
}

/* `text` is our own, and needs no escapes. */
static void refuse(struct connection *connection, const char *status, const char *fields,
                   const char *text) {
    struct buf body = buf_on(&connection->server->arena);
    buf_printf(&body, "{\"error\":\"%s\"}\n", text);
    respond(connection, status, fields, buf_span(&body));
    buf_free(&body);
}

static void refuse_malformed(struct connection *connection, const char *text) {
    connection->finished = true;
    refuse(connection, "400 Bad Request", JSON, text);
}

static void answer(struct connection *connection, const struct job_result *result) {
    log_scan(connection, result, NULL, NO_SPAN);
    if (result->gap_reasons & 1U << GAP_INTERNAL && result->abandoned)
        respond(connection, "503 Service Unavailable", JSON "Retry-After: 1\r\n", result->output);
    else if (result->abandoned && span_eq(result->gap_kinds[GAP_LIMIT], SPAN("size")))
        respond(connection, "413 Content Too Large", JSON, result->output);
    else
        respond(connection, "200 OK", JSON, result->output);
}

static void submit(struct connection *connection) {
    struct http *http = connection->state;
    http->phase = PHASE_SCAN;
    request_submit(&connection->request);
}

static void begin_scan(struct connection *connection, const struct http_head *head,
                       enum scan_mode mode) {
    static const struct render_options render = {.format = FORMAT_JSON};
    struct http *http = connection->state;
    struct request *request = &connection->request;
    if (!head->has_length && !head->chunked) {
        connection->finished = true;
        refuse(connection, "411 Length Required", JSON, "Send the file as the request's body.");
        return;
    }
    request_begin(request);
    request->options.mode = mode;
    request->options.profile = PROFILE_AUTO;
    request->job.render = &render;
    const char *fault =
        http_parse_query(head->query, &http->arena, &request->options, &request->job.input.path);
    if (fault) {
        request_abandon(request);
        refuse(connection, "400 Bad Request", JSON, fault);
        return;
    }
    http->phase = head->chunked ? PHASE_CHUNK_SIZE : PHASE_DATA;
    request_expect(request, head->length);
    if (head->expects_continue && !request_is_refused(request))
        buf_add(&connection->out, SPAN("HTTP/1.1 100 Continue\r\n\r\n"));
}

static bool is_authorised(span token, span credentials) {
    span scheme = span_cut(&credentials, ' '), given = span_trim(credentials);
    return !token.ptr || (span_ieq(scheme, SPAN("Bearer")) && given.len == token.len &&
                          CRYPTO_memcmp(given.ptr, token.ptr, token.len) == 0);
}

static void send_metrics(struct connection *connection) {
    struct http *http = connection->state;
    struct buf body = buf_on(&http->arena);
    metrics_render(&body, connection->server);
    respond(connection, "200 OK", "Content-Type: text/plain; version=0.0.4\r\n", buf_span(&body));
    connection->out.failed |= body.failed;
    buf_free(&body);
}

static void route(struct connection *connection, const struct http_head *head) {
    const struct http *http = connection->state;
    bool health = span_eq(head->path, SPAN("/healthz"));
    bool metrics = span_eq(head->path, SPAN("/metrics"));
    bool scan = span_eq(head->path, SPAN("/v1/scan"));
    bool validate = span_eq(head->path, SPAN("/v1/validate"));
    if (!health && !is_authorised(server_config(connection->server)->token, head->authorization))
        refuse(connection, "401 Unauthorized", JSON "WWW-Authenticate: Bearer\r\n",
               "Send the token in the header Authorization: Bearer TOKEN.");
    else if ((scan || validate) && span_eq(head->method, SPAN("POST")))
        begin_scan(connection, head, scan ? MODE_SCAN : MODE_VALIDATE);
    else if (scan || validate)
        refuse(connection, "405 Method Not Allowed", JSON "Allow: POST\r\n", "Use POST.");
    else if (!health && !metrics)
        refuse(connection, "404 Not Found", JSON,
               "The paths are /v1/scan, /v1/validate, /healthz and /metrics.");
    else if (!http->head_only && !span_eq(head->method, SPAN("GET")))
        refuse(connection, "405 Method Not Allowed", JSON "Allow: GET, HEAD\r\n", "Use GET.");
    else if (metrics)
        send_metrics(connection);
    else if (connection->server->draining)
        respond(connection, "503 Service Unavailable", JSON, SPAN("{\"status\":\"draining\"}\n"));
    else
        respond(connection, "200 OK", JSON, SPAN("{\"status\":\"ok\"}\n"));
}

/* The size of the head with its empty line, or 0 if that has not come yet. */
static size_t find_head(struct http *http, span text) {
    for (size_t at = http->searched; (at = span_find_byte(text, at, '\n')) != NO_OFFSET; at++) {
        span before = span_sub(text, 0, at);
        if (span_ends(before, SPAN("\n")) || span_ends(before, SPAN("\n\r"))) {
            http->searched = 0;
            return at + 1;
        }
    }
    http->searched = text.len;
    return 0;
}

static bool step_head(struct connection *connection, span *input) {
    struct http *http = connection->state;
    while (span_starts(*input, SPAN("\r")) || span_starts(*input, SPAN("\n")))
        *input = span_from(*input, 1);
    size_t size = find_head(http, span_sub(*input, 0, MAX_HEAD));
    if (!size && input->len < MAX_HEAD)
        return false;
    if (http->arena.budget)
        arena_free(&http->arena);
    *http = (struct http){.arena = arena_on(&connection->server->budget), .closes = true};
    if (!size) {
        refuse(connection, "431 Request Header Fields Too Large", JSON, "The limit is 16 KiB.");
        return true;
    }
    struct http_head head;
    const char *fault = http_parse_head(&head, span_sub(*input, 0, size));
    *input = span_from(*input, size);
    if (fault) {
        refuse_malformed(connection, fault);
        return true;
    }
    http->left = head.length;
    http->chunked = head.chunked;
    http->closes = head.closes;
    http->head_only = span_eq(head.method, SPAN("HEAD"));
    route(connection, &head);
    return true;
}

static bool step_data(struct connection *connection, span *input) {
    struct http *http = connection->state;
    span data = span_sub(*input, 0, http->left);
    *input = span_from(*input, data.len);
    http->left -= data.len;
    request_add(&connection->request, data);
    if (request_is_refused(&connection->request) || (!http->left && !http->chunked))
        submit(connection);
    else if (!http->left)
        http->phase = PHASE_CHUNK_END;
    else
        return false;
    return true;
}

static bool parse_chunk_size(span line, size_t *size) {
    span digits = span_trim(span_cut(&line, ';'));
    *size = 0;
    for (size_t i = 0; i < digits.len; i++) {
        int value = ascii_hex_value(digits.ptr[i]);
        if (value < 0)
            return false;
        *size = size_add(size_mul(*size, 16), (size_t)value);
    }
    return digits.len > 0;
}

static bool take_chunk_line(struct connection *connection, span line) {
    struct http *http = connection->state;
    if (http->phase == PHASE_CHUNK_END) {
        http->phase = PHASE_CHUNK_SIZE;
        return !line.len;
    }
    if (http->phase == PHASE_CHUNK_SIZE) {
        if (!parse_chunk_size(line, &http->left))
            return false;
        request_expect(&connection->request, http->left);
        http->phase = http->left ? PHASE_DATA : PHASE_TRAILER;
    } else if (!line.len) {
        http->chunked = false;
        submit(connection);
    }
    return true;
}

static bool step_chunk_line(struct connection *connection, span *input) {
    size_t end = span_find_byte(span_sub(*input, 0, MAX_CHUNK_LINE), 0, '\n');
    if (end == NO_OFFSET && input->len < MAX_CHUNK_LINE)
        return false;
    span line = span_sub(*input, 0, end);
    *input = span_from(*input, line.len + 1);
    if (end == NO_OFFSET || !span_ends(line, SPAN("\r")) ||
        !take_chunk_line(connection, span_sub(line, 0, line.len - 1)))
        refuse_malformed(connection, "A chunk is malformed.");
    return true;
}

static bool step(struct connection *connection, span *input) {
    const struct http *http = connection->state;
    if (http->phase == PHASE_HEAD)
        return step_head(connection, input);
    return http->phase == PHASE_DATA ? step_data(connection, input)
                                     : step_chunk_line(connection, input);
}

static bool at_rest(const struct connection *connection) {
    const struct http *http = connection->state;
    return http->phase == PHASE_HEAD;
}

static void release(struct connection *connection) {
    struct http *http = connection->state;
    if (http->arena.budget)
        arena_free(&http->arena);
}

const struct protocol http_protocol = {sizeof(struct http), step, answer, at_rest, release};
