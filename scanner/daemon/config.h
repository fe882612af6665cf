/* The daemon's settings: defaults, then the configuration file, then the command line. */
#ifndef MHTSCAN_DAEMON_CONFIG_H
#define MHTSCAN_DAEMON_CONFIG_H

#include "scanner/daemon/address.h"
#include "scanner/daemon/outcome.h"

enum service { SERVICE_MILTER, SERVICE_CLAMD, SERVICE_HTTP, SERVICES };
enum { MAX_WORKERS = 1024, MAX_HEADER_NAME = 60 };

struct limit_argument {
    const char *name, *value;
};

/* What the command line says. Anything may be absent. */
struct arguments {
    struct rule_sources sources;
    const char *addresses[SERVICES];
    const char *user;
    const char *token_file;
    struct buf limits; /* of struct limit_argument */
    size_t workers;
    bool mark_only;
};

struct service_config {
    struct address address;
    size_t socket_mode;
    const char *socket_group; /* may be NULL */
    size_t connections;
    size_t idle_seconds;
    enum action actions[OUTCOMES]; /* unused for HTTP */
};

struct config {
    struct service_config services[SERVICES];
    struct limits limits;
    const char *user; /* may be NULL */
    size_t workers;
    size_t queue, queue_seconds;
    size_t buffered_bytes;
    size_t drain_seconds;
    bool mark_only;
    span header;        /* the milter's */
    struct buf folders; /* of span: where clamd's path commands may read, without a final slash */
    span token;         /* for HTTP; absent if none is needed */
};

/* False, with a line in `errors` for each fault. The settings live in `arena`. */
bool config_load(struct config *config, const struct arguments *arguments, struct arena *arena,
                 struct buf *errors);
const char *service_name(enum service service);

#endif
