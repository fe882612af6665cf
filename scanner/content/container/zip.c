/* ZIP. Some programs follow the central directory and some the local headers, so every member that
 * either would find is read, under the names that both give, whatever its attributes say. */
#include "scanner/content/container/readers.h"
#include "scanner/content/file/zip_directory.h"
#include "scanner/content/office/office.h"

#include <stdlib.h>
#include <zlib.h>

#define LOCAL_HEADER SPAN("PK\3\4")
#define CONTENT_TYPES SPAN("[Content_Types].xml")

enum { WASTE_PER_HEADER = 512, WASTE_PER_BYTE = 8, LEAST_WASTE = 16 << 10 };

struct zip {
    struct unpacker *unpacker;
    span bytes;
    bool has_directory;
    size_t covered; /* where the members read so far end */
    size_t members_left;
    size_t wasted; /* on headers that could not be read, as bytes */
    struct content_types types;
    bool types_read; /* ahead of their turn */
};

static bool may_read_member(struct zip *zip) {
    const struct analysis *analysis = zip->unpacker->analysis;
    if (!zip->members_left--) {
        report_gap(analysis->report, GAP_LIMIT, "parts", analysis_site(analysis, zip->covered),
                   "This zip file has more than %zu members. The rest were not read.",
                   analysis->arena->budget->limits.parts);
        zip->unpacker->stopped = true;
    }
    return unpack_continues(zip->unpacker);
}

struct local_header {
    span name, extra;
    size_t size;
};

static struct local_header local_header_at(span bytes, size_t offset) {
    enum { NAME_LENGTH = 26, EXTRA_LENGTH = 28, NAME = 30 };
    span header = span_from(bytes, offset);
    span name = span_sub(header, NAME, span_le16(header, NAME_LENGTH));
    span extra = span_sub(header, NAME + name.len, span_le16(header, EXTRA_LENGTH));
    return (struct local_header){name, extra, NAME + name.len + extra.len};
}

/* The names that programs give a member. A part has room for two. */
struct names {
    span first, second;
};

static void add_name(struct zip *zip, size_t offset, struct names *names, span stored) {
    if (!stored.len || span_eq(stored, names->first))
        return;
    span name = member_name(zip->unpacker->analysis->arena, stored);
    span extension = name_extension(name);
    if (!names->second.len && !span_eq(name, names->first))
        names->second = name;
    else if (extension.len && !span_ieq(extension, name_extension(names->first)) &&
             !span_ieq(extension, name_extension(names->second)))
        UNPACK_GAP(zip->unpacker, GAP_DAMAGED, offset, "This zip file has three names for %s.",
                   QUOTE(names->first));
}

/* APPNOTE 4.6.9: one counts only if it has the checksum of the name that it replaces. */
static void add_unicode_names(struct zip *zip, const struct zip_entry *entry, struct names *names) {
    enum { UNICODE_PATH = 0x7075 };
    uLong checksum = entry->extra.len ? crc32_z(0, entry->name.ptr, entry->name.len) : 0;
    for (span extra = entry->extra; extra.len;) {
        span field = zip_take_field(&extra, UNICODE_PATH);
        if (span_le32(field, 1) == checksum)
            add_name(zip, entry->offset, names, span_from(field, 5));
    }
}

/* What libarchive did not take for the member's data, another program may. */
static void check_extent(struct zip *zip, const struct zip_entry *entry, span name,
                         const struct zip_member *member) {
    size_t header_size = local_header_at(zip->bytes, entry->offset).size;
    if (member->content.len != entry->size)
        UNPACK_GAP(zip->unpacker, GAP_DAMAGED, entry->offset,
                   "The directory of this zip file gives %s %zu bytes, but %zu were found.",
                   QUOTE(name), entry->size, member->content.len);
    else if (!span_ends(name, SPAN("/")) &&
             member->used < size_add(header_size, entry->packed_size))
        UNPACK_GAP(zip->unpacker, GAP_DAMAGED, entry->offset,
                   "The directory of this zip file gives %s more packed data than was read.",
                   QUOTE(name));
}

/* `listed` is NULL for a member that the directory leaves out. Gives the end of what was read. */
static size_t read_member(struct zip *zip, size_t offset, const struct zip_entry *listed) {
    struct unpacker *unpacker = zip->unpacker;
    struct zip_member member = libarchive_zip_member(unpacker, offset);
    span name = listed ? member_name(unpacker->analysis->arena, listed->name) : member.name;
    struct local_header header = local_header_at(zip->bytes, offset);
    struct names names = {.first = name};
    if (member.name.ptr) {
        add_name(zip, offset, &names, member.name);
        add_name(zip, offset, &names, header.name); /* Java knows no Unicode field */
        if (span_find(header.extra, 0, LOCAL_HEADER) != NO_OFFSET)
            UNPACK_GAP(unpacker, GAP_DAMAGED, offset,
                       "In this zip file, the header of %s holds another header.", QUOTE(name));
    } else {
        zip->wasted += WASTE_PER_HEADER + header.size;
        unpack_charge(unpacker, header.size);
    }
    if (listed)
        add_unicode_names(zip, listed, &names);
    if (listed && member.whole)
        check_extent(zip, listed, name, &member);
    if (name.ptr && !zip->types_read && span_ieq(name, CONTENT_TYPES) &&
        (listed || !zip->has_directory))
        content_types_read(unpacker->analysis, buf_span(&member.content), &zip->types);
    if (name.ptr && (member.content.len || !span_ends(name, SPAN("/"))))
        unpack_child(unpacker,
                     (struct child){.origin = "archive-member",
                                    .bytes = buf_span(&member.content),
                                    .offset = offset,
                                    .declared_type = content_types_find(&zip->types, name),
                                    .filename = name,
                                    .other_filename = names.second,
                                    .steps = SPAN("zip"),
                                    .hidden = !listed && zip->has_directory});
    buf_free(&member.content);
    size_t packed_size = listed && !member.whole ? listed->packed_size : 0;
    return size_add(offset, size_max(size_max(member.used, packed_size), LOCAL_HEADER.len));
}

/* Faulty headers can overlap, and libarchive reads the whole of each, so the search gives up. */
static void read_unlisted(struct zip *zip, size_t end) {
    const struct analysis *analysis = zip->unpacker->analysis;
    span before = span_sub(zip->bytes, 0, end);
    for (size_t at; (at = span_find(before, zip->covered, LOCAL_HEADER)) != NO_OFFSET &&
                    may_read_member(zip);) {
        if (zip->wasted > size_add(size_mul(zip->bytes.len, WASTE_PER_BYTE), LEAST_WASTE)) {
            report_gap(analysis->report, GAP_LIMIT, "parts", analysis_site(analysis, at),
                       "This zip file has too many faulty headers to search for unlisted members.");
            zip->covered = end;
        } else {
            zip->covered = read_member(zip, at, NULL);
        }
    }
}

static void read_listed(struct zip *zip, const struct zip_entry *entry) {
    if (!may_read_member(zip))
        return;
    if (!span_starts(span_from(zip->bytes, entry->offset), LOCAL_HEADER)) {
        UNPACK_GAP(zip->unpacker, GAP_DAMAGED, 0, "This zip file lists %s, which is not in it.",
                   QUOTE(entry->name));
        return;
    }
    enum { FLAGS = 6, METHOD = 8, ENCRYPTED = 1 };
    if (span_le16(zip->bytes, entry->offset + METHOD) != entry->method ||
        (span_le16(zip->bytes, entry->offset + FLAGS) ^ entry->flags) & ENCRYPTED)
        UNPACK_GAP(zip->unpacker, GAP_DAMAGED, entry->offset,
                   "The two headers of %s in this zip file differ on how it is packed.",
                   QUOTE(entry->name));
    size_t end = read_member(zip, entry->offset, entry);
    /* Members that share their data cost the time to read it again, even if it inflates to nothing.
     */
    if (entry->offset < zip->covered)
        unpack_charge(zip->unpacker, size_min(end, zip->covered) - entry->offset);
    zip->covered = size_max(zip->covered, end);
}

/* The types apply to the members before their own as well. */
static void read_types_early(struct zip *zip, const struct zip_entry *entries, size_t count) {
    for (size_t i = 1; i < count && !zip->types_read; i++) {
        if (!span_ieq(entries[i].name, CONTENT_TYPES))
            continue;
        struct zip_member member = libarchive_zip_member(zip->unpacker, entries[i].offset);
        content_types_read(zip->unpacker->analysis, buf_span(&member.content), &zip->types);
        buf_free(&member.content);
        zip->types_read = true;
    }
}

static int by_offset(const void *left, const void *right) {
    const struct zip_entry *a = left, *b = right;
    return a->offset == b->offset ? span_compare(a->name, b->name) : a->offset < b->offset ? -1 : 1;
}

void zip_open(struct unpacker *unpacker) {
    const struct analysis *analysis = unpacker->analysis;
    struct zip zip = {.unpacker = unpacker,
                      .bytes = analysis_bytes(analysis),
                      .members_left = analysis->arena->budget->limits.parts};
    struct zip_directory directory = zip_directory(zip.bytes);
    zip.has_directory = directory.entries.ptr;
    struct buf list = buf_on(analysis->arena);
    for (struct zip_entry entry; zip_next(&directory, &entry);)
        buf_add(&list, span_of(&entry, sizeof entry));
    struct zip_entry *entries = BUF_ITEMS(&list, struct zip_entry);
    size_t count = BUF_COUNT(&list, struct zip_entry);
    if (count)
        qsort(entries, count, sizeof *entries, by_offset);

    read_types_early(&zip, entries, count);
    for (size_t i = 0; i < count && !unpacker->stopped; i++) {
        read_unlisted(&zip, entries[i].offset);
        read_listed(&zip, &entries[i]);
    }
    if (!unpacker->stopped)
        read_unlisted(&zip, zip.bytes.len);
    if (!zip.has_directory)
        UNPACK_GAP(unpacker, GAP_DAMAGED, zip.bytes.len,
                   "This zip file is cut short: it has no central directory.");
    if (directory.disputed)
        UNPACK_GAP(unpacker, GAP_DAMAGED, zip.bytes.len,
                   "Programs differ on where the central directory of this zip file is.");
    buf_free(&list);
}
