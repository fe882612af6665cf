/* Accepts connections. When there are too many, one that has long been of no use makes way;
 * failing that, newcomers wait in the kernel's backlog. */
#include "scanner/daemon/listener.h"

#include "scanner/daemon/server.h"

#include <errno.h>
#include <linux/filter.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

enum { ACCEPTS_PER_TURN = 16, PROTECTED_SECONDS = 1 };

const struct service_config *listener_config(const struct listener *listener) {
    return &server_config(listener->server)->services[listener->service];
}

/* The address of a network client, or the process of a local one. */
static size_t peer_of(const struct listener *listener, int socket,
                      const struct sockaddr_storage *from) {
    uint64_t identity = 0;
    struct ucred local;
    if (from->ss_family == AF_INET)
        identity = ((const struct sockaddr_in *)from)->sin_addr.s_addr;
    else if (from->ss_family == AF_INET6)
        memcpy(&identity, &((const struct sockaddr_in6 *)from)->sin6_addr, sizeof identity);
    else if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &local, &(socklen_t){sizeof local}) == 0)
        identity = (uint64_t)local.pid;
    return (size_t)((identity * SERVICES + listener->service) * 0x9e3779b97f4a7c15U >> 44);
}

static bool accept_one(struct listener *listener) {
    struct sockaddr_storage from = {0};
    int socket = accept4(listener->socket, (struct sockaddr *)&from, &(socklen_t){sizeof from},
                         SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket >= 0)
        connection_open(listener, socket, peer_of(listener, socket, &from));
    return socket >= 0;
}

/* One that is stalled or idle goes before one that is sending, however slowly. */
static uint64_t worth(const struct connection *connection) {
    return connection->lingering ? 0 : connection->useful_ns / 2 + connection->active_ns / 2;
}

static bool evict_one(struct listener *listener) {
    uint64_t now = clock_ns();
    struct connection *victim = NULL, *connection;
    LIST_FOREACH(connection, &listener->connections, link) {
        if (!request_is_submitted(&connection->request) &&
            now - connection->useful_ns > PROTECTED_SECONDS * SECOND_NS &&
            (!victim || worth(connection) < worth(victim)))
            victim = connection;
    }
    if (victim) {
        listener->dropped++;
        connection_close(victim);
    }
    return victim != NULL;
}

static void set_paused(struct listener *listener, bool paused) {
    if (!listener->event || listener->paused == paused)
        return;
    if ((paused ? event_del(listener->event) : event_add(listener->event, NULL)) == 0)
        listener->paused = paused;
}

static bool is_full(const struct listener *listener) {
    return listener->count >=
           size_min(listener_config(listener)->connections, listener->server->most_connections);
}

static void on_connect(evutil_socket_t, short, void *context) {
    struct listener *listener = context;
    if (is_full(listener) && !evict_one(listener)) {
        set_paused(listener, true);
        return;
    }
    for (size_t accepts = 0; accept_one(listener);)
        if (++accepts == ACCEPTS_PER_TURN || is_full(listener))
            return;
    if (errno != EAGAIN && errno != ECONNABORTED)
        set_paused(listener, true);
}

bool listener_open(struct listener *listener, struct socket_access access) {
    listener->is_tcp = !address_path(&listener->address);
    listener->socket = address_listen(&listener->address, access);
    if (listener->socket < 0)
        return false;
    listener->event = event_new(listener->server->events, listener->socket, EV_READ | EV_PERSIST,
                                on_connect, listener);
    return listener->event && event_add(listener->event, NULL) == 0;
}

/* Closing a socket resets the connections in its backlog, whose clients believe that they got
 * through. So for TCP we first drop SYN alone, and let the handshakes under way finish. */
void listener_shut(struct listener *listener) {
    struct sock_filter drop_syn[] = {
        BPF_STMT(BPF_LD | BPF_B | BPF_ABS, offsetof(struct tcphdr, th_flags)),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, TH_SYN, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, 0),
        BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
    };
    struct sock_fprog program = {COUNT_OF(drop_syn), drop_syn};
    if (listener->event && listener->is_tcp)
        setsockopt(listener->socket, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program);
}

void listener_close(struct listener *listener) {
    if (!listener->event)
        return;
    event_free(listener->event);
    listener->event = NULL;
    if (!listener->is_tcp) {
        unlink(address_path(&listener->address));
        shutdown(listener->socket, SHUT_RD);
    }
    for (size_t left = SOMAXCONN; left && accept_one(listener);)
        left--;
    close(listener->socket);
}

void listener_sweep(struct listener *listener, uint64_t now_ns) {
    for (struct connection *each = LIST_FIRST(&listener->connections), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        connection_sweep(each, now_ns);
    }
    set_paused(listener, false);
}

void listener_note_close(struct listener *listener) {
    listener->count--;
    set_paused(listener, false);
}
