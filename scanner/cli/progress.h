/* The progress bar of a batch, on standard error if that is a terminal. */
#ifndef MHTSCAN_CLI_PROGRESS_H
#define MHTSCAN_CLI_PROGRESS_H

#include "reports/summary.h"
#include "scanner/cli/commands.h"

struct progress {
    const struct invocation *call;
    bool enabled, counted;
    size_t total; /* of paths; 0 if unknown */
    uint64_t due_ns;
};

struct progress progress_start(const struct invocation *call);
/* Draws only now and then, so that a short batch never shows it or pays for it. */
void progress_show(struct progress *progress, const struct summary *summary, size_t paths_opened,
                   size_t under_way);

#endif
