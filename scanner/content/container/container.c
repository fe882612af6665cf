/* Chooses the reader for a part. */
#include "scanner/content/container.h"

#include "scanner/content/container/embedded.h"
#include "scanner/content/container/readers.h"
#include "scanner/content/file/zip_directory.h"
#include "scanner/content/office/office.h"

/* By family. A container that has neither way in is one that we cannot open. */
static const struct reader {
    const char *format;
    void (*open)(struct unpacker *unpacker);
    bool by_libarchive;
} readers[FILE_FORMATS] = {
    [FILE_ZIP] = {"zip", zip_open, false},
    [FILE_JAR] = {"zip", zip_open, false},
    [FILE_GZIP] = {"gzip", gzip_open, false},
    [FILE_TNEF] = {"tnef", tnef_open, false},
    [FILE_PKCS7] = {"smime", smime_open, false},
    [FILE_ACTIVEMIME] = {"activemime", activemime_open, false},
    [FILE_SEVEN_ZIP] = {"7z", NULL, true},
    [FILE_RAR] = {"rar", NULL, true},
    [FILE_TAR] = {"tar", NULL, true},
    [FILE_CPIO] = {"cpio", NULL, true},
    [FILE_AR] = {"ar", NULL, true},
    [FILE_LHA] = {"lha", NULL, true},
    [FILE_CAB] = {"cab", NULL, true},
    [FILE_ISO] = {"iso", NULL, true},
    [FILE_BZIP2] = {"bzip2", NULL, true},
    [FILE_XZ] = {"xz", NULL, true},
    [FILE_LZIP] = {"lzip", NULL, true},
    [FILE_LZMA] = {"lzma", NULL, true},
    [FILE_ZSTD] = {"zstd", NULL, true},
#define CLOSED(id, format) [FILE_##id] = {format, NULL, false}
    CLOSED(UDF, "udf"),
    CLOSED(DISK, "disk-image"),
    CLOSED(VHD, "vhd"),
    CLOSED(VMDK, "vmdk"),
    CLOSED(DMG, "dmg"),
    CLOSED(WIM, "wim"),
    CLOSED(ACE, "ace"),
    CLOSED(ARJ, "arj"),
    CLOSED(XAR, "xar"),
    CLOSED(LZ4, "lz4"),
    CLOSED(COMPRESS, "compress"),
    CLOSED(RPM, "rpm"),
    CLOSED(STUFFIT, "stuffit"),
    CLOSED(ONENOTE, "onenote"),
    CLOSED(PST, "pst"),
};

enum { ISO_SYSTEM_AREA = 0x8000, ISO_SECTOR = 0x800, ISO_MOST_DESCRIPTORS = 64 };

static void report_closed(const struct analysis *analysis, enum file_format format) {
    struct unpacker unpacker = unpacker_on(analysis, readers[format].format);
    UNPACK_GAP(&unpacker, GAP_DAMAGED, 0, "This %s data may hold files, and cannot be opened.",
               unpacker.format);
}

/* The start of an ISO image is free, and may be another file. Windows prefers the UDF file system
 * of an image that has both, and that may list other files. */
static void inspect_iso(const struct analysis *analysis) {
    span bytes = analysis_bytes(analysis);
    struct child start = {
        .origin = "leading-data", .bytes = span_sub(bytes, 0, ISO_SYSTEM_AREA), .hidden = true};
    enum file_format format = format_of_type(sniff_bytes(start.bytes).name);
    if (format != FILE_UNKNOWN && format != FILE_DISK)
        analysis_child(analysis, &start);
    for (size_t i = 0; i < ISO_MOST_DESCRIPTORS; i++)
        if (span_starts(span_from(bytes, ISO_SYSTEM_AREA + i * ISO_SECTOR), SPAN("\0NSR0")))
            report_closed(analysis, FILE_UDF);
}

/* Gives the family of what stands at `offset`. */
static enum file_format pass_embedded(const struct analysis *analysis, size_t offset) {
    struct child child = {.origin = "embedded-file",
                          .bytes = span_from(analysis_bytes(analysis), offset),
                          .offset = offset,
                          .hidden = true};
    const struct part *part = offset == NO_OFFSET ? NULL : analysis_child(analysis, &child);
    return part ? format_family(format_of_type(part->detected_type)) : FILE_UNKNOWN;
}

/* cabextract searches on from where a cabinet says that it ends. */
static void open_next_cabinet(const struct analysis *analysis) {
    enum { CABINET_SIZE = 8 };
    span bytes = analysis_bytes(analysis);
    pass_embedded(analysis,
                  embedded_find(bytes, size_max(span_le32(bytes, CABINET_SIZE), 1), FILE_CAB));
}

static bool open_format(const struct analysis *analysis, enum file_format format) {
    const struct reader *reader = &readers[format];
    struct unpacker unpacker = unpacker_on(analysis, reader->format);
    if (reader->open)
        reader->open(&unpacker);
    else if (reader->by_libarchive)
        libarchive_open(&unpacker, format);
    else
        report_closed(analysis, format);
    if (format == FILE_ISO)
        inspect_iso(analysis);
    if (format == FILE_CAB)
        open_next_cabinet(analysis);
    return reader->open || reader->by_libarchive;
}

static bool is_zip(enum file_format family) {
    return family == FILE_ZIP || family == FILE_JAR;
}

/* The archiver that a claim calls up finds its own format, whatever else the part is. */
static void open_claimed(const struct analysis *analysis, enum file_format claimed,
                         enum file_format opened) {
    span bytes = analysis_bytes(analysis);
    if (claimed == opened || (is_zip(claimed) && is_zip(opened)))
        return;
    if (is_zip(claimed) && zip_directory(bytes).entries.len)
        open_format(analysis, FILE_ZIP);
    else if (is_zip(claimed))
        pass_embedded(analysis, span_find(bytes, 1, SPAN("PK\3\4")));
    else
        pass_embedded(analysis, embedded_find(bytes, 1, claimed));
}

/* A session key packet (RFC 4880 5.1, 5.3) says too little to be a signature without a claim. */
static bool is_pgp(const struct analysis *analysis, span bytes) {
    const struct part *part = analysis->document.part;
    static const span extensions[] = {SPAN_INIT("pgp"), SPAN_INIT("gpg")};
    unsigned first = span_at(bytes, 0), tag = first & 0x40 ? first & 0x3F : first >> 2 & 0x0F;
    bool claimed =
        span_in(name_extension(analysis->name), extensions, COUNT_OF(extensions)) ||
        span_starts(part->declared_type, SPAN("application/pgp")) ||
        (part->parent && span_eq(part->parent->declared_type, SPAN("multipart/encrypted")));
    return claimed && first & 0x80 && (tag == 1 || tag == 3);
}

/* macOS keeps a file's attributes, and Office the name of whoever has it open, under its name. */
static bool is_companion_file(span path, span bytes) {
    enum { LONGEST_OWNER_FILE = 165 };
    span name = span_from(path, span_rfind_byte(path, '/') + 1);
    return span_starts(bytes, SPAN("\0\5\x16\7")) ||
           (span_starts(name, SPAN("~$")) && bytes.len <= LONGEST_OWNER_FILE);
}

/* The containers that a part's name and its type promise, or FILE_UNKNOWN. */
struct promises {
    enum file_format first, second;
};

static enum file_format container_family(enum file_format format) {
    return readers[format_family(format)].format ? format_family(format) : FILE_UNKNOWN;
}

static struct promises promises_of(const struct analysis *analysis) {
    enum file_format named = container_family(format_of_extension(name_extension(analysis->name)));
    enum file_format typed =
        container_family(format_of_type(analysis->document.part->declared_type));
    return named == FILE_UNKNOWN || named == typed ? (struct promises){typed, FILE_UNKNOWN}
                                                   : (struct promises){named, typed};
}

/* Binary data that has no signature of its own. False if it is none of these. */
static bool open_unknown(const struct analysis *analysis) {
    span bytes = analysis_bytes(analysis);
    bool rights_managed = span_starts(bytes, SPAN("\x76\xE8\x04\x60\xC4\x11\xE3\x86"));
    if (!rights_managed && !is_pgp(analysis, bytes))
        return oledata_open(analysis);
    report_gap(analysis->report, GAP_ENCRYPTED, rights_managed ? "rpmsg" : "pgp",
               analysis_site(analysis, 0), "This message is encrypted with %s.",
               rights_managed ? "rights management" : "PGP");
    return true;
}

/* For a part that does not begin as a container does. Gives the family of what it finds. */
static enum file_format search_for_container(const struct analysis *analysis,
                                             struct content_type detected,
                                             enum file_format claimed) {
    const struct part *part = analysis->document.part;
    bool unknown = detected.class == CLASS_UNKNOWN;
    if (unknown && open_unknown(analysis))
        return FILE_UNKNOWN;
    bool suspect = claimed != FILE_UNKNOWN || part->hidden;
    if (!suspect && detected.class == CLASS_IMAGE)
        return FILE_UNKNOWN; /* what follows its end is a part of its own */
    enum file_format found = FILE_UNKNOWN;
    if (zip_directory(analysis_bytes(analysis)).entries.len)
        open_format(analysis, found = FILE_ZIP);
    else if (claimed == FILE_PKCS7 && detected.class == CLASS_TEXT)
        open_format(analysis, found = FILE_PKCS7);
    else if (suspect)
        found = pass_embedded(analysis, embedded_find_any(analysis_bytes(analysis)));
    else if (detected.class > CLASS_MIME || analysis->name.len) /* spares the text of pages */
        found = pass_embedded(analysis, embedded_find_sure(analysis_bytes(analysis)));
    if (unknown) {
        enum file_format tar =
            pass_embedded(analysis, embedded_find(analysis_bytes(analysis), 1, FILE_TAR));
        found = found == FILE_UNKNOWN ? tar : found;
    }
    if (found == FILE_UNKNOWN && unknown && claimed != FILE_UNKNOWN &&
        !is_companion_file(analysis->name, analysis_bytes(analysis)))
        report_gap(analysis->report, GAP_DAMAGED, readers[claimed].format,
                   analysis_site(analysis, 0),
                   "This part claims to be %s data, and is in no format that can be opened.",
                   readers[claimed].format);
    return found;
}

static bool is_plain_text(const struct part *part, struct content_type detected) {
    if (part->declared_type.len && sniff_declared(part->declared_type).class != CLASS_UNKNOWN)
        return span_eq(part->declared_type, SPAN("text/plain"));
    return detected.class == CLASS_TEXT;
}

static void open_text(const struct analysis *analysis, struct content_type detected) {
    const struct part *part = analysis->document.part;
    if (span_eq(part->declared_type, VBA_TYPE))
        vba_code_analyse(analysis);
    else if (is_plain_text(part, detected))
        text_attachments_open(analysis);
    if (detected.class == CLASS_XML || span_iends(analysis->name, SPAN(".rels")))
        office_xml_open(analysis);
}

bool container_analyse(const struct analysis *analysis, struct content_type detected) {
    if (!analysis->facts || detected.class == CLASS_EMPTY)
        return false;
    struct promises promises = promises_of(analysis);
    bool binary = detected.class == CLASS_CONTAINER || detected.class == CLASS_EXECUTABLE;
    enum file_format family = binary ? format_family(format_of_type(detected.name)) : FILE_UNKNOWN;
    bool opened = false;
    if (family == FILE_COMPOUND) {
        opened = ole_open(analysis);
    } else if (readers[family].format) {
        opened = open_format(analysis, family);
    } else if (detected.class != CLASS_MIME) {
        family = search_for_container(analysis, detected, promises.first);
        open_text(analysis, detected);
    }
    if (binary && family != FILE_TAR && is_tar(analysis_bytes(analysis)))
        open_format(analysis, FILE_TAR);
    if (promises.first != FILE_UNKNOWN) {
        open_claimed(analysis, promises.first, family);
        open_claimed(analysis, promises.second, family);
    }
    return opened;
}
