/* How readers choose a charset. Mail readers go by the MIME label, browsers by a byte order mark
 * and then the content's own label, and some drop NULs; each choice that matters is a view. */
#ifndef MHTSCAN_CONTENT_VIEWS_H
#define MHTSCAN_CONTENT_VIEWS_H

#include "scanner/content/sniff.h"

enum { MOST_VIEWS = 8 };

struct view {
    const char *charset; /* NULL for the bytes without their NULs */
    bool converts;       /* false if the bytes already are the text */
    bool same_markup;    /* as in an earlier view: only characters past ASCII differ */
};

struct views {
    struct view items[MOST_VIEWS]; /* the first is the one that most readers show */
    size_t count;
    bool overflowed;
    bool labels_disagree;
};

/* `classes` has the bit 1 << class for each way in which the bytes will be read. With `first_only`,
 * later views may be left out. */
struct views views_choose(span bytes, const span *labels, size_t label_count, unsigned classes,
                          bool first_only);
/* Sets `*text` to the view's text in UTF-8. False without memory. */
bool view_open(const struct view *view, const struct region *source, struct arena *arena,
               struct region *text);
span view_name(const struct view *view);

#endif
