/* The checks on the fields that RFC 5322 gives a message, as opposed to a body part. */
#ifndef MHTSCAN_CONFORMANCE_MESSAGE_H
#define MHTSCAN_CONFORMANCE_MESSAGE_H

#include "scanner/mime/mime.h"

void check_message_fields(struct report *report, const struct mime_entity *message);

#endif
