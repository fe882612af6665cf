/* Opens the regular files at or under a path, which must lie in one of the permitted folders.
 * Below that folder it follows no link, so the path cannot be led outside while it is in use. */
#ifndef MHTSCAN_DAEMON_WALK_H
#define MHTSCAN_DAEMON_WALK_H

#include "scanner/base/buf.h"

#include <dirent.h>

enum { WALK_MAX_DEPTH = 16 };

struct walk {
    struct buf path; /* of the entry last given */
    struct {
        DIR *entries;
        size_t path_size;
    } folders[WALK_MAX_DEPTH];
    size_t depth;
};

/* With neither a descriptor nor an error, it is a folder that has been entered or left. */
struct walk_entry {
    int descriptor; /* the caller closes it */
    size_t size;
    const char *error;
};

/* `permitted` holds spans. `walk->path` needs an arena, and the rest must be zero or ended. */
struct walk_entry walk_start(struct walk *walk, const struct buf *permitted, span path);
/* Only while `depth` is not 0. */
struct walk_entry walk_next(struct walk *walk);
void walk_end(struct walk *walk);

/* The same for a file that is already open. It is closed unless it is a regular file. */
struct walk_entry walk_check_file(int descriptor);

#endif
