/* The ways in which Office files hold macros, objects and links. */
#ifndef MHTSCAN_CONTENT_OFFICE_OFFICE_H
#define MHTSCAN_CONTENT_OFFICE_OFFICE_H

#include "scanner/content/container/compound.h"

#define VBA_TYPE SPAN("text/x-vba")
#define COMPOUND_MAGIC SPAN("\xD0\xCF\x11\xE0")

/* The part is ActiveMime. */
void activemime_open(struct unpacker *unpacker);
/* The part is a size and a zlib stream, as oledata.mso can be. False if it is not. */
bool oledata_open(const struct analysis *analysis);
/* The part is a compound file. True if its content is all in its children. */
bool ole_open(const struct analysis *analysis);
/* The part is XML: its relationships and binary data, if it is Office's. */
void office_xml_open(const struct analysis *analysis);
/* The part is VBA source. */
void vba_code_analyse(const struct analysis *analysis);

/* What [Content_Types].xml says of the members of an OOXML package. It starts zeroed. */
struct content_types {
    struct table by_name, by_extension; /* from lower case to a span */
};

void content_types_read(const struct analysis *analysis, span xml, struct content_types *types);
span content_types_find(const struct content_types *types, span member);

/* The rest serves ole_open. */

/* Passes on a stream that is a size and a zlib stream. Gives the bytes that it used: 0 if it is
 * something else. */
size_t ole_pass_compressed(struct unpacker *unpacker, span stream, size_t offset);
/* Passes on the source of every VBA project, and takes the streams that hold it. */
void vba_open_projects(struct compound *file);
/* Emits the facts of a storage with a class id, and of the links and files in its streams. */
void ole_object_analyse(struct compound *file, struct compound_entry *storage);
/* Whether an `Equation Native` stream keeps within the bounds that Equation Editor assumes. */
bool equation_is_sound(span stream);
/* The main stream of Word, Excel or PowerPoint 97, if `entry` is one. */
void document_stream_analyse(struct unpacker *unpacker, const struct compound_entry *entry,
                             span stream);

void office_report_encrypted(const struct analysis *analysis, size_t offset);

struct vba_line_counts {
    size_t code;  /* other than blanks, comments, attributes and options */
    size_t typed; /* other than blanks and attributes: those that have a compiled form */
};

struct vba_line_counts vba_count_lines(struct arena *arena, span source);

#endif
