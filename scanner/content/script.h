/* The analyser of scripts. It tells code from strings and comments, and unwraps what literals hide
 * without running anything. */
#ifndef MHTSCAN_CONTENT_SCRIPT_H
#define MHTSCAN_CONTENT_SCRIPT_H

#include "scanner/content/analysis.h"

enum script_language { SCRIPT_JAVASCRIPT, SCRIPT_VBSCRIPT };

struct script {
    span text;
    size_t offset; /* of the text, or of its source if escapes were undone */
    enum script_language language;
    span carrier;   /* "element", "handler", "url", "css" or "file" */
    bool automatic; /* runs without a click */
    bool in_svg;
};

/* Gives whether the script names `atob`, with which it can decode data from around it. */
bool script_analyse(const struct analysis *analysis, const struct script *script);
/* Passes on the files and pages that a document holds in base64, as the whole of an attribute's
 * value or an element's text. `code` lists its scripts, in order, which are left out. */
void script_find_stored(const struct analysis *analysis, const span *code, size_t count);

#endif
