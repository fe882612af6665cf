/* The paths of a batch, one at a time: the operands, then the lists of --files-from, with folders
 * walked in the order of their names' bytes. It holds only the folders that it is inside. */
#ifndef MHTSCAN_CLI_PATHS_H
#define MHTSCAN_CLI_PATHS_H

#include "scanner/cli/commands.h"
#include "scanner/cli/reader.h"

enum path_kind {
    PATH_FILE,
    PATH_PIPE, /* named on the command line, so waiting for it is wanted */
    PATH_STANDARD_INPUT,
    PATH_REFUSED,
};

struct path {
    enum path_kind kind;
    const char *name;  /* valid until the next one is asked for */
    const char *cause; /* of a refusal */
    bool in_folder;
    /* For openat, which saves the walk along the whole path. `from_folder` may be NULL. */
    int folder;
    const char *from_folder;
};

struct paths {
    const struct invocation *call;
    size_t next_operand, next_list;
    const char *list_name; /* NULL unless a list is open */
    struct reader list;
    bool nul_seen;
    bool standard_input_used;
    struct buf folders; /* struct folder, outermost first */
    int open_folder;    /* the innermost until the walk comes back to it, or -1 */
    struct buf name;
};

void paths_start(struct paths *paths, const struct invocation *call, struct idler idler);
bool paths_next(struct paths *paths, struct path *path);
void paths_stop(struct paths *paths);
/* How many paths there will be, or 0 if a list makes that unknown. */
size_t paths_count(const struct invocation *call);
/* Whether the invocation names anything but one file. */
bool paths_are_many(const struct invocation *call);

#endif
