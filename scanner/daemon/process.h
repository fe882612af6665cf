/* The daemon as a process: its account, its resources and its service manager. */
#ifndef MHTSCAN_DAEMON_PROCESS_H
#define MHTSCAN_DAEMON_PROCESS_H

#include "scanner/base/buf.h"

#include <sys/types.h>

struct account {
    const char *name; /* NULL if we stay who we are */
    uid_t user;
    gid_t group;
};

/* These fail with a line in `errors`. Root becomes `name`, or without one `mhtscan` or `nobody`.
 * Choosing already takes on the group, so that sockets made next belong to it. */
bool process_choose_account(struct account *account, const char *name, struct buf *errors);
bool process_become(const struct account *account, struct buf *errors);
bool process_find_group(const char *name, gid_t *group, struct buf *errors);
bool process_can_read(const char *path);

/* Raises the limit on open files, tunes malloc, and gives the number of connections that fit. */
size_t process_tune(size_t workers);
/* Tells systemd, if it started us, as sd_notify(3) describes. */
void process_notify(const char *state);

#endif
