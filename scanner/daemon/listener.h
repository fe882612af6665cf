/* A listening socket and its connections. Each listener has a bound of its own, so that a flood on
 * one leaves the others alone. */
#ifndef MHTSCAN_DAEMON_LISTENER_H
#define MHTSCAN_DAEMON_LISTENER_H

#include "scanner/daemon/connection.h"

struct listener {
    struct server *server;
    enum service service;
    const struct protocol *protocol;
    struct address address; /* as at the start, though its `text` does not last */
    bool is_tcp;
    int socket;
    struct event *event; /* NULL once it is closed */
    bool paused;
    LIST_HEAD(, connection) connections;
    size_t count;
    size_t dropped; /* connections that we cut off */
};

/* False, with errno set, on failure. */
bool listener_open(struct listener *listener, struct socket_access access);
/* Lets no new connection begin, while those that have begun can still be accepted. */
void listener_shut(struct listener *listener);
/* Accepts what is left and closes the socket. The connections go on. */
void listener_close(struct listener *listener);
void listener_sweep(struct listener *listener, uint64_t now_ns);
void listener_note_close(struct listener *listener);
const struct service_config *listener_config(const struct listener *listener);

#endif
