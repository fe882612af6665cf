/* The known formats by number, for the code that sniffs and opens them. */
#ifndef MHTSCAN_CONTENT_FILE_FORMAT_H
#define MHTSCAN_CONTENT_FILE_FORMAT_H

#include "scanner/content/sniff.h"

enum file_format {
#define TYPE(id, name, class, family) FILE_##id,
#include "scanner/content/file/types.def"
#undef TYPE
    FILE_FORMATS
};

struct content_type format_type(enum file_format format);
enum file_format format_family(enum file_format format);
/* These give FILE_UNKNOWN for what they do not know. */
enum file_format format_of_type(span type);
enum file_format format_of_extension(span extension);
enum file_format format_of_signature(span bytes);
enum file_format format_of_text(span bytes);
bool is_pe(span bytes);
bool is_tar(span bytes);

/* The final extension as Windows takes it, without the dot. Empty if there is none. */
span name_extension(span name);

#endif
