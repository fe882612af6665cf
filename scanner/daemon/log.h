/* The log: one JSON object a line, on standard error. Of a message it holds nothing but the
 * evidence of the worst finding. */
#ifndef MHTSCAN_DAEMON_LOG_H
#define MHTSCAN_DAEMON_LOG_H

#include "scanner/daemon/connection.h"

/* A reader that stalls must not stop the mail, so lines wait here, and past a bound are lost. */
struct log {
    struct buf text;
    size_t written;
    size_t lost;
};

/* `key` may be NULL. */
void log_event(struct log *log, const char *event, const char *key, span value);
/* Logs and counts the answer to a connection's request. `decision` is NULL for HTTP; `queue_id`
 * may be empty. */
void log_scan(struct connection *connection, const struct job_result *result,
              const struct decision *decision, span queue_id);
/* Writes what standard error takes without keeping us waiting for longer than `patience_ms`. */
void log_flush(struct log *log, int patience_ms);

#endif
