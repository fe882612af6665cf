/* What the readers of HTML and of Office packages need of the XML analyser. */
#ifndef MHTSCAN_CONTENT_XML_H
#define MHTSCAN_CONTENT_XML_H

#include "scanner/content/page/page.h"

/* Reads `text`, the content of `tag`, for declarations, inclusions and transforms. */
void xml_read_island(struct page *page, const struct token *tag, span text);
/* `from` follows "<!", and the result is where to read on. */
size_t xml_skip_declaration(span text, size_t from);
/* The document's tags and text, with its entities replaced and its default attributes added. */
span xml_flatten(const struct analysis *analysis, span text);

#endif
