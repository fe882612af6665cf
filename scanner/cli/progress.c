#include "scanner/cli/progress.h"

#include "scanner/cli/console.h"
#include "scanner/cli/paths.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { INTERVAL_NS = 150000000, BAR_WIDTH = 20 };

struct progress progress_start(const struct invocation *call) {
    return (struct progress){
        .call = call, .enabled = is_screen(STDERR_FILENO), .due_ns = clock_ns() + INTERVAL_NS};
}

void progress_show(struct progress *progress, const struct summary *summary, size_t paths_opened,
                   size_t under_way) {
    if (!progress->enabled || clock_ns() < progress->due_ns)
        return;
    if (!progress->counted)
        progress->total = paths_count(progress->call);
    progress->counted = true;
    progress->due_ns = clock_ns() + INTERVAL_NS;

    char bar[BAR_WIDTH + 32] = "", line[200];
    if (progress->total > 1) {
        size_t done = size_min(paths_opened - size_min(paths_opened, under_way), progress->total);
        int filled = (int)(done * BAR_WIDTH / progress->total);
        snprintf(bar, sizeof bar, "[%-*.*s] %3zu%%  ", BAR_WIDTH, filled, "####################",
                 done * 100 / progress->total);
    }
    snprintf(line, sizeof line, "%s%zu done, %zu failing, %zu incomplete", bar, summary->inputs,
             summary->failing, summary->incomplete);
    /* A line that wraps could not be taken back. */
    struct winsize screen;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &screen) == 0 && screen.ws_col &&
        screen.ws_col <= sizeof line)
        line[screen.ws_col - 1] = '\0';
    show_status(line);
}
