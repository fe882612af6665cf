/* Outlook's messages as sets of properties (MS-OXPROPS), which TNEF and .msg files both store. */
#ifndef MHTSCAN_CONTENT_CONTAINER_MAPI_H
#define MHTSCAN_CONTENT_CONTAINER_MAPI_H

#include "scanner/content/container/unpack.h"

enum mapi_type {
    MAPI_LONG = 0x03,
    MAPI_OBJECT = 0x0D,
    MAPI_STRING = 0x1E,
    MAPI_UNICODE = 0x1F,
    MAPI_BINARY = 0x102
};

enum mapi_field {
    MAPI_TEXT,
    MAPI_HTML,
    MAPI_RTF,
    MAPI_DATA,
    MAPI_LONG_NAME, /* the names are in order of preference */
    MAPI_SHORT_NAME,
    MAPI_DISPLAY_NAME,
    MAPI_MEDIA_TYPE,
    MAPI_CONTENT_ID,
    MAPI_LOCATION,
    MAPI_LINK,
    MAPI_CODE_PAGE,
    MAPI_HTML_CODE_PAGE,
    MAPI_FIELDS
};

struct mapi_value {
    span bytes;
    bool wide;     /* in UTF-16 */
    size_t offset; /* in the container */
};

/* A message or one of its attachments. */
struct mapi_object {
    struct mapi_value fields[MAPI_FIELDS];
};

/* MAPI_FIELDS for a property that we do not need. */
enum mapi_field mapi_field(unsigned property_id);
/* That of the message's strings that are not wide. */
unsigned mapi_code_page(const struct mapi_object *message);
span mapi_attachment_name(struct arena *arena, const struct mapi_object *attachment,
                          unsigned code_page);

void mapi_pass_bodies(struct unpacker *unpacker, const struct mapi_object *message);
void mapi_pass_attachment(struct unpacker *unpacker, const struct mapi_object *attachment,
                          unsigned code_page);

/* Adds the RTF of a compressed body (MS-OXRTFCP). False if it is damaged. */
bool rtf_decompress(struct unpacker *unpacker, span compressed, struct buf *out);
/* Adds, in UTF-8, the HTML that RTF encapsulates (MS-OXRTFEX). False if it was not made from HTML.
 */
bool rtf_recover_html(span rtf, struct buf *out);

#endif
