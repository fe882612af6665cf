/* From a Content-Location field to its URI (RFC 2557 §4.1, §4.4), and the checks on the way. */
#ifndef MHTSCAN_CONFORMANCE_LOCATION_H
#define MHTSCAN_CONFORMANCE_LOCATION_H

#include "scanner/mime/mime.h"

/* The URI in a field's value, without CFWS, enclosing marks, folds or encoded words. */
span location_read(struct arena *arena, span value);
/* The same, with the field's deviations recorded. */
span location_check(struct report *report, const struct mime_entity *entity,
                    const struct mime_field *field);

#endif
