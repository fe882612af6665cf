#include "scanner/content/container/embedded.h"

#include <zlib.h>

static bool has_signature(span bytes) {
    return format_of_signature(bytes) != FILE_UNKNOWN;
}

/* The archive's own header follows the signature: in RAR 5, after its CRC and its size. */
static bool confirms_rar(span bytes) {
    enum { RAR4_MAIN = 0x73, RAR5_SIZE_AT = 12, RAR5_MAIN = 1, RAR5_ENCRYPTION = 4 };
    if (span_at(bytes, 6) == 0)
        return span_at(bytes, 9) == RAR4_MAIN;
    size_t at = RAR5_SIZE_AT;
    while (at < RAR5_SIZE_AT + 2 && span_at(bytes, at) & 0x80)
        at++;
    unsigned type = span_at(bytes, at + 1);
    return span_le16(bytes, 6) == 1 && span_le32(bytes, 8) &&
           (type == RAR5_MAIN || type == RAR5_ENCRYPTION);
}

static bool confirms_seven_zip(span bytes) {
    enum { CRC_AT = 8, START_HEADER_AT = 12, START_HEADER_SIZE = 20 };
    span header = span_sub(bytes, START_HEADER_AT, START_HEADER_SIZE);
    return header.len == START_HEADER_SIZE &&
           crc32_z(0, header.ptr, header.len) == span_le32(bytes, CRC_AT);
}

static bool confirms_cab(span bytes) {
    enum { FILES_AT = 16, FOLDER_COUNT_AT = 26, FILE_COUNT_AT = 28, HEADER_SIZE = 36 };
    size_t files = span_le32(bytes, FILES_AT);
    return files >= HEADER_SIZE && files < bytes.len && span_le16(bytes, FOLDER_COUNT_AT) &&
           span_le16(bytes, FILE_COUNT_AT) && has_signature(bytes);
}

static const struct {
    enum file_format format;
    span signature;
    bool (*confirms)(span bytes); /* a ZIP file is found by its directory instead */
} sought[] = {{FILE_RAR, SPAN_INIT("Rar!\x1A\7"), confirms_rar},
              {FILE_SEVEN_ZIP, SPAN_INIT("7z\xBC\xAF\x27\x1C"), confirms_seven_zip},
              {FILE_CAB, SPAN_INIT("MSCF"), confirms_cab},
              {FILE_ZIP, SPAN_INIT("PK\3\4\x14\0"), NULL}};

static size_t find(span bytes, size_t from, span signature, bool (*confirms)(span)) {
    size_t at = span_find(bytes, from, signature);
    while (at != NO_OFFSET && !confirms(span_from(bytes, at)))
        at = span_find(bytes, at + 1, signature);
    return at;
}

/* GNU tar skips blocks until one is a header. */
static size_t find_tar(span bytes, size_t from) {
    enum { BLOCK = 512 };
    for (size_t at = (from + BLOCK - 1) / BLOCK * BLOCK; at < bytes.len; at += BLOCK)
        if (is_tar(span_from(bytes, at)))
            return at;
    return NO_OFFSET;
}

size_t embedded_find(span bytes, size_t from, enum file_format format) {
    for (size_t i = 0; i < COUNT_OF(sought); i++)
        if (sought[i].format == format)
            return find(bytes, from, sought[i].signature, has_signature);
    return format == FILE_TAR ? find_tar(bytes, from) : NO_OFFSET;
}

size_t embedded_find_any(span bytes) {
    size_t first = find(bytes, 1, SPAN("MZ"), is_pe);
    for (size_t i = 0; i < COUNT_OF(sought); i++)
        first = size_min(first, embedded_find(bytes, 1, sought[i].format));
    return first;
}

size_t embedded_find_sure(span bytes) {
    size_t first = NO_OFFSET;
    if (span_find_byte(bytes, 0, '\0') == NO_OFFSET)
        return first;
    for (size_t i = 0; i < COUNT_OF(sought) && sought[i].confirms; i++)
        first = size_min(first, find(bytes, 1, sought[i].signature, sought[i].confirms));
    return first;
}
