/* Outlook's .msg files (MS-OXMSG). A property is a stream named for its id and type; attachments
 * and embedded messages are storages. */
#include "scanner/base/codec.h"
#include "scanner/content/container/compound.h"
#include "scanner/content/container/mapi.h"

#define PROPERTY_PREFIX SPAN("__substg1.0_")
#define FIXED_PROPERTIES SPAN("__properties_version1.0")

enum { TOP_HEADER_SIZE = 32, EMBEDDED_HEADER_SIZE = 24, FIXED_PROPERTY_SIZE = 16 };

static void read_message(struct compound *file, struct unpacker *unpacker,
                         struct compound_entry *storage);

/* The id in the upper half and the type in the lower, or 0. */
static uint32_t property_tag(span name) {
    if (!span_istarts(name, PROPERTY_PREFIX) || name.len != PROPERTY_PREFIX.len + 8)
        return 0;
    uint32_t tag = 0;
    for (size_t at = PROPERTY_PREFIX.len; at < name.len; at += 2)
        tag = tag << 8 | (uint8_t)hex_pair_value(name, at);
    return tag;
}

/* MAPI_FIELDS if the entry is none that we read, or has been read. */
static enum mapi_field field_of(const struct compound_entry *entry) {
    return entry->stream && !entry->taken ? mapi_field(property_tag(entry->name) >> 16)
                                          : MAPI_FIELDS;
}

static struct mapi_value take_value(const struct compound *file, struct compound_entry *entry,
                                    struct arena *arena) {
    struct buf copy = buf_on(arena);
    entry->taken = true;
    return (struct mapi_value){compound_read(file, entry, &copy),
                               (property_tag(entry->name) & 0xFFFF) == MAPI_UNICODE, entry->offset};
}

/* Takes the first stream of each property. There may be one of each type, and a reader asks for
 * the type that it likes, so callers go on to the others. */
static struct mapi_object read_streams(const struct compound *file, struct compound_entry *storage,
                                       struct arena *arena) {
    struct mapi_object object = {0};
    for (struct compound_entry *entry = storage->first_child; entry; entry = entry->next_sibling) {
        enum mapi_field field = field_of(entry);
        if (field != MAPI_FIELDS && !object.fields[field].bytes.len)
            object.fields[field] = take_value(file, entry, arena);
    }
    return object;
}

static void read_code_pages(const struct compound *file, const struct compound_entry *storage,
                            struct mapi_object *message, struct arena *arena) {
    struct buf copy = buf_on(arena);
    span properties = compound_read(file, compound_find(file, storage, FIXED_PROPERTIES), &copy);
    for (size_t at = storage->parent ? EMBEDDED_HEADER_SIZE : TOP_HEADER_SIZE; at < properties.len;
         at += FIXED_PROPERTY_SIZE) {
        enum mapi_field field = mapi_field(span_le16(properties, at + 2));
        if (field == MAPI_CODE_PAGE || field == MAPI_HTML_CODE_PAGE)
            message->fields[field].bytes = span_sub(properties, at + 8, 4);
    }
}

/* It has no bytes of its own, so it is a composite part. The limit on depth ends the recursion. */
static void read_embedded(struct compound *file, struct unpacker *unpacker,
                          struct compound_entry *storage, span name) {
    struct analysis inner = *unpacker->analysis;
    struct part *part = report_add_part(inner.report, inner.document.part, "attachment");
    if (!part)
        return;
    part->composite = part->analysed = true;
    part->detected_type = SPAN("application/vnd.ms-outlook");
    part->filename = arena_copy(inner.report->arena, name);
    part->steps = SPAN("msg");
    inner.document.part = part;
    struct unpacker nested = unpacker_on(&inner, unpacker->format);
    read_message(file, &nested, storage);
    unpacker->stopped |= nested.stopped;
}

static void read_attachment(struct compound *file, struct unpacker *unpacker,
                            struct compound_entry *storage, unsigned code_page) {
    struct arena arena = arena_on(unpacker->analysis->arena->budget);
    struct mapi_object attachment = read_streams(file, storage, &arena);
    struct compound_entry *object = compound_find(file, storage, SPAN("__substg1.0_3701000D"));
    if (compound_find(file, object, FIXED_PROPERTIES))
        read_embedded(file, unpacker, object, mapi_attachment_name(&arena, &attachment, code_page));
    if (!object || attachment.fields[MAPI_DATA].bytes.len)
        mapi_pass_attachment(unpacker, &attachment, code_page);
    for (struct compound_entry *entry = storage->first_child; entry; entry = entry->next_sibling) {
        enum mapi_field field = field_of(entry);
        if (field < MAPI_DATA || field >= MAPI_CODE_PAGE ||
            !unpack_charge(unpacker, attachment.fields[MAPI_DATA].bytes.len))
            continue;
        struct mapi_object rival = attachment;
        rival.fields[field] = take_value(file, entry, &arena);
        mapi_pass_attachment(unpacker, &rival, code_page);
    }
    arena_free(&arena);
}

static void read_message(struct compound *file, struct unpacker *unpacker,
                         struct compound_entry *storage) {
    struct arena arena = arena_on(unpacker->analysis->arena->budget);
    struct mapi_object message = read_streams(file, storage, &arena);
    read_code_pages(file, storage, &message, &arena);
    unsigned code_page = mapi_code_page(&message);
    mapi_pass_bodies(unpacker, &message);
    for (struct compound_entry *entry = storage->first_child; entry; entry = entry->next_sibling) {
        enum mapi_field field = field_of(entry);
        if (field >= MAPI_DATA || !unpack_continues(unpacker))
            continue;
        struct mapi_object rival = {0};
        rival.fields[MAPI_CODE_PAGE] = message.fields[MAPI_CODE_PAGE];
        rival.fields[MAPI_HTML_CODE_PAGE] = message.fields[MAPI_HTML_CODE_PAGE];
        rival.fields[field] = take_value(file, entry, &arena);
        mapi_pass_bodies(unpacker, &rival);
    }
    arena_free(&arena);
    for (struct compound_entry *entry = storage->first_child; entry && unpack_continues(unpacker);
         entry = entry->next_sibling)
        if (entry->storage && span_istarts(entry->name, SPAN("__attach_version1.0_#")))
            read_attachment(file, unpacker, entry, code_page);
}

bool msg_open(struct compound *file) {
    if (!compound_find(file, file->entries, FIXED_PROPERTIES))
        return false;
    struct unpacker unpacker = unpacker_on(file->unpacker->analysis, "msg");
    read_message(file, &unpacker, file->entries);
    file->unpacker->stopped |= unpacker.stopped;
    return true;
}
