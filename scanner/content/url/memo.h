/* What the URL analyser remembers for the length of a scan, because pages repeat a few hosts and
 * one base thousands of times. */
#ifndef MHTSCAN_CONTENT_URL_MEMO_H
#define MHTSCAN_CONTENT_URL_MEMO_H

#include "scanner/content/url/host.h"

struct url_memo {
    struct table hosts; /* by their spelling */
    span last_spelling;
    const struct host *last_host;
    const struct part *origin_part;
    const struct host *origin;
};

/* NULL without memory. */
static inline struct url_memo *url_memo(const struct analysis *analysis) {
    struct analysis_memo *memo = analysis->host->memo;
    if (!memo->url) {
        memo->url = ARENA_NEW(analysis->report->arena, struct url_memo);
        if (memo->url)
            memo->url->hosts = table_on(analysis->report->arena);
    }
    return memo->url;
}

#endif
