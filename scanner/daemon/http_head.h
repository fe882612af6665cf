/* Parses the head of an HTTP/1.1 request (RFC 9112), and the options in its query. It refuses
 * whatever a proxy in front of us could frame differently. */
#ifndef MHTSCAN_DAEMON_HTTP_HEAD_H
#define MHTSCAN_DAEMON_HTTP_HEAD_H

#include "scanner/scanner.h"

struct http_head {
    span method, path, query;
    span authorization;
    size_t length;
    bool has_length, chunked;
    bool expects_continue;
    bool closes;
};

/* Both give NULL, or what is wrong. `text` is the head with its last, empty line. */
const char *http_parse_head(struct http_head *head, span text);
const char *http_parse_query(span text, struct arena *arena, struct scan_options *options,
                             span *name);

#endif
