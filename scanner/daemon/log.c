/* Builds log lines with json-c. */
#include "scanner/daemon/log.h"

#include "scanner/daemon/server.h"

#include <json.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_LOGGED_FINDINGS = 16, MAX_BACKLOG = 8 << 20 };

static void put(json_object *line, const char *key, json_object *value) {
    const unsigned flags = JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_ADD_CONSTANT_KEY;
    if (!line || json_object_object_add_ex(line, key, value, flags) != 0)
        json_object_put(value);
}

static void append(json_object *list, json_object *value) {
    if (!list || json_object_array_add(list, value) != 0)
        json_object_put(value);
}

static json_object *word(span text) {
    return json_object_new_string_len((const char *)text.ptr, (int)text.len);
}

static json_object *encoded(struct arena *arena, void (*add)(struct buf *, span), span bytes) {
    struct buf text = buf_on(arena);
    add(&text, bytes);
    json_object *value = word(buf_span(&text));
    buf_free(&text);
    return value;
}

static json_object *hostile(struct arena *arena, span text) {
    return encoded(arena, utf8_add_visible, text);
}

static json_object *begin_line(const char *event) {
    struct timespec now;
    struct tm utc = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    gmtime_r(&now.tv_sec, &utc);
    char text[48];
    size_t length = strftime(text, sizeof text, "%FT%T", &utc);
    snprintf(text + length, sizeof text - length, ".%03ldZ", now.tv_nsec / 1000000);
    json_object *line = json_object_new_object();
    put(line, "time", json_object_new_string(text));
    put(line, "event", json_object_new_string(event));
    return line;
}

static void end_line(struct log *log, json_object *line) {
    const int style = JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE;
    span text = span_cstr(line ? json_object_to_json_string_ext(line, style) : NULL);
    if (text.ptr && log->text.len < MAX_BACKLOG && buf_reserve(&log->text, text.len + 1)) {
        buf_add(&log->text, text);
        buf_add_byte(&log->text, '\n');
    } else {
        log->lost++;
        log->text.failed = false;
    }
    json_object_put(line);
}

void log_event(struct log *log, const char *event, const char *key, span value) {
    json_object *line = begin_line(event);
    if (key)
        put(line, key, hostile(log->text.arena, value));
    end_line(log, line);
}

static void put_verdict(json_object *line, struct arena *arena, const struct job_result *result) {
    put(line, "verdict", json_object_new_string(verdict_name(result->verdict)));
    if (!result->finding_count)
        return;
    put(line, "severity", json_object_new_string(severity_name(result->severity)));
    json_object *ids = json_object_new_array();
    for (size_t i = 0; i < size_min(result->finding_count, MAX_LOGGED_FINDINGS); i++)
        append(ids, word(result->findings[i].id));
    put(line, "findings", ids);
    if (result->evidence.len && result->severity >= SEVERITY_MEDIUM)
        put(line, "evidence", hostile(arena, result->evidence));
}

static void put_gaps(json_object *line, const struct job_result *result) {
    if (!result->gap_reasons)
        return;
    json_object *gaps = json_object_new_object();
    for (enum gap_reason reason = 0; reason < GAP_REASONS; reason++)
        if (result->gap_reasons & 1U << reason)
            put(gaps, gap_reason_name(reason), word(result->gap_kinds[reason]));
    put(line, "incomplete", gaps);
}

void log_scan(struct connection *connection, const struct job_result *result,
              const struct decision *decision, span queue_id) {
    struct server *server = connection->server;
    const struct request *request = &connection->request;
    enum service service = connection->listener->service;
    bool scanned = request->options.mode == MODE_SCAN;
    uint64_t elapsed_ns = clock_ns() - request->submitted_ns;
    metrics_count(&server->metrics, service, scanned, outcome_of(result), request->size,
                  elapsed_ns);

    json_object *line = begin_line(scanned ? "scan" : "validate");
    put(line, "listener", json_object_new_string(service_name(service)));
    if (queue_id.len)
        put(line, "queue_id", hostile(&server->arena, queue_id));
    put(line, "size", json_object_new_uint64(request->size));
    if (result->sha256.len)
        put(line, "sha256", encoded(&server->arena, buf_add_hex, result->sha256));
    put(line, "microseconds", json_object_new_uint64(elapsed_ns / 1000));
    if (decision)
        put(line, "action", word(action_name(decision->action)));
    if (decision && decision->withheld != decision->action)
        put(line, "would", word(action_name(decision->withheld)));
    if (scanned)
        put_verdict(line, &server->arena, result);
    else
        put(line, "conforming", json_object_new_boolean(result->conforming));
    put_gaps(line, result);
    end_line(&server->log, line);
}

/* A pipe that is ready takes PIPE_BUF bytes at once, and standard error is not ours alone to make
 * non-blocking. */
void log_flush(struct log *log, int patience_ms) {
    struct buf *text = &log->text;
    struct pollfd output = {.fd = STDERR_FILENO, .events = POLLOUT};
    while (log->written < text->len && poll(&output, 1, patience_ms) == 1) {
        span piece = span_sub(buf_span(text), log->written, PIPE_BUF);
        ssize_t written = write(STDERR_FILENO, piece.ptr, piece.len);
        if (written <= 0)
            break;
        log->written += (size_t)written;
    }
    if (log->written > text->len / 2) {
        memmove(text->ptr, text->ptr + log->written, text->len - log->written);
        text->len -= log->written;
        log->written = 0;
    }
}
