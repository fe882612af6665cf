/* A client's connection, whatever it speaks. It has one request at a time: while that is being
 * scanned nothing more is read, so no client can have more of the queue than it has connections. */
#ifndef MHTSCAN_DAEMON_CONNECTION_H
#define MHTSCAN_DAEMON_CONNECTION_H

#include "scanner/daemon/request.h"
#include "scanner/worker/descriptors.h"

#include <event2/event.h>

struct connection;
struct listener;
struct server;

struct protocol {
    size_t state_size; /* zeroed for each connection */
    /* Takes one step on the front of `*input`, which may be empty. False if it needs more bytes. A
     * protocol must bound what it leaves unconsumed. */
    bool (*step)(struct connection *connection, span *input);
    void (*answer)(struct connection *connection, const struct job_result *result);
    /* Whether it is between messages. */
    bool (*at_rest)(const struct connection *connection);
    void (*release)(struct connection *connection); /* optional */
};

extern const struct protocol milter_protocol, clamd_protocol, http_protocol;

struct connection {
    struct request request; /* first, so that an answer finds its connection */
    struct server *server;
    struct listener *listener;
    void *state;
    struct buf out;
    struct descriptors descriptors; /* passed to us */
    bool finished;                  /* set it to close once `out` has been sent */
    bool heard_out; /* nothing more is on its way, so closing need not wait for the client */

    int socket; /* -1 once it is closed, while its request still runs */
    struct event *readable, *writable;
    struct buf in; /* not yet consumed */
    size_t sent;   /* of `out` */
    bool ended;    /* the client will send no more */
    bool lingering;
    uint64_t active_ns; /* when a byte last moved */
    uint64_t useful_ns; /* when it was accepted or last answered */
    LIST_ENTRY(connection) link;
};

/* Takes over `socket`, and serves what has already arrived on it. */
void connection_open(struct listener *listener, int socket, size_t peer);
/* Never call it from inside a protocol. */
void connection_close(struct connection *connection);
/* Closes it if it has been quiet for too long. */
void connection_sweep(struct connection *connection, uint64_t now_ns);

#endif
