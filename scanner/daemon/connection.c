/* Moves bytes between a socket and its protocol. */
#include "scanner/daemon/connection.h"

#include "scanner/daemon/server.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    READS_PER_TURN = 4,
    MAX_UNSENT = 64 << 10, /* beyond this, a client must read before it is heard again */
    KEPT_BUFFER = 4 << 10,
    MAX_DESCRIPTORS = 2,
    LINGER_SECONDS = 5,
    DRAINING_IDLE_SECONDS = 1,
};

static const struct protocol *protocol_of(const struct connection *connection) {
    return connection->listener->protocol;
}

static void connection_free(struct connection *connection) {
    if (protocol_of(connection)->release)
        protocol_of(connection)->release(connection);
    buf_free(&connection->in);
    buf_free(&connection->out);
    free(connection);
}

void connection_close(struct connection *connection) {
    if (connection->readable)
        event_free(connection->readable);
    if (connection->writable)
        event_free(connection->writable);
    close(connection->socket);
    connection->socket = -1;
    while (connection->descriptors.count)
        close(descriptors_take(&connection->descriptors));
    LIST_REMOVE(connection, link);
    listener_note_close(connection->listener);
    if (connection->request.state == REQUEST_RUNNING)
        return;
    request_abandon(&connection->request);
    connection_free(connection);
}

static bool is_held(const struct connection *connection) {
    return request_is_submitted(&connection->request) ||
           connection->out.len - connection->sent > MAX_UNSENT;
}

static span feed(struct connection *connection, span input) {
    while (!connection->finished && !is_held(connection) &&
           protocol_of(connection)->step(connection, &input))
        continue;
    return connection->finished ? NO_SPAN : input;
}

static void take_input(struct connection *connection, span fresh) {
    struct buf *in = &connection->in;
    if (!in->len) {
        buf_add(in, feed(connection, fresh));
        return;
    }
    buf_add(in, fresh);
    span rest = feed(connection, buf_span(in));
    if (rest.len)
        memmove(in->ptr, rest.ptr, rest.len);
    in->len = rest.len;
    if (!in->len && !in->failed)
        buf_free(in);
}

static bool receive(struct connection *connection) {
    unsigned char *room = connection->server->read_room;
    size_t size = sizeof connection->server->read_room;
    for (size_t reads = 0; reads < READS_PER_TURN; reads++) {
        if (connection->ended || is_held(connection) || connection->in.failed)
            break;
        ssize_t got = descriptors_receive(&connection->descriptors, MAX_DESCRIPTORS,
                                          connection->socket, room, size);
        if (got < 0)
            return errno == EAGAIN || errno == EINTR;
        connection->ended = got == 0;
        connection->active_ns = clock_ns();
        take_input(connection, span_of(room, (size_t)got));
        if ((size_t)got < size)
            break;
    }
    return true;
}

static bool send_output(struct connection *connection) {
    struct buf *out = &connection->out;
    if (out->failed || connection->in.failed)
        return false;
    if (!out->len)
        return true;
    span rest = span_from(buf_span(out), connection->sent);
    ssize_t sent = send(connection->socket, rest.ptr, rest.len, MSG_NOSIGNAL);
    if (sent < 0)
        return errno == EAGAIN || errno == EINTR;
    connection->active_ns = clock_ns();
    connection->sent += (size_t)sent;
    if (connection->sent == out->len) {
        connection->sent = out->len = 0;
        if (out->capacity > KEPT_BUFFER)
            buf_free(out);
    }
    return true;
}

/* Closing with bytes unread would reset the connection and could destroy the last reply, so we
 * only say that we are done, and throw away what comes until the client closes. */
static bool wind_down(struct connection *connection) {
    if (connection->out.len || request_is_submitted(&connection->request))
        return true;
    if (connection->finished && !connection->lingering) {
        request_abandon(&connection->request);
        connection->lingering = true;
        return !connection->ended && !connection->heard_out &&
               shutdown(connection->socket, SHUT_WR) == 0;
    }
    return !connection->ended;
}

/* A client that sends small packets and expects no reply would wait for our delayed ACK. */
static void acknowledge(const struct connection *connection) {
    if (connection->listener->is_tcp && !connection->out.len && !connection->finished &&
        !request_is_submitted(&connection->request))
        setsockopt(connection->socket, IPPROTO_TCP, TCP_QUICKACK, &(int){1}, sizeof(int));
}

static bool serve(struct connection *connection, bool readable) {
    /* Reading is only switched off once it gets in the way, which for most clients is never. */
    if (readable && (connection->ended || is_held(connection)))
        event_del(connection->readable);
    take_input(connection, SPAN(""));
    if (readable && !receive(connection))
        return false;
    if (readable)
        acknowledge(connection);
    bool was_held = is_held(connection);
    if (!send_output(connection))
        return false;
    if (!connection->ended && !is_held(connection) && event_add(connection->readable, NULL) != 0)
        return false;
    if (connection->out.len || (was_held && !is_held(connection)))
        return event_add(connection->writable, NULL) == 0;
    return wind_down(connection);
}

static void on_socket(evutil_socket_t, short what, void *connection) {
    if (!serve(connection, what & EV_READ))
        connection_close(connection);
}

/* It may come in the middle of another connection's turn, so the rest is left to the event loop. */
static void on_answer(struct request *request, const struct job_result *result) {
    struct connection *connection = (struct connection *)request;
    protocol_of(connection)->answer(connection, result);
    if (connection->socket < 0) {
        connection_free(connection);
        return;
    }
    connection->useful_ns = connection->active_ns = clock_ns();
    event_active(connection->writable, EV_WRITE, 0);
}

void connection_open(struct listener *listener, int socket, size_t peer) {
    struct server *server = listener->server;
    struct connection *connection = calloc(1, sizeof *connection + listener->protocol->state_size);
    if (!connection) {
        close(socket);
        return;
    }
    *connection = (struct connection){
        .request = {.all = &server->requests, .peer = peer, .answer = on_answer},
        .server = server,
        .listener = listener,
        .state = connection + 1,
        .in = buf_on(&server->arena),
        .out = buf_on(&server->arena),
        .socket = socket,
        .readable = event_new(server->events, socket, EV_READ | EV_PERSIST, on_socket, connection),
        .writable = event_new(server->events, socket, EV_WRITE, on_socket, connection),
    };
    connection->useful_ns = connection->active_ns = clock_ns();
    LIST_INSERT_HEAD(&listener->connections, connection, link);
    listener->count++;
    if (!connection->readable || !connection->writable ||
        event_add(connection->readable, NULL) != 0 || !serve(connection, true))
        connection_close(connection);
}

void connection_sweep(struct connection *connection, uint64_t now_ns) {
    if (request_is_submitted(&connection->request) || connection->active_ns > now_ns)
        return;
    size_t seconds = listener_config(connection->listener)->idle_seconds;
    bool resting = connection->lingering || (!connection->in.len && !connection->out.len &&
                                             protocol_of(connection)->at_rest(connection));
    if (connection->lingering)
        seconds = size_min(seconds, LINGER_SECONDS);
    if (resting && connection->server->draining)
        seconds = DRAINING_IDLE_SECONDS;
    if (now_ns - connection->active_ns > seconds * SECOND_NS) {
        connection->listener->dropped += !resting;
        connection_close(connection);
    }
}
