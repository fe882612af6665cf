/* What the reader of HTML needs of the XML analyser. */
#ifndef MHTSCAN_CONTENT_XML_H
#define MHTSCAN_CONTENT_XML_H

#include "scanner/content/page/page.h"

/* Reads `text`, the content of `tag`, for declarations, inclusions and transforms. */
void xml_read_island(struct page *page, const struct token *tag, span text);

#endif
