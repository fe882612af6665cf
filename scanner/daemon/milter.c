/* The milter protocol, version 6, as Postfix and Sendmail speak it. A packet is a length, a command
 * and data. Headers and body go straight into the request as they arrive, so a packet of any size
 * needs no buffer of its own. The message is put together again with CRLF line ends. */
#include "scanner/daemon/log.h"
#include "scanner/daemon/server.h"

#include <arpa/inet.h>

enum {
    CAN_ADD_HEADER = 0x01,
    CAN_CHANGE_HEADER = 0x10,
    CAN_QUARANTINE = 0x20,

    SKIP_CONNECT = 0x01,
    SKIP_HELO = 0x02,
    SKIP_RECIPIENT = 0x08,
    NO_REPLY_HEADER = 0x80,
    SKIP_UNKNOWN = 0x100,
    SKIP_DATA = 0x200,
    NO_REPLY_END_OF_HEADERS = 0x40000,
    NO_REPLY_BODY = 0x80000,
    LEADING_SPACE = 0x100000,

    VERSION = 6,
    MAX_PACKET = 64 << 10, /* of those that are not part of the message */
    MAX_FORGED = 1024,
    MAX_LISTED_FINDINGS = 8,
};

enum stage { STAGE_NONE, STAGE_HEADERS, STAGE_BODY };
enum field_piece { FIELD_NAME, FIELD_VALUE, FIELD_ENDED };

struct milter {
    bool negotiated;
    uint32_t edits, steps;
    unsigned char command; /* of the packet that is streaming in, or 0 */
    size_t left;           /* of its data */

    enum stage stage;
    enum field_piece piece;
    bool after_cr;
    size_t name_size, queue_id_size, header_size;
    unsigned char name[MAX_HEADER_NAME + 1]; /* of the field, without blanks */
    unsigned char header[MAX_HEADER_NAME];   /* our own, which a reload must not change midway */
    unsigned char queue_id[64];
    size_t forged;
};

static size_t begin_packet(struct buf *out, unsigned char command) {
    size_t start = out->len;
    buf_push(out, sizeof(uint32_t));
    buf_add_byte(out, command);
    return start;
}

static void end_packet(struct buf *out, size_t start) {
    uint32_t size = htonl((uint32_t)(out->len - start - sizeof size));
    if (!out->failed)
        memcpy(out->ptr + start, &size, sizeof size);
}

static void add_word(struct buf *out, uint32_t value) {
    value = htonl(value);
    buf_add(out, span_of(&value, sizeof value));
}

static void reply(struct buf *out, unsigned char command) {
    end_packet(out, begin_packet(out, command));
}

static void reply_with_cause(struct buf *out, unsigned char command, const char *text, span cause) {
    size_t start = begin_packet(out, command);
    buf_printf(out, "%s (%.*s)%c", text, (int)cause.len, cause.ptr, '\0');
    end_packet(out, start);
}

static span own_header(const struct milter *milter) {
    return span_of(milter->header, milter->header_size);
}

/* An empty value deletes the field of that name with that number. */
static size_t begin_header_edit(struct buf *out, unsigned char command, size_t index, span name) {
    size_t start = begin_packet(out, command);
    add_word(out, (uint32_t)index);
    buf_add(out, name);
    buf_add_byte(out, '\0');
    return start;
}

static void add_result(struct buf *out, const struct job_result *result,
                       const struct decision *decision) {
    buf_printf(out, "%s", verdict_name(result->verdict));
    if (result->finding_count)
        buf_printf(out, "; severity=%s", severity_name(result->severity));
    const char *lead = "; incomplete=";
    for (enum gap_reason reason = 0; reason < GAP_REASONS; reason++) {
        if (result->gap_reasons & 1U << reason) {
            buf_printf(out, "%s%s", lead, gap_reason_name(reason));
            lead = ",";
        }
    }
    if (decision->withheld != decision->action) {
        buf_add(out, SPAN("; would="));
        buf_add(out, action_name(decision->withheld));
    }
    for (size_t i = 0; i < size_min(result->finding_count, MAX_LISTED_FINDINGS); i++) {
        buf_add(out, i ? SPAN(",\n\t") : SPAN(";\n\tfindings="));
        buf_add(out, result->findings[i].id);
    }
}

static void mark(struct connection *connection, const struct job_result *result,
                 const struct decision *decision) {
    const struct milter *milter = connection->state;
    struct buf *out = &connection->out;
    for (size_t index = milter->forged; index; index--) {
        size_t start = begin_header_edit(out, 'm', index, own_header(milter));
        buf_add_byte(out, '\0');
        end_packet(out, start);
    }
    if (!(milter->edits & CAN_ADD_HEADER))
        return;
    size_t start = begin_header_edit(out, 'i', 0, own_header(milter));
    if (milter->steps & LEADING_SPACE)
        buf_add_byte(out, ' ');
    add_result(out, result, decision);
    buf_add_byte(out, '\0');
    end_packet(out, start);
}

/* Mail must not go on with a forged result, nor unheld where it was to be held. */
static void fit_to_server(struct decision *decision, const struct milter *milter) {
    if (decision->action != ACTION_DELIVER && decision->action != ACTION_QUARANTINE)
        return;
    if (milter->forged > MAX_FORGED)
        decision->action = ACTION_REJECT;
    else if ((milter->forged && !(milter->edits & CAN_CHANGE_HEADER)) ||
             (decision->action == ACTION_QUARANTINE && !(milter->edits & CAN_QUARANTINE)))
        decision->action = ACTION_TEMPFAIL;
    else
        return;
    decision->withheld = decision->action;
    if (milter->forged)
        decision->cause = SPAN("forged-result-header");
}

static void answer(struct connection *connection, const struct job_result *result) {
    struct milter *milter = connection->state;
    const struct config *config = server_config(connection->server);
    struct buf *out = &connection->out;
    struct decision decision =
        outcome_decide(result, config->services[SERVICE_MILTER].actions, config->mark_only);
    fit_to_server(&decision, milter);
    log_scan(connection, result, &decision, span_of(milter->queue_id, milter->queue_id_size));
    if (decision.action == ACTION_REJECT) {
        reply_with_cause(out, 'y', "550 5.7.1 Message refused by mhtscan", decision.cause);
    } else if (decision.action == ACTION_TEMPFAIL) {
        reply_with_cause(out, 'y', "451 4.7.1 Message put off by mhtscan, try again later",
                         decision.cause);
    } else if (decision.action == ACTION_DISCARD) {
        reply(out, 'd');
    } else {
        mark(connection, result, &decision);
        if (decision.action == ACTION_QUARANTINE)
            reply_with_cause(out, 'q', "Held by mhtscan", decision.cause);
        reply(out, 'c');
    }
    milter->stage = STAGE_NONE;
    milter->queue_id_size = 0;
    connection->finished |= connection->server->draining;
}

static void negotiate(struct connection *connection, span data) {
    struct milter *milter = connection->state;
    uint32_t version = span_be32(data, 0);
    milter->negotiated = data.len >= 3 * sizeof(uint32_t) && version >= 2;
    connection->finished = !milter->negotiated;
    if (connection->finished)
        return;
    milter->edits = span_be32(data, 4) & (CAN_ADD_HEADER | CAN_CHANGE_HEADER | CAN_QUARANTINE);
    milter->steps = span_be32(data, 8) &
                    (SKIP_CONNECT | SKIP_HELO | SKIP_RECIPIENT | SKIP_UNKNOWN | SKIP_DATA |
                     NO_REPLY_HEADER | NO_REPLY_END_OF_HEADERS | NO_REPLY_BODY | LEADING_SPACE);
    size_t start = begin_packet(&connection->out, 'O');
    add_word(&connection->out, version < VERSION ? version : VERSION);
    add_word(&connection->out, milter->edits);
    add_word(&connection->out, milter->steps);
    end_packet(&connection->out, start);
}

static void read_macros(struct milter *milter, span data) {
    for (span rest = span_from(data, 1); rest.len;) {
        span name = span_cut(&rest, '\0');
        span value = span_sub(span_cut(&rest, '\0'), 0, sizeof milter->queue_id);
        if (value.len && (span_eq(name, SPAN("i")) || span_eq(name, SPAN("{i}")))) {
            memcpy(milter->queue_id, value.ptr, value.len);
            milter->queue_id_size = value.len;
        }
    }
}

static void begin_message(struct connection *connection) {
    struct milter *milter = connection->state;
    span header = server_config(connection->server)->header;
    memcpy(milter->header, header.ptr, header.len);
    milter->header_size = header.len;
    milter->forged = 0;
    milter->stage = STAGE_HEADERS;
    request_begin(&connection->request);
    connection->request.job.input.rebuilt = true;
}

static void reach_stage(struct connection *connection, enum stage stage) {
    struct milter *milter = connection->state;
    if (milter->stage == STAGE_NONE)
        begin_message(connection);
    if (milter->stage < stage) {
        request_add(&connection->request, SPAN("\r\n"));
        milter->stage = stage;
    }
}

static void acknowledge(struct connection *connection, uint32_t unless) {
    const struct milter *milter = connection->state;
    if (!(milter->steps & unless))
        reply(&connection->out, 'c');
}

static void take_packet(struct connection *connection, unsigned char command, span data) {
    struct milter *milter = connection->state;
    switch (command) {
    case 'O':
        negotiate(connection, data);
        break;
    case 'D':
        read_macros(milter, data);
        break;
    case 'M':
        begin_message(connection);
        [[fallthrough]];
    case 'C':
    case 'H':
    case 'R':
    case 'T':
    case 'U':
        acknowledge(connection, 0);
        break;
    case 'N':
        reach_stage(connection, STAGE_BODY);
        acknowledge(connection, NO_REPLY_END_OF_HEADERS);
        break;
    case 'A':
    case 'K':
        request_abandon(&connection->request);
        milter->stage = STAGE_NONE;
        milter->queue_id_size = 0;
        break;
    default:
        connection->finished = true;
    }
}

/* A fold comes as a bare LF from Postfix, and may come as CRLF from others. */
static void add_folded(struct connection *connection, span value) {
    struct milter *milter = connection->state;
    while (value.len) {
        span line = span_sub(value, 0, span_find_byte(value, 0, '\n'));
        request_add(&connection->request, line);
        if (line.len)
            milter->after_cr = span_ends(line, SPAN("\r"));
        if (line.len < value.len) {
            request_add(&connection->request, milter->after_cr ? SPAN("\n") : SPAN("\r\n"));
            milter->after_cr = false;
        }
        value = span_from(value, line.len + 1);
    }
}

static void add_name(struct connection *connection, span name, bool ended) {
    struct milter *milter = connection->state;
    request_add(&connection->request, name);
    for (size_t i = 0; i < name.len && milter->name_size < sizeof milter->name; i++)
        if (!ascii_is_wsp(name.ptr[i]))
            milter->name[milter->name_size++] = name.ptr[i];
    if (!ended)
        return;
    milter->forged += span_ieq(span_of(milter->name, milter->name_size), own_header(milter));
    request_add(&connection->request, milter->steps & LEADING_SPACE ? SPAN(":") : SPAN(": "));
}

static void add_field(struct connection *connection, span data) {
    struct milter *milter = connection->state;
    while (data.len && milter->piece != FIELD_ENDED) {
        span text = span_sub(data, 0, span_find_byte(data, 0, '\0'));
        bool ended = text.len < data.len;
        if (milter->piece == FIELD_NAME)
            add_name(connection, text, ended);
        else
            add_folded(connection, text);
        milter->piece += ended;
        data = span_from(data, text.len + 1);
    }
    /* Bytes that we would leave out must not go on unscanned. */
    connection->finished |= data.len > 0;
}

static void begin_content(struct connection *connection, unsigned char command, size_t size) {
    struct milter *milter = connection->state;
    reach_stage(connection, command == 'L' ? STAGE_HEADERS : STAGE_BODY);
    milter->command = command;
    milter->left = size;
    milter->piece = FIELD_NAME;
    milter->name_size = 0;
    milter->after_cr = false;
}

static void end_content(struct connection *connection, unsigned char command) {
    const struct milter *milter = connection->state;
    if (command == 'E') {
        request_submit(&connection->request);
    } else if (command == 'B') {
        acknowledge(connection, NO_REPLY_BODY);
    } else if (milter->piece != FIELD_ENDED || milter->stage != STAGE_HEADERS) {
        connection->finished = true;
    } else {
        request_add(&connection->request, SPAN("\r\n"));
        acknowledge(connection, NO_REPLY_HEADER);
    }
}

static bool step_content(struct connection *connection, span *input) {
    struct milter *milter = connection->state;
    unsigned char command = milter->command;
    span data = span_sub(*input, 0, milter->left);
    *input = span_from(*input, data.len);
    milter->left -= data.len;
    if (command == 'L')
        add_field(connection, data);
    else
        request_add(&connection->request, data);
    if (milter->left || connection->finished)
        return false;
    milter->command = 0;
    end_content(connection, command);
    return true;
}

static bool step(struct connection *connection, span *input) {
    const struct milter *milter = connection->state;
    if (milter->command)
        return step_content(connection, input);
    const size_t head = sizeof(uint32_t) + 1;
    if (input->len < head)
        return false;
    size_t size = span_be32(*input, 0);
    unsigned char command = input->ptr[head - 1];
    bool is_content = command == 'L' || command == 'B' || command == 'E';
    if (!size-- || (!milter->negotiated && command != 'O') || (!is_content && size > MAX_PACKET)) {
        connection->finished = true;
    } else if (is_content) {
        *input = span_from(*input, head);
        begin_content(connection, command, size);
    } else if (input->len - head >= size) {
        take_packet(connection, command, span_sub(*input, head, size));
        *input = span_from(*input, head + size);
    } else {
        return false;
    }
    return true;
}

static bool at_rest(const struct connection *connection) {
    const struct milter *milter = connection->state;
    return milter->stage == STAGE_NONE;
}

const struct protocol milter_protocol = {sizeof(struct milter), step, answer, at_rest, NULL};
