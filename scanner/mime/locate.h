/* Whether bytes are a MIME message, and where it starts. Content decides, never a name. */
#ifndef MHTSCAN_MIME_LOCATE_H
#define MHTSCAN_MIME_LOCATE_H

#include "scanner/base/arena.h"

struct mime_head {
    bool found;
    size_t offset;      /* bytes before it are leading data */
    bool behind_format; /* which is a file of a known format, scanned as such */
    bool typed;         /* it has MIME fields, as opposed to those of a plain mail only */
    bool travelled;     /* it shows transport or recipients */
    bool is_archive;    /* it is a multipart/related or a page, or has a location */
};

/* The header that `bytes` begin with, after any byte order mark. */
struct mime_head mime_head_at_start(span bytes, struct arena *scratch);
/* The same, but once `travelled` is set, `typed` and `is_archive` are not worked out. */
struct mime_head mime_head_until_mail(span bytes, struct arena *scratch);
/* The first header further in that begins a multipart or an encoded body. */
struct mime_head mime_head_inside(span bytes);

#endif
