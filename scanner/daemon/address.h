/* Listening addresses, `unix:PATH` or `HOST:PORT`, and their sockets. */
#ifndef MHTSCAN_DAEMON_ADDRESS_H
#define MHTSCAN_DAEMON_ADDRESS_H

#include <sys/socket.h>
#include <sys/types.h>

struct address {
    const char *text; /* NULL if there is none */
    struct sockaddr_storage storage;
    socklen_t size;
};

/* Who may connect to a Unix socket. An id of -1 is left as it comes. */
struct socket_access {
    mode_t mode;
    uid_t owner;
    gid_t group;
};

/* Gives NULL, or what is wrong. `text` must outlive the address. */
const char *address_parse(struct address *address, const char *text);
bool address_equals(const struct address *a, const struct address *b);
/* A Unix socket or a loopback address. */
bool address_is_local(const struct address *address);
/* NULL unless it is a Unix socket. */
const char *address_path(const struct address *address);
/* A non-blocking socket, or -1 with errno set. It replaces a Unix socket that nobody listens on,
 * and no other file. */
int address_listen(const struct address *address, struct socket_access access);

#endif
