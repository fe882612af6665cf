/* Archives and compressed streams through libarchive. A reader is told its one format, so that it
 * never stacks filters by itself, and is refused if it would need an external program. */
#include "scanner/content/container/readers.h"
#include "scanner/content/file/file.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>

struct reader {
    struct unpacker *unpacker;
    struct archive *archive;
    size_t offset;          /* of the archive in the part */
    size_t consumed_before; /* by the readers of earlier members */
    locale_t outer_locale;
    bool opened;
    bool broken; /* the library may not be asked for more: its CAB reader would crash */
    bool ended;  /* at the end of the archive, with no fault in the last member */
    size_t entries;
};

static int support_rar(struct archive *archive) {
    int status = archive_read_support_format_rar(archive);
    return status == ARCHIVE_OK ? archive_read_support_format_rar5(archive) : status;
}

static int support_tar(struct archive *archive) {
    int status = archive_read_support_format_tar(archive);
    return status == ARCHIVE_OK
               ? archive_read_set_format_option(archive, "tar", "read_concatenated_archives", "1")
               : status;
}

static const struct {
    int (*support)(struct archive *archive);
    int filter;
} formats[FILE_FORMATS] = {
    [FILE_ZIP] = {archive_read_support_format_zip_streamable, 0},
    [FILE_SEVEN_ZIP] = {archive_read_support_format_7zip, 0},
    [FILE_RAR] = {support_rar, 0},
    [FILE_TAR] = {support_tar, 0},
    [FILE_CPIO] = {archive_read_support_format_cpio, 0},
    [FILE_AR] = {archive_read_support_format_ar, 0},
    [FILE_LHA] = {archive_read_support_format_lha, 0},
    [FILE_CAB] = {archive_read_support_format_cab, 0},
    [FILE_ISO] = {archive_read_support_format_iso9660, 0},
    [FILE_BZIP2] = {archive_read_support_filter_bzip2, ARCHIVE_FILTER_BZIP2},
    [FILE_XZ] = {archive_read_support_filter_xz, ARCHIVE_FILTER_XZ},
    [FILE_LZIP] = {archive_read_support_filter_lzip, ARCHIVE_FILTER_LZIP},
    [FILE_LZMA] = {archive_read_support_filter_lzma, ARCHIVE_FILTER_LZMA},
    [FILE_ZSTD] = {archive_read_support_filter_zstd, ARCHIVE_FILTER_ZSTD},
};

span member_name(struct arena *arena, span name) {
    return utf8_find_invalid(name) == NO_OFFSET ? arena_copy(arena, name)
                                                : code_page_string(arena, CODE_PAGE_DOS, name);
}

static uint64_t take_rar5_number(span *rest) {
    uint64_t value = 0;
    for (unsigned shift = 0; rest->len && shift < 64; shift += 7) {
        unsigned char byte = rest->ptr[0];
        *rest = span_from(*rest, 1);
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

/* libarchive takes an encrypted RAR 5 archive for a damaged one, so its headers are asked. */
static bool is_encrypted_rar5(span bytes) {
    enum {
        FILE_HEADER = 2,
        ENCRYPTION_HEADER = 4,
        HAS_EXTRA = 1,
        HAS_DATA = 2,
        ENCRYPTION_RECORD = 1
    };
    if (!span_starts(bytes, SPAN("Rar!\x1A\7\1\0")))
        return false;
    for (span rest = span_from(bytes, 8); rest.len > 4;) {
        rest = span_from(rest, 4);
        size_t size = take_rar5_number(&rest);
        span header = span_sub(rest, 0, size);
        uint64_t type = take_rar5_number(&header), flags = take_rar5_number(&header);
        size_t extra_size = flags & HAS_EXTRA ? take_rar5_number(&header) : 0;
        size_t data_size = flags & HAS_DATA ? take_rar5_number(&header) : 0;
        if (type == ENCRYPTION_HEADER)
            return true;
        for (span extra = span_from(header, header.len - extra_size);
             type == FILE_HEADER && extra.len;) {
            size_t record_size = take_rar5_number(&extra);
            if (span_at(extra, 0) == ENCRYPTION_RECORD)
                return true;
            extra = span_from(extra, record_size);
        }
        rest = span_from(rest, size_add(size, data_size));
    }
    return false;
}

/* The library allocates what a header asks for. If it was refused while the rest of the budget can
 * still be had, the system is not short, and trying again later would not help. */
static bool asked_too_much(struct budget *budget) {
    enum { BOOKKEEPING = 4096 };
    if (errno != ENOMEM || budget->memory_left <= BOOKKEEPING)
        return false;
    struct arena probe = arena_on(budget);
    bool available = arena_resize(&probe, NULL, budget->memory_left - BOOKKEEPING);
    arena_free(&probe);
    errno = available ? 0 : ENOMEM;
    return available;
}

/* `entry` is NULL if the failure came before or between members. */
static void report_failure_of(const struct reader *reader, struct archive_entry *entry, span name) {
    struct unpacker *unpacker = reader->unpacker;
    const struct analysis *analysis = unpacker->analysis;
    /* After an open that found no format, the library's format pointer is past its table. */
    bool encrypted =
        entry ? archive_entry_is_encrypted(entry)
              : reader->opened && archive_read_has_encrypted_entries(reader->archive) > 0;
    const char *cause = archive_error_string(reader->archive);
    const char *what = name.len ? QUOTE(name) : "the content";
    if (asked_too_much(analysis->arena->budget))
        report_gap(analysis->report, GAP_LIMIT, "memory", analysis_site(analysis, reader->offset),
                   "In this %s file, %s needs more memory than a scan may use.", unpacker->format,
                   what);
    else if (encrypted || is_encrypted_rar5(analysis_bytes(analysis)))
        UNPACK_GAP(unpacker, GAP_ENCRYPTED, reader->offset, "In this %s file, %s is encrypted%s.",
                   unpacker->format, what,
                   analysis->host->password_count ? ", and no password that was given opens it"
                                                  : "");
    else
        UNPACK_GAP(unpacker, GAP_DAMAGED, reader->offset,
                   "In this %s file, %s could not be read in full: %s.", unpacker->format, what,
                   cause ? QUOTE(span_trim(span_cstr(cause))) : "it is damaged");
}

static bool configure(const struct reader *reader, enum file_format format) {
    const struct analysis *analysis = reader->unpacker->analysis;
    struct archive *archive = reader->archive;
    /* Anything less than ARCHIVE_OK means that the library would run a program. */
    if (formats[format].support(archive) != ARCHIVE_OK)
        return false;
    if (formats[format].filter)
        return archive_read_append_filter(archive, formats[format].filter) == ARCHIVE_OK &&
               archive_read_support_format_raw(archive) == ARCHIVE_OK &&
               archive_read_support_format_empty(archive) == ARCHIVE_OK;
    struct arena scratch = arena_on(analysis->arena->budget);
    for (size_t i = 0; format == FILE_ZIP && i < analysis->host->password_count; i++)
        archive_read_add_passphrase(
            archive, (const char *)arena_copy(&scratch, analysis->host->passwords[i]).ptr);
    arena_free(&scratch);
    return true;
}

/* The library gives names in the thread's locale, and drops those that do not fit it. */
static bool reader_open(struct reader *reader, enum file_format format) {
    const struct analysis *analysis = reader->unpacker->analysis;
    span bytes = span_from(analysis_bytes(analysis), reader->offset);
    reader->outer_locale = uselocale(analysis->host->utf8_locale);
    reader->consumed_before = reader->unpacker->consumed;
    reader->archive = archive_read_new();
    if (!reader->archive) {
        analysis->arena->budget->allocation_failed = true;
        return false;
    }
    reader->opened = configure(reader, format) &&
                     archive_read_open_memory(reader->archive, bytes.ptr, bytes.len) == ARCHIVE_OK;
    /* A stream that fails before its first byte opens as an empty one, but leaves its error. */
    if (reader->opened && !(formats[format].filter && archive_error_string(reader->archive)))
        return true;
    report_failure_of(reader, NULL, NO_SPAN);
    return false;
}

static void reader_close(const struct reader *reader) {
    archive_read_free(reader->archive);
    uselocale(reader->outer_locale);
}

static size_t bytes_used(const struct reader *reader) {
    return (size_t)archive_filter_bytes(reader->archive, -1);
}

/* Whether the library passed over damage in search of a header, or took it for the end. */
static bool skipped_damage(const struct reader *reader, int status) {
    enum { EMPTY_SEVEN_ZIP = 32 };
    size_t size = analysis_bytes(reader->unpacker->analysis).len;
    switch (archive_format(reader->archive) & ARCHIVE_FORMAT_BASE_MASK) {
    case ARCHIVE_FORMAT_CPIO:
        return status == ARCHIVE_WARN && archive_errno(reader->archive) == 0;
    case ARCHIVE_FORMAT_AR:
        return status == ARCHIVE_EOF && bytes_used(reader) < size;
    case ARCHIVE_FORMAT_7ZIP:
        return status == ARCHIVE_EOF && !reader->entries && size > EMPTY_SEVEN_ZIP;
    default:
        return false;
    }
}

/* NULL at the end, or at a fault. */
static struct archive_entry *next_entry(struct reader *reader) {
    struct archive_entry *entry = NULL;
    if (reader->broken)
        return NULL;
    int status = archive_read_next_header(reader->archive, &entry);
    bool found = status == ARCHIVE_OK || status == ARCHIVE_WARN;
    if ((!found && status != ARCHIVE_EOF) || skipped_damage(reader, status))
        report_failure_of(reader, NULL, NO_SPAN);
    reader->entries += found;
    reader->ended = status == ARCHIVE_EOF;
    return found ? entry : NULL;
}

static span entry_name(struct arena *arena, struct archive_entry *entry) {
    const char *name = archive_entry_pathname(entry);
    return member_name(arena, name ? span_cstr(name) : SPAN(""));
}

/* Formats go by offsets, so a sparse file needs its zeros. False if they do not fit. */
static bool fill_hole(struct unpacker *unpacker, struct buf *out, la_int64_t end) {
    if (end <= (la_int64_t)out->len)
        return true;
    size_t size = (size_t)end - out->len;
    unsigned char *room = unpack_charge(unpacker, size) ? buf_reserve(out, size) : NULL;
    if (!room)
        return false;
    memset(room, 0, size);
    out->len += size;
    return true;
}

/* False if the content is not whole. */
static bool read_content(struct reader *reader, struct archive_entry *entry, span name,
                         struct buf *out) {
    bool sparse = archive_entry_sparse_count(entry) > 0;
    for (;;) {
        const void *block = NULL;
        size_t size = 0;
        la_int64_t position;
        int status = archive_read_data_block(reader->archive, &block, &size, &position);
        reader->unpacker->consumed = reader->consumed_before + bytes_used(reader);
        if (status >= ARCHIVE_WARN && block) {
            if ((sparse && !fill_hole(reader->unpacker, out, position)) ||
                !unpack_charge(reader->unpacker, size))
                return false;
            buf_add(out, span_of(block, size));
        }
        if (status == ARCHIVE_EOF)
            return !sparse || fill_hole(reader->unpacker, out, archive_entry_size(entry));
        if (status != ARCHIVE_OK) {
            reader->broken = status == ARCHIVE_FATAL;
            report_failure_of(reader, entry, name);
            return false;
        }
        if (!unpack_continues(reader->unpacker))
            return false;
    }
}

struct zip_member libarchive_zip_member(struct unpacker *unpacker, size_t offset) {
    struct arena *arena = unpacker->analysis->arena;
    struct reader reader = {.unpacker = unpacker, .offset = offset};
    struct zip_member member = {.content = buf_on(arena)};
    struct archive_entry *entry = reader_open(&reader, FILE_ZIP) ? next_entry(&reader) : NULL;
    if (entry) {
        member.name = entry_name(arena, entry);
        member.whole = read_content(&reader, entry, member.name, &member.content);
        member.used = bytes_used(&reader);
        /* A wrong password passes the cipher's own check once in 256 times. */
        if (!member.whole && !unpacker->stopped && archive_entry_is_encrypted(entry))
            member.content.len = 0;
    }
    reader_close(&reader);
    return member;
}

/* Before any of the member's data is read. */
static void check_tar_headers(const struct reader *reader, struct archive_entry *entry, span name) {
    const struct analysis *analysis = reader->unpacker->analysis;
    size_t start = (size_t)archive_read_header_position(reader->archive);
    const char *stored = archive_entry_pathname(entry);
    if (tar_headers_disagree(span_between(analysis_bytes(analysis), start, bytes_used(reader)),
                             stored ? span_cstr(stored) : SPAN("")))
        UNPACK_GAP(reader->unpacker, GAP_DAMAGED, start,
                   "Programs differ on what the headers of %s in this tar file say.", QUOTE(name));
}

static void pass_entry(struct reader *reader, struct archive_entry *entry, bool stream) {
    struct unpacker *unpacker = reader->unpacker;
    const struct analysis *analysis = unpacker->analysis;
    span name = stream ? unpacked_name(analysis) : entry_name(analysis->arena, entry);
    struct buf content = buf_on(analysis->arena);
    if ((archive_format(reader->archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR)
        check_tar_headers(reader, entry, name);
    if (archive_entry_is_data_encrypted(entry))
        report_failure_of(reader, entry, name);
    else
        read_content(reader, entry, name, &content);
    bool is_symbol_table =
        archive_format(reader->archive) == ARCHIVE_FORMAT_AR_GNU && span_starts(name, SPAN("/"));
    if (is_symbol_table)
        name = NO_SPAN;
    if (content.len || archive_entry_filetype(entry) != AE_IFDIR)
        unpack_child(unpacker, (struct child){.origin = stream ? "decompressed" : "archive-member",
                                              .bytes = buf_span(&content),
                                              .filename = name,
                                              .steps = span_cstr(unpacker->format)});
    buf_free(&content);
}

void libarchive_open(struct unpacker *unpacker, enum file_format format) {
    struct reader reader = {.unpacker = unpacker};
    if (reader_open(&reader, format))
        for (struct archive_entry *entry;
             unpack_continues(unpacker) && (entry = next_entry(&reader));)
            pass_entry(&reader, entry, formats[format].filter);
    /* The library stops after one LZMA stream or cpio archive, where 7-Zip or Linux goes on. */
    bool marks_end = formats[format].filter || format == FILE_CPIO;
    size_t end = marks_end && reader.ended ? bytes_used(&reader) : NO_OFFSET;
    reader_close(&reader);
    trailing_data_analyse(unpacker->analysis, end);
    if (is_encrypted_rar5(analysis_bytes(unpacker->analysis)))
        UNPACK_GAP(unpacker, GAP_ENCRYPTED, 0, "This rar file has encrypted members.");
}
