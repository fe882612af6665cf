/* Binary formats by their signatures. A signature short enough to begin ordinary text is confirmed
 * by the fields after it. The first entry that holds wins. */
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

static bool is_cpio(span bytes) {
    span header = span_sub(bytes, 0, 76);
    for (size_t i = 0; i < header.len; i++)
        if (ascii_hex_value(header.ptr[i]) < 0)
            return false;
    return span_find_byte(span_sub(bytes, 76, 1024), 0, '\0') != NO_OFFSET;
}

/* A version or flag byte that text would not have. */
static bool low_fourth_byte(span bytes) {
    return bytes.len > 8 && bytes.ptr[3] < ' ' && !ascii_is_space(bytes.ptr[3]);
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
static bool is_tar(span bytes) {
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
#define AT(offset, magic, format, confirm)                                                         \
    { offset, FILE_##format, SPAN_INIT(magic), confirm }
    /* A disk image may begin with anything, and Windows mounts it all the same. */
    AT(ISO_DESCRIPTORS, "\1CD001\1", ISO, NULL),
    AT(ISO_DESCRIPTORS, "\0CD001\1", ISO, NULL),
    AT(ISO_DESCRIPTORS, "\0BEA01\1", UDF, NULL),
    AT(0, "\x89PNG\r\n\x1A\n", PNG, NULL),
    AT(0, "\xFF\xD8\xFF", JPEG, NULL),
    AT(0, "GIF89a", GIF, NULL),
    AT(0, "GIF87a", GIF, NULL),
    AT(8, "WEBP", WEBP, is_riff),
    AT(0, "MZ", PE, is_pe),
    AT(0, "\177ELF", ELF, NULL),
    AT(0, "\xCF\xFA\xED\xFE", MACH_O, NULL),
    AT(0, "\xCE\xFA\xED\xFE", MACH_O, NULL),
    AT(0, "\xFE\xED\xFA\xCF", MACH_O, NULL),
    AT(0, "\xFE\xED\xFA\xCE", MACH_O, NULL),
    AT(0, "\xCA\xFE\xBA\xBE", MACH_O, is_fat_binary),
    AT(0, "\xCA\xFE\xBA\xBE", JAVA_CLASS, NULL),
    AT(0, "L\0\0\0\x01\x14\x02\0\0\0\0\0\xC0\0\0\0\0\0\0F", LNK, NULL),
    AT(0, "ITSF\3\0\0\0", CHM, NULL),
    AT(0, "PK\3\4", ZIP, NULL),
    AT(0, "PK\5\6", ZIP, NULL),
    AT(0, "PK\7\10PK", ZIP, NULL),
    AT(0, "PK00PK\3\4", ZIP, NULL),
    AT(0, "7z\xBC\xAF\x27\x1C", SEVEN_ZIP, NULL),
    AT(0, "Rar!\x1A\7", RAR, NULL),
    AT(0, "MSCF\0\0\0\0", CAB, NULL),
    AT(0, "\x1F\x8B\x08", GZIP, NULL),
    AT(0, "\x1F\x9D", COMPRESS, is_compress),
    AT(0, "BZh", BZIP2, is_bzip2),
    AT(0, "\3757zXZ\0", XZ, NULL),
    AT(0, "LZIP\1", LZIP, NULL),
    AT(0, "\x28\xB5\x2F\xFD", ZSTD, NULL),
    AT(0, "\x04\x22\x4D\x18", LZ4, NULL),
    AT(0, "07070", CPIO, is_cpio),
    AT(0, "!<arch>\n", AR, NULL),
    AT(2, "-lh", LHA, is_lha),
    AT(7, "**ACE**", ACE, NULL),
    AT(0, "\x60\xEA", ARJ, is_arj),
    AT(0, "xar!\0", XAR, NULL),
    AT(0, "\xED\xAB\xEE\xDB", RPM, NULL),
    AT(0, "StuffIt (c)1997", STUFFIT, NULL),
    AT(0, "MSWIM\0\0\0", WIM, NULL),
    AT(0, "conectix\0", VHD, NULL),
    AT(0, "vhdxfile", VHD, NULL),
    AT(0, "KDMV", VMDK, NULL),
    AT(0, "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", COMPOUND, NULL),
    AT(0, "ActiveMime\0", ACTIVEMIME, NULL),
    AT(0, "\x78\x9F\x3E\x22", TNEF, NULL),
    AT(0, "\x30", PKCS7, is_pkcs7),
    AT(0, "\xE4\x52\x5C\x7B\x8C\xD8\xA7\x4D", ONENOTE, NULL),
    AT(8, "SM", PST, is_pst),
    AT(0, "%PDF-", PDF, NULL),
    AT(0, "{\\rt", RTF, NULL), /* Word asks for no more */
    AT(0, "%!PS", POSTSCRIPT, NULL),
    AT(0, "BM", BMP, is_bmp),
    AT(0, "\0\0\1\0", ICON, is_icon),
    AT(0, "\0\0\2\0", ICON, is_icon),
    AT(0, "II*\0", TIFF, NULL),
    AT(0, "MM\0*", TIFF, NULL),
    AT(4, "ftypavi", AVIF, is_box),
    AT(4, "ftyphei", HEIC, is_box),
    AT(4, "ftypmif1", HEIC, is_box),
    AT(4, "ftyp", MP4, is_box),
    AT(4, "JXL \r\n\x87\n", JXL, NULL),
    AT(0, "8BPS\0", PSD, NULL),
    AT(0, "\xD7\xCD\xC6\x9A", WMF, NULL),
    AT(0, "\1\0\x09\0\0\3", WMF, NULL),
    AT(40, " EMF", EMF, is_emf),
    AT(0, "wOFF", WOFF, NULL),
    AT(0, "wOF2", WOFF2, NULL),
    AT(0, "\0\1\0\0\0", TTF, NULL),
    AT(0, "ttcf\0", TTF, NULL),
    AT(0, "OTTO\0", OTF, NULL),
    AT(34, "LP", EOT, is_eot),
    AT(0, "ID3", MP3, low_fourth_byte),
    AT(0, "\xFF\xFB", MP3, NULL),
    AT(0, "\xFF\xF3", MP3, NULL),
    AT(8, "WAVE", WAV, is_riff),
    AT(8, "AVI ", AVI, is_riff),
    AT(0, "OggS\0", OGG, NULL),
    AT(0, "fLaC", FLAC, NULL),
    AT(0, "MThd\0", MIDI, NULL),
    AT(0, "\x1A\x45\xDF\xA3", WEBM, NULL),
    AT(0, "\x30\x26\xB2\x75\x8E\x66\xCF\x11", ASF, NULL),
    AT(0, "FLV\1", FLV, NULL),
    AT(0, "FWS", FLASH, is_flash),
    AT(0, "CWS", FLASH, is_flash),
    AT(0, "ZWS", FLASH, is_flash),
    AT(0, "\0asm", WASM, NULL),
    AT(510, "\x55\xAA", DISK, is_boot_sector),
    /* With a wrong checksum, after which GNU tar goes on to the next member. */
    AT(257,
       "ustar\0"
       "00",
       TAR, NULL),
    AT(257, "ustar  \0", TAR, NULL),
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

static bool is_signed(span bytes, const struct signature *entry) {
    return has(bytes, entry->offset, entry->magic) && (!entry->confirm || entry->confirm(bytes));
}

static enum file_format find_signature(span bytes) {
    /* Unrolled, each row is one comparison with a constant. */
#pragma GCC unroll 128
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (span_at(bytes, signatures[i].offset) == signatures[i].magic.ptr[0] &&
            is_signed(bytes, &signatures[i]))
            return signatures[i].format;
    return FILE_UNKNOWN;
}

enum file_format format_of_signature(span bytes) {
    /* A tar file begins with the name of its first member, which can be any other magic. */
    enum file_format format = is_tar(bytes) ? FILE_TAR : format_of_trailer(bytes);
    if (format == FILE_UNKNOWN)
        format = find_signature(bytes);
    if (format == FILE_COMPOUND)
        return compound_kind(bytes);
    return format == FILE_ZIP ? zip_kind(bytes) : format;
}
