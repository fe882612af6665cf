/* The analysers of markup. Each reads the document's text, which is UTF-8 but may be invalid. */
#ifndef MHTSCAN_CONTENT_MARKUP_H
#define MHTSCAN_CONTENT_MARKUP_H

#include "scanner/content/analysis.h"

void html_analyse(const struct analysis *analysis);
/* Also SVG, XHTML and XSLT. */
void xml_analyse(const struct analysis *analysis);
void css_analyse(const struct analysis *analysis);

#endif
