/* Files that only point elsewhere: Internet shortcuts (.url), Explorer commands (.scf), Excel's web
 * queries (.iqy), and libraries and search connectors (.library-ms, .searchConnector-ms). */
#ifndef MHTSCAN_CONTENT_URL_SHORTCUT_H
#define MHTSCAN_CONTENT_URL_SHORTCUT_H

#include "scanner/content/analysis.h"

enum shortcut_kind { SHORTCUT_NONE, SHORTCUT_INI, SHORTCUT_QUERY, SHORTCUT_LIBRARY };

enum shortcut_kind shortcut_named(span name);
/* Emits the targets if the document is such a file, by its name or by how it begins. */
void shortcut_analyse(const struct analysis *analysis);

#endif
