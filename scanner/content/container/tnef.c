/* TNEF, or winmail.dat (MS-OXTNEF): a run of attributes, some of which hold lists of properties.
 * An embedded message is TNEF again, and becomes a child like any attachment. Readers disagree on
 * which of two values counts, so content and labels that later ones replace are passed on as well.
 */
#include "scanner/content/container/mapi.h"
#include "scanner/content/container/readers.h"

enum attribute_id {
    ATTRIBUTE_BODY = 0x800C,
    ATTRIBUTE_DATA = 0x800F,
    ATTRIBUTE_TITLE = 0x8010,
    ATTRIBUTE_NEW_ATTACHMENT = 0x9002,
    ATTRIBUTE_MESSAGE_PROPERTIES = 0x9003,
    ATTRIBUTE_ATTACHMENT_PROPERTIES = 0x9005,
    ATTRIBUTE_CODE_PAGE = 0x9007,
};

enum { HEADER_SIZE = 6, ATTRIBUTE_HEADER_SIZE = 9, CHECKSUM_SIZE = 2, GUID_SIZE = 16 };

struct tnef {
    struct unpacker *unpacker;
    span bytes;
    struct mapi_object message, attachment;
    struct mapi_object first_values; /* of the attachment */
};

/* Reads values that are padded to four bytes. */
struct cursor {
    span rest;
    bool overrun;
};

static span take(struct cursor *cursor, size_t size) {
    span value = span_sub(cursor->rest, 0, size);
    cursor->overrun |= value.len < size;
    cursor->rest = span_from(cursor->rest, (size + 3) & ~(size_t)3);
    return value;
}

static uint32_t take_number(struct cursor *cursor) {
    return span_le32(take(cursor, 4), 0);
}

/* The note for old readers that stands in for an embedded message. */
static bool is_placeholder(span data) {
    return data.len < 100 && span_starts(data, SPAN("This attachment is a MAPI"));
}

static void set_field(struct tnef *tnef, struct mapi_object *object, enum mapi_field field,
                      span bytes, bool wide) {
    struct mapi_value *value = &object->fields[field];
    if (field <= MAPI_DATA && value->bytes.len && !span_eq(value->bytes, bytes)) {
        struct mapi_object replaced = {0};
        replaced.fields[field] = *value;
        if (field != MAPI_DATA)
            mapi_pass_bodies(tnef->unpacker, &replaced);
        else if (!is_placeholder(value->bytes))
            unpack_child(tnef->unpacker, (struct child){.origin = "replaced-attachment",
                                                        .bytes = value->bytes,
                                                        .offset = value->offset,
                                                        .hidden = true});
    }
    if (bytes.len || !value->bytes.len)
        *value = (struct mapi_value){bytes, wide, span_offset(tnef->bytes, bytes)};
    if (object == &tnef->attachment && !tnef->first_values.fields[field].bytes.len)
        tnef->first_values.fields[field] = *value;
}

/* 0 for the types that carry their size, and NO_OFFSET for those that do not exist. */
static size_t fixed_size(unsigned type) {
    switch (type) {
    case MAPI_OBJECT:
    case MAPI_STRING:
    case MAPI_UNICODE:
    case MAPI_BINARY:
        return 0;
    case 0x01:
    case 0x02:
    case MAPI_LONG:
    case 0x04:
    case 0x0A:
    case 0x0B:
        return 4;
    case 0x05:
    case 0x06:
    case 0x07:
    case 0x14:
    case 0x40:
        return 8;
    case 0x48:
        return GUID_SIZE;
    default:
        return NO_OFFSET;
    }
}

static void read_property(struct tnef *tnef, struct cursor *cursor, struct mapi_object *object) {
    enum { MULTIPLE = 0x1000, FIRST_NAMED = 0x8000 };
    uint32_t tag = take_number(cursor), id = tag >> 16, type = tag & 0xFFFF & ~(unsigned)MULTIPLE;
    if (id >= FIRST_NAMED) {
        take(cursor, GUID_SIZE);
        bool by_string = take_number(cursor);
        uint32_t number = take_number(cursor);
        take(cursor, by_string ? number : 0);
    }
    size_t size = fixed_size(type);
    cursor->overrun |= size == NO_OFFSET;
    enum mapi_field field = mapi_field(id);
    for (uint32_t count = !size || tag & MULTIPLE ? take_number(cursor) : 1;
         count && !cursor->overrun && !tnef->unpacker->stopped; count--) {
        span value = take(cursor, size ? size : take_number(cursor));
        if (field != MAPI_FIELDS)
            set_field(tnef, object, field, span_from(value, type == MAPI_OBJECT ? GUID_SIZE : 0),
                      type == MAPI_UNICODE);
    }
}

static void read_properties(struct tnef *tnef, span list, struct mapi_object *object) {
    struct cursor cursor = {.rest = list};
    for (uint32_t count = take_number(&cursor);
         count && !cursor.overrun && !tnef->unpacker->stopped; count--)
        read_property(tnef, &cursor, object);
    if (cursor.overrun && list.len)
        UNPACK_GAP(tnef->unpacker, GAP_DAMAGED, span_offset(tnef->bytes, list),
                   "A list of properties in this TNEF data is damaged.");
}

/* The short name is given twice in many files, and counts only where there is no long one. */
static bool was_relabelled(const struct tnef *tnef) {
    const struct mapi_value *first = tnef->first_values.fields, *last = tnef->attachment.fields;
    for (enum mapi_field field = MAPI_LONG_NAME; field <= MAPI_LINK; field++)
        if ((field != MAPI_SHORT_NAME || !last[MAPI_LONG_NAME].bytes.len) &&
            !span_eq(first[field].bytes, last[field].bytes))
            return true;
    return false;
}

static void finish_attachment(struct tnef *tnef) {
    unsigned code_page = mapi_code_page(&tnef->message);
    mapi_pass_attachment(tnef->unpacker, &tnef->attachment, code_page);
    if (was_relabelled(tnef) &&
        unpack_charge(tnef->unpacker, tnef->first_values.fields[MAPI_DATA].bytes.len))
        mapi_pass_attachment(tnef->unpacker, &tnef->first_values, code_page);
    tnef->attachment = tnef->first_values = (struct mapi_object){0};
}

static void read_attribute(struct tnef *tnef, enum attribute_id id, span value) {
    switch (id) {
    case ATTRIBUTE_BODY:
        set_field(tnef, &tnef->message, MAPI_TEXT, value, false);
        break;
    case ATTRIBUTE_CODE_PAGE:
        set_field(tnef, &tnef->message, MAPI_CODE_PAGE, value, false);
        break;
    case ATTRIBUTE_MESSAGE_PROPERTIES:
        read_properties(tnef, value, &tnef->message);
        break;
    case ATTRIBUTE_NEW_ATTACHMENT:
        finish_attachment(tnef);
        break;
    case ATTRIBUTE_DATA:
        set_field(tnef, &tnef->attachment, MAPI_DATA, value, false);
        break;
    case ATTRIBUTE_TITLE:
        set_field(tnef, &tnef->attachment, MAPI_SHORT_NAME, value, false);
        break;
    case ATTRIBUTE_ATTACHMENT_PROPERTIES:
        read_properties(tnef, value, &tnef->attachment);
        break;
    }
}

void tnef_open(struct unpacker *unpacker) {
    struct tnef tnef = {.unpacker = unpacker, .bytes = analysis_bytes(unpacker->analysis)};
    size_t at = HEADER_SIZE;
    /* An attribute opens with its level: 1 for the message, 2 for an attachment. */
    while (span_at(tnef.bytes, at) - 1U < 2 && unpack_continues(unpacker)) {
        size_t size = span_le32(tnef.bytes, at + 5);
        read_attribute(&tnef, span_le16(tnef.bytes, at + 1),
                       span_sub(tnef.bytes, at + ATTRIBUTE_HEADER_SIZE, size));
        at += ATTRIBUTE_HEADER_SIZE + size + CHECKSUM_SIZE;
    }
    finish_attachment(&tnef);
    mapi_pass_bodies(unpacker, &tnef.message);
    bool unread = span_trim(span_from(tnef.bytes, at)).len >= ATTRIBUTE_HEADER_SIZE + CHECKSUM_SIZE;
    if (!unpacker->stopped && (at > tnef.bytes.len || unread))
        UNPACK_GAP(unpacker, GAP_DAMAGED, size_min(at, tnef.bytes.len),
                   "This TNEF data is cut short or damaged.");
}
