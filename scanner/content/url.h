/* The analyser of URLs, wherever they stand. It reads a URL as a browser does, emits its fact and
 * indicators, and passes the content of data:, javascript: and vbscript: URLs on. */
#ifndef MHTSCAN_CONTENT_URL_H
#define MHTSCAN_CONTENT_URL_H

#include "scanner/content/analysis.h"

struct url_use {
    span text; /* with the markup's escapes undone */
    span raw;  /* as written, if that differs */
    size_t offset;
    enum indicator_role role;
    span element, attribute; /* in lower case; or "css", "script", "relationship", "shortcut" */
    span base;               /* the document's base element, if it has one */
    span link_text;
    span download; /* the value of a download attribute */
    bool in_svg;
};

void url_analyse(const struct analysis *analysis, const struct url_use *use);
/* Plain text: the URLs and addresses in it, and the targets of a shortcut file. */
void text_analyse(const struct analysis *analysis);

#endif
