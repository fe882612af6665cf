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

void script_analyse(const struct analysis *analysis, const struct script *script);

#endif
