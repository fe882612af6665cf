/* Binary formats by their signatures. A signature short enough to begin ordinary text is confirmed
 * by the fields after it. */
#include "scanner/content/file/format.h"
#include "scanner/content/file/zip_directory.h"

enum { ISO_DESCRIPTORS = 0x8000, DISK_SECTOR = 512 };

static bool has(span bytes, size_t offset, span magic) {
    return span_starts(span_from(bytes, offset), magic);
}

bool is_pe(span bytes) {
    return bytes.len >= 0x40 && span_starts(bytes, SPAN("MZ")) &&
           has(bytes, span_le32(bytes, 0x3C), SPAN("PE\0\0"));
}

/* Java classes share the magic, and have their version, 45 or more, where this has a count. */
static bool is_fat_binary(span bytes) {
    return span_be32(bytes, 4) - 1 < 44;
}

static bool is_bzip2(span bytes) {
    return has(bytes, 4, SPAN("1AY&SY")) || has(bytes, 4, SPAN("\x17rE8P\x90"));
}

static bool is_compress(span bytes) {
    return (span_at(bytes, 2) & 0x7FU) - 9 <= 16 - 9; /* the width of its codes */
}

/* It has no magic but its usual settings: a dictionary of 2^n or 3 * 2^n bytes, and a size that is
 * unknown or credible. */
static bool is_lzma(span bytes) {
    uint32_t dictionary = span_le32(bytes, 1);
    uint64_t size = span_le64(bytes, 5);
    return dictionary && dictionary >> __builtin_ctz(dictionary) <= 3 &&
           (size == UINT64_MAX || (size && size >> 38 == 0)) && bytes.len > 13 && !bytes.ptr[13];
}

static bool is_bmp(span bytes) {
    uint32_t header_size = span_le32(bytes, 14);
    return header_size >= 12 && header_size <= 124;
}

static bool is_icon(span bytes) {
    uint16_t count = span_le16(bytes, 4);
    return count && count < 256 && span_le32(bytes, 18) >= 6U + 16U * count;
}

static bool is_lha(span bytes) {
    return span_at(bytes, 6) == '-' && span_at(bytes, 20) <= 3 && bytes.len > 21;
}

static bool is_arj(span bytes) {
    return span_le16(bytes, 2) <= 2600 && span_at(bytes, 10) == 2;
}

/* cabextract ignores the reserved field after the magic, if the list of files lies in the file. */
static bool is_cab(span bytes) {
    return has(bytes, 4, SPAN("\0\0\0\0")) ||
           span_le32(bytes, 16) - 1 < size_min(bytes.len, 1 << 24);
}

/* RFC 8878 3.1.2. pzstd begins every file with one. */
static bool is_skippable_frame(span bytes) {
    return bytes.ptr[0] >> 4 == 5;
}

/* Only the end of the first name is asked for, since bsdtar goes on after a damaged header. */
static bool is_cpio(span bytes) {
    unsigned form = span_at(bytes, 5);
    return (form == '1' || form == '2' || form == '7') &&
           span_find_byte(span_sub(bytes, 76, 1024), 0, '\0') != NO_OFFSET;
}

/* In either byte order. The size of the first name counts its terminator. */
static bool is_binary_cpio(span bytes) {
    enum { NAME_LENGTH = 20, NAME = 26, LONGEST_NAME = 4096 };
    size_t size =
        bytes.ptr[0] == 0xC7 ? span_le16(bytes, NAME_LENGTH) : span_be16(bytes, NAME_LENGTH);
    return size > 1 && size <= LONGEST_NAME && has(bytes, NAME + size - 1, SPAN("\0"));
}

/* A version or flag byte that text would not have. */
static bool low_fourth_byte(span bytes) {
    return bytes.len > 8 && bytes.ptr[3] < ' ' && !ascii_is_space(bytes.ptr[3]);
}

/* The zeros in the sizes of its header tell it from text. */
static bool is_activemime(span bytes) {
    return span_find_byte(span_sub(bytes, 0, 50), 0, '\0') != NO_OFFSET;
}

static bool is_pst(span bytes) {
    return span_starts(bytes, SPAN("!BDN"));
}

static bool is_flash(span bytes) {
    return bytes.len > 8 && bytes.ptr[3] < 64 && bytes.ptr[7] < '\t';
}

static bool is_riff(span bytes) {
    return span_starts(bytes, SPAN("RIFF"));
}

static bool is_box(span bytes) {
    return !bytes.ptr[0];
}

static bool is_emf(span bytes) {
    return span_le32(bytes, 0) == 1;
}

static bool is_eot(span bytes) {
    return span_le32(bytes, 0) == bytes.len;
}

static bool is_boot_sector(span bytes) {
    bool jumps = bytes.ptr[0] == 0xEB || bytes.ptr[0] == 0xE9;
    bool partitioned = !(span_at(bytes, 446) & 0x7F) && span_at(bytes, 450) &&
                       span_le32(bytes, 454) - 1 < bytes.len / DISK_SECTOR;
    return (jumps && span_le16(bytes, 11) == DISK_SECTOR) || partitioned;
}

/* A ContentInfo: a sequence that opens with one of the object ids of PKCS #7 or S/MIME. */
static bool is_pkcs7(span bytes) {
    unsigned length = span_at(bytes, 1);
    span content = span_from(bytes, length > 0x80 ? 2 + length - 0x80 : 2);
    return span_starts(content, SPAN("\x06\x09\x2A\x86\x48\x86\xF7\x0D\x01\x07")) ||
           span_starts(content, SPAN("\x06\x0B\x2A\x86\x48\x86\xF7\x0D\x01\x09\x10\x01"));
}

/* By the header's checksum, since the oldest form has no magic. */
bool is_tar(span bytes) {
    enum { CHECKSUM = 148, CHECKSUM_END = 156, BLOCK = 512 };
    if (bytes.len < BLOCK || (bytes.ptr[CHECKSUM_END - 1] & ~' '))
        return false;
    span digits = span_trim(span_between(bytes, CHECKSUM, CHECKSUM_END));
    unsigned declared = 0, sum = 0;
    for (size_t i = 0; ascii_is_digit(span_at(digits, i)); i++)
        declared = declared * 8 + digits.ptr[i] - '0';
    for (size_t i = 0; declared && i < BLOCK; i++)
        sum += i >= CHECKSUM && i < CHECKSUM_END ? ' ' : bytes.ptr[i];
    return declared && declared == sum;
}

static const struct signature {
    unsigned short offset;
    enum file_format format;
    span magic;
    bool (*confirm)(span bytes);
} signatures[] = {
#define AT(offset, magic, format, confirm) {offset, FILE_##format, SPAN_INIT(magic), confirm},
#include "scanner/content/file/signatures.def"
#undef AT
};

/* For the rows at offset 0, the first byte. Any will do for the others. */
static const unsigned char first_bytes[] = {
#define AT(offset, magic, format, confirm) (unsigned char)((offset) ? 0xfe : (magic)[0]),
#include "scanner/content/file/signatures.def"
#undef AT
};

/* By the class of the root entry, which lies first in the directory. */
static enum file_format compound_kind(span bytes) {
    unsigned shift = span_le16(bytes, 0x1E) == 12 ? 12 : 9;
    span class_id = span_sub(bytes, (((size_t)span_le32(bytes, 0x30) + 1) << shift) + 0x50, 16);
    if (span_starts(class_id, SPAN("\x10\x8D\x81\x64\x9B\x4F\xCF\x11")))
        return FILE_PPT;
    if (!span_ends(class_id, SPAN("\0\0\0\0\xC0\0\0\0\0\0\0F")))
        return FILE_COMPOUND;
    switch (span_le32(class_id, 0)) {
    case 0x000C1084: /* a package */
    case 0x000C1086: /* a patch */
        return FILE_MSI;
    case 0x00020900:
    case 0x00020906:
        return FILE_DOC;
    case 0x00020810:
    case 0x00020820:
        return FILE_XLS;
    case 0x00020D0B:
        return FILE_MSG;
    default:
        return FILE_COMPOUND;
    }
}

/* By the names in the central directory. */
static enum file_format zip_kind(span bytes) {
    bool manifest = false, classes = false, content_types = false;
    struct zip_entry entry;
    for (struct zip_directory directory = zip_directory(bytes); zip_next(&directory, &entry);) {
        content_types |= span_ieq(entry.name, SPAN("[Content_Types].xml"));
        manifest |= span_ieq(entry.name, SPAN("META-INF/MANIFEST.MF"));
        classes |= span_ends(entry.name, SPAN(".class"));
    }
    if (manifest && classes)
        return FILE_JAR;
    return content_types ? FILE_OOXML : FILE_ZIP;
}

static enum file_format format_of_trailer(span bytes) {
    span trailer = bytes.len > DISK_SECTOR ? span_from(bytes, bytes.len - DISK_SECTOR) : NO_SPAN;
    if (span_starts(trailer, SPAN("conectix\0")))
        return FILE_VHD;
    return span_starts(trailer, SPAN("koly\0\0\0\4")) ? FILE_DMG : FILE_UNKNOWN;
}

__attribute__((noinline)) static bool is_signed(span bytes, const struct signature *entry) {
    return has(bytes, entry->offset, entry->magic) && (!entry->confirm || entry->confirm(bytes));
}

/* Unrolled, each row with an offset is one comparison with a constant. */
static enum file_format find_signature(span bytes) {
    span firsts = span_of(first_bytes, sizeof first_bytes);
    size_t row = span_find_byte(firsts, 0, span_at(bytes, 0));
    while (row != NO_OFFSET && !is_signed(bytes, &signatures[row]))
        row = span_find_byte(firsts, row + 1, span_at(bytes, 0));
#pragma GCC unroll 128
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (signatures[i].offset &&
            span_at(bytes, signatures[i].offset) == signatures[i].magic.ptr[0] && i < row &&
            is_signed(bytes, &signatures[i]))
            return signatures[i].format;
    return row == NO_OFFSET ? FILE_UNKNOWN : signatures[row].format;
}

enum file_format format_of_signature(span bytes) {
    enum file_format format = format_of_trailer(bytes);
    if (format == FILE_UNKNOWN)
        format = find_signature(bytes);
    /* A tar file begins with the name of its first member, which can be any other magic. Programs
     * and containers have room for its checksum too: they keep their type, and are opened as both.
     */
    if (is_tar(bytes) && format_type(format).class != CLASS_CONTAINER &&
        format_type(format).class != CLASS_EXECUTABLE)
        return FILE_TAR;
    if (format == FILE_COMPOUND)
        return compound_kind(bytes);
    return format == FILE_ZIP ? zip_kind(bytes) : format;
}
