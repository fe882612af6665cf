/* Parses and binds addresses. A host name stands for its first address. */
#include "scanner/daemon/address.h"

#include "scanner/base/span.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define UNIX_PREFIX "unix:"

static const struct sockaddr *generic(const struct address *address) {
    return (const struct sockaddr *)&address->storage;
}

static const char *parse_unix(struct address *address, span path) {
    struct sockaddr_un local = {.sun_family = AF_UNIX};
    if (!path.len || path.len >= sizeof local.sun_path)
        return "the path of a Unix socket has 1 to 107 bytes";
    memcpy(local.sun_path, path.ptr, path.len);
    memcpy(&address->storage, &local, sizeof local);
    address->size = sizeof local;
    return NULL;
}

static const char *parse_network(struct address *address, span text) {
    size_t colon = span_rfind_byte(text, ':'), port;
    span host = span_sub(text, 0, colon);
    bool bracketed = span_starts(host, SPAN("[")) && span_ends(host, SPAN("]"));
    if (bracketed)
        host = span_between(host, 1, host.len - 1);
    if (colon == NO_OFFSET || !span_to_size(span_from(text, colon + 1), &port) || !port ||
        port > UINT16_MAX || !host.len || (!bracketed && span_find_byte(host, 0, ':') != NO_OFFSET))
        return "expected unix:PATH or HOST:PORT, such as 127.0.0.1:3310 or [::1]:3310";
    char name[NI_MAXHOST];
    snprintf(name, sizeof name, "%.*s", (int)size_min(host.len, sizeof name), host.ptr);
    /* Clients of localhost all try 127.0.0.1, and not all try ::1. */
    struct addrinfo *found,
        hints = {.ai_family = span_ieq(host, SPAN("localhost")) ? AF_INET : AF_UNSPEC,
                 .ai_socktype = SOCK_STREAM};
    int error = getaddrinfo(name, (const char *)text.ptr + colon + 1, &hints, &found);
    if (error)
        return gai_strerror(error);
    memcpy(&address->storage, found->ai_addr, found->ai_addrlen);
    address->size = found->ai_addrlen;
    freeaddrinfo(found);
    return NULL;
}

const char *address_parse(struct address *address, const char *text) {
    *address = (struct address){.text = text};
    span whole = span_cstr(text);
    return span_istarts(whole, SPAN(UNIX_PREFIX))
               ? parse_unix(address, span_from(whole, strlen(UNIX_PREFIX)))
               : parse_network(address, whole);
}

bool address_equals(const struct address *a, const struct address *b) {
    return span_eq(span_of(&a->storage, a->size), span_of(&b->storage, b->size));
}

bool address_is_local(const struct address *address) {
    const struct sockaddr_in *v4 = (const struct sockaddr_in *)&address->storage;
    const struct sockaddr_in6 *v6 = (const struct sockaddr_in6 *)&address->storage;
    if (address->storage.ss_family == AF_INET)
        return ntohl(v4->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    return address->storage.ss_family == AF_UNIX || IN6_IS_ADDR_LOOPBACK(&v6->sin6_addr);
}

const char *address_path(const struct address *address) {
    const struct sockaddr_un *local = (const struct sockaddr_un *)&address->storage;
    return address->storage.ss_family == AF_UNIX ? local->sun_path : NULL;
}

static void remove_if_stale(const struct address *address) {
    struct stat status;
    if (lstat(address_path(address), &status) != 0 || !S_ISSOCK(status.st_mode))
        return;
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return;
    if (connect(probe, generic(address), address->size) != 0 && errno == ECONNREFUSED)
        unlink(address_path(address));
    close(probe);
}

static bool bind_unix(int fd, const struct address *address, struct socket_access access) {
    remove_if_stale(address);
    mode_t mask = umask(~access.mode & ACCESSPERMS);
    bool bound = bind(fd, generic(address), address->size) == 0;
    umask(mask);
    return bound && lchown(address_path(address), access.owner, access.group) == 0;
}

static bool bind_network(int fd, const struct address *address) {
    const int on = 1;
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on); /* connections inherit it */
    if (address->storage.ss_family == AF_INET6)
        setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &on, sizeof on);
    return bind(fd, generic(address), address->size) == 0;
}

int address_listen(const struct address *address, struct socket_access access) {
    int fd = socket(address->storage.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    bool bound = address_path(address) ? bind_unix(fd, address, access) : bind_network(fd, address);
    if (bound && listen(fd, SOMAXCONN) == 0)
        return fd;
    int error = errno;
    close(fd);
    errno = error;
    return -1;
}
