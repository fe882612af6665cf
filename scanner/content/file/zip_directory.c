/* The directory is found as unzip finds it: backwards from the end record, by its size. */
#include "scanner/content/file/zip_directory.h"

enum {
    END_SIZE = 22,
    LONGEST_COMMENT = 0xFFFF,
    END64_SIZE = 56,
    LOCATOR_SIZE = 20,
    ENTRY_SIZE = 46
};

static bool has_locator(span bytes, size_t end) {
    return end >= LOCATOR_SIZE && span_starts(span_from(bytes, end - LOCATOR_SIZE), SPAN("PK\6\7"));
}

/* Whether a program that follows the locator, or prefers the short fields, comes to `end64` too. */
static bool end_records_agree(span bytes, size_t end, size_t end64) {
    uint64_t size = span_le64(bytes, end64 + 40), offset = span_le64(bytes, end64 + 48);
    uint32_t short_size = span_le32(bytes, end + 12), short_offset = span_le32(bytes, end + 16);
    return has_locator(bytes, end) && span_le64(bytes, end - LOCATOR_SIZE + 8) == offset + size &&
           (short_size == UINT32_MAX || short_size == size) &&
           (short_offset == UINT32_MAX || short_offset == offset);
}

static struct zip_directory directory_before(span bytes, size_t end) {
    uint64_t size = span_le32(bytes, end + 12), offset = span_le32(bytes, end + 16);
    size_t end64 = end - END64_SIZE - LOCATOR_SIZE;
    bool disputed = has_locator(bytes, end);
    if (end64 < end && span_starts(span_from(bytes, end64), SPAN("PK\6\6"))) {
        disputed = !end_records_agree(bytes, end, end64);
        size = span_le64(bytes, end64 + 40);
        offset = span_le64(bytes, end64 + 48);
        end = end64;
    }
    if (size > end || offset > end - size)
        return (struct zip_directory){0};
    span entries = span_sub(bytes, end - size, size);
    if (size && !span_starts(entries, SPAN("PK\1\2")))
        return (struct zip_directory){0};
    size_t start = end - size - offset;
    /* Not every program adds `start` to the offset. */
    disputed |= start && span_starts(span_from(bytes, offset), SPAN("PK\1\2"));
    return (struct zip_directory){entries, start, disputed};
}

struct zip_directory zip_directory(span bytes) {
    size_t lowest = bytes.len - size_min(bytes.len, END_SIZE + LONGEST_COMMENT);
    span tail = span_from(bytes, lowest);
    bool passed_over = false; /* an end record that unzip would try to repair */
    while ((tail.len = span_rfind_byte(tail, '\6')) != NO_OFFSET) {
        size_t end = lowest + tail.len - 3;
        if (!span_starts(span_from(bytes, end), SPAN("PK\5\6")) || bytes.len - end < END_SIZE)
            continue;
        struct zip_directory directory = directory_before(bytes, end);
        directory.disputed |= passed_over;
        if (directory.entries.ptr)
            return directory;
        passed_over = true;
    }
    return (struct zip_directory){0};
}

span zip_take_field(span *extra, unsigned id) {
    while (extra->len) {
        span field = *extra;
        *extra = span_from(field, 4U + span_le16(field, 2));
        if (span_le16(field, 0) == id)
            return span_sub(field, 4, span_le16(field, 2));
    }
    return NO_SPAN;
}

/* A field that is all ones has its value in the Zip64 extra field, where they stand in order. */
static void widen(struct zip_entry *entry) {
    enum { ZIP64 = 1 };
    span rest = entry->extra, extra = zip_take_field(&rest, ZIP64);
    size_t *fields[] = {&entry->size, &entry->packed_size, &entry->offset};
    for (size_t i = 0, at = 0; extra.len && i < COUNT_OF(fields); i++)
        if (*fields[i] == UINT32_MAX) {
            *fields[i] = span_le64(extra, at);
            at += 8;
        }
}

bool zip_next(struct zip_directory *directory, struct zip_entry *entry) {
    span record = directory->entries;
    if (record.len < ENTRY_SIZE || !span_starts(record, SPAN("PK\1\2")))
        return false;
    *entry = (struct zip_entry){.name = span_sub(record, ENTRY_SIZE, span_le16(record, 28)),
                                .flags = span_le16(record, 8),
                                .method = span_le16(record, 10),
                                .offset = span_le32(record, 42),
                                .size = span_le32(record, 24),
                                .packed_size = span_le32(record, 20)};
    entry->extra = span_sub(record, ENTRY_SIZE + entry->name.len, span_le16(record, 30));
    widen(entry);
    entry->offset = size_add(entry->offset, directory->start);
    directory->entries =
        span_from(record, ENTRY_SIZE + entry->name.len + entry->extra.len + span_le16(record, 32));
    return true;
}
