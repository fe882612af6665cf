/* Starts up, runs the loop, and shuts down. */
#include "scanner/daemon/server.h"

#include "scanner/daemon/process.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>

enum { SWEEP_MS = 100, HANDSHAKE_MS = 50, LAST_FLUSH_MS = 2000, RELOAD_REST = 4 };

static void retire(struct server *server, struct generation *generation) {
    if (generation->pool)
        server->metrics.retired_losses += pool_losses(generation->pool);
    LIST_REMOVE(generation, link);
    generation_free(generation);
}

static void retire_finished(struct server *server) {
    struct generation *old = LIST_NEXT(LIST_FIRST(&server->generations), link);
    for (struct generation *next; old; old = next) {
        next = LIST_NEXT(old, link);
        if (!pool_pending(old->pool))
            retire(server, old);
    }
}

/* The sockets stay as they were bound, and the token is only checked against the new address. */
static bool keeps_listeners(const struct server *server, const struct config *config,
                            struct buf *errors) {
    for (enum service service = 0; service < SERVICES; service++) {
        if (address_equals(&server->listeners[service].address, &config->services[service].address))
            continue;
        buf_printf(errors, "the address of the %s listener can only change with a restart\n",
                   service_name(service));
        return false;
    }
    return true;
}

static void reload(struct server *server) {
    uint64_t began = clock_ns();
    struct buf errors = buf_on(&server->arena);
    struct generation *fresh = generation_load(server->arguments, &errors);
    if (fresh && keeps_listeners(server, &fresh->config, &errors) &&
        generation_start(fresh, server->events, &errors)) {
        LIST_INSERT_HEAD(&server->generations, fresh, link);
        server->requests.config = &fresh->config;
        server->requests.rules = fresh->rules;
        server->metrics.reloads++;
        log_event(&server->log, "reloaded", "rules_sha256", ruleset_sha256(fresh->rules));
    } else {
        generation_free(fresh);
        server->metrics.failed_reloads++;
        log_event(&server->log, "reload-failed", "error", span_trim(buf_span(&errors)));
    }
    buf_free(&errors);
    /* A client that asks again and again gets only a share of our time. */
    uint64_t now = clock_ns();
    server->next_reload_ns = now + (now - began) * RELOAD_REST;
    server->reload_wanted = false;
}

static void on_signal(evutil_socket_t number, short, void *context) {
    struct server *server = context;
    if (number == SIGHUP) {
        server->reload_wanted = true;
        server->next_reload_ns = 0;
    } else if (!server->draining) {
        server->draining = true;
        server->drain_began_ns = clock_ns();
        log_event(&server->log, "draining", NULL, NO_SPAN);
        process_notify("STOPPING=1");
        for (enum service service = 0; service < SERVICES; service++)
            listener_shut(&server->listeners[service]);
    }
}

static void on_sweep(evutil_socket_t, short, void *context) {
    struct server *server = context;
    uint64_t now = clock_ns(), patience = server_config(server)->queue_seconds * SECOND_NS;
    requests_expire(&server->requests, now > patience ? now - patience : 0);
    for (enum service service = 0; service < SERVICES; service++) {
        struct listener *listener = &server->listeners[service];
        if (server->draining && now - server->drain_began_ns > HANDSHAKE_MS * SECOND_NS / 1000)
            listener_close(listener);
        listener_sweep(listener, now);
    }
    log_flush(&server->log, 0);
}

static bool has_drained(const struct server *server) {
    if (!server->draining)
        return false;
    bool busy = server->requests.running;
    for (enum service service = 0; service < SERVICES; service++)
        busy |= server->listeners[service].event || server->listeners[service].count;
    return !busy ||
           clock_ns() - server->drain_began_ns > server_config(server)->drain_seconds * SECOND_NS;
}

static void serve(struct server *server) {
    log_event(&server->log, "ready", "rules_sha256",
              ruleset_sha256(server_generation(server)->rules));
    process_notify("READY=1");
    while (!has_drained(server)) {
        /* Under load, lines share a write. */
        if (!server->requests.running || server->log.text.len >= PIPE_BUF)
            log_flush(&server->log, 0);
        if (event_base_loop(server->events, EVLOOP_ONCE) != 0)
            break;
        if (server->reload_wanted && !server->draining && clock_ns() >= server->next_reload_ns)
            reload(server);
        requests_dispatch(&server->requests, server_generation(server)->pool);
        retire_finished(server);
    }
    log_event(&server->log, "stopped", NULL, NO_SPAN);
}

static bool open_listeners(struct server *server, const struct account *account,
                           struct buf *errors) {
    static const struct protocol *const protocols[] = {&milter_protocol, &clamd_protocol,
                                                       &http_protocol};
    for (enum service service = 0; service < SERVICES; service++) {
        const struct service_config *config = &server_config(server)->services[service];
        struct listener *listener = &server->listeners[service];
        *listener =
            (struct listener){server, service, protocols[service], .address = config->address};
        if (!config->address.text)
            continue;
        struct socket_access access = {(mode_t)config->socket_mode, account->user, (gid_t)-1};
        if (config->socket_group &&
            !process_find_group(config->socket_group, &access.group, errors))
            return false;
        if (!listener_open(listener, access)) {
            buf_printf(errors, "cannot listen on %s: %s\n", config->address.text, strerror(errno));
            return false;
        }
    }
    return true;
}

static void warn_if_unreadable(struct server *server, const char *path) {
    if (!path || process_can_read(path))
        return;
    struct buf text = buf_on(&server->arena);
    buf_printf(&text, "a reload will fail, because the daemon's user cannot read %s", path);
    log_event(&server->log, "warning", "message", buf_span(&text));
    buf_free(&text);
}

static bool start(struct server *server, struct buf *errors) {
    struct generation *first = LIST_FIRST(&server->generations);
    struct account account;
    server->most_connections = process_tune(first->config.workers) / SERVICES;
    if (!process_choose_account(&account, first->config.user, errors) ||
        !open_listeners(server, &account, errors) || !process_become(&account, errors) ||
        !generation_start(first, server->events, errors) || !generation_probe(first, errors))
        return false;
    const struct rule_sources *sources = &server->arguments->sources;
    warn_if_unreadable(server, sources->config);
    for (size_t i = 0; i < sources->path_count; i++)
        warn_if_unreadable(server, sources->paths[i]);
    return true;
}

static bool run_with_events(struct server *server, struct buf *errors) {
    struct event *events[] = {
        event_new(server->events, -1, EV_PERSIST, on_sweep, server),
        evsignal_new(server->events, SIGHUP, on_signal, server),
        evsignal_new(server->events, SIGTERM, on_signal, server),
        evsignal_new(server->events, SIGINT, on_signal, server),
    };
    const struct timeval period = {.tv_usec = SWEEP_MS * 1000};
    bool started = true;
    for (size_t i = 0; i < COUNT_OF(events); i++)
        started &= events[i] && event_add(events[i], i ? NULL : &period) == 0;
    started = started && start(server, errors);
    if (started)
        serve(server);
    for (size_t i = 0; i < COUNT_OF(events); i++)
        if (events[i])
            event_free(events[i]);
    return started;
}

/* A client that is cut off here has had no answer, which each kind takes for a temporary failure.
 */
static void stop(struct server *server) {
    for (enum service service = 0; service < SERVICES; service++) {
        struct listener *listener = &server->listeners[service];
        listener_close(listener);
        for (struct connection *each = LIST_FIRST(&listener->connections), *next; each;
             each = next) {
            next = LIST_NEXT(each, link);
            connection_close(each);
        }
    }
    struct generation *generation;
    LIST_FOREACH(generation, &server->generations, link) {
        if (generation->pool)
            pool_cancel(generation->pool);
    }
    log_flush(&server->log, LAST_FLUSH_MS);
    for (struct generation *each = LIST_FIRST(&server->generations), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        generation_free(each);
    }
}

bool server_run(const struct arguments *arguments, struct generation *first, struct buf *errors) {
    struct server server = {.arguments = arguments, .events = event_base_new()};
    budget_start_unlimited(&server.budget);
    server.arena = arena_on(&server.budget);
    server.log.text = buf_on(&server.arena);
    LIST_INSERT_HEAD(&server.generations, first, link);
    requests_start(&server.requests, &first->config, &server.arena);
    server.requests.rules = first->rules;
    bool ran = server.events && run_with_events(&server, errors);
    if (!ran && !errors->len)
        buf_printf(errors, "cannot set up the event loop: %s\n", strerror(errno));
    stop(&server);
    if (server.events)
        event_base_free(server.events);
    arena_free(&server.arena);
    return ran;
}
