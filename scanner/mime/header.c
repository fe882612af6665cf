/* Splits a header into fields and finds where its body starts (RFC 5322 §2.2, RFC 7103 §7). */
#include "scanner/mime/parser.h"

/* Past the first limit, a few of each MIME field are still kept, so that no flood can hide one. */
enum { MOST_FIELDS = 1024, MOST_LATE_COPIES = 4 };

struct header_reader {
    const struct subject *on;
    const struct frame *frames;
    span text;
    struct buf *fields;
    struct mime_field *current; /* after them, while it can be continued */
    uint64_t kinds;
    size_t seen; /* fields, kept or not */
    unsigned char late_copies[MIME_FIELD_KINDS];
    bool empty_line_follows, cut;
};

bool has_header_room(struct report *report, size_t position) {
    enum { ALWAYS_KEPT = 8, ROOM = 200000, BYTES_PER_ITEM = 128 };
    return position <= ALWAYS_KEPT || report->header_items++ < ROOM + report->size / BYTES_PER_ITEM;
}

static bool is_kept(struct header_reader *reader, const struct mime_field *field) {
    if (++reader->seen <= MOST_FIELDS && has_header_room(reader->on->report, reader->seen))
        return true;
    if (!reader->cut)
        report_gap(reader->on->report, GAP_LIMIT, "header-size", site_at(reader->on, field->offset),
                   "Of the fields beyond the first %zu of a header, only MIME fields were read.",
                   reader->seen - 1);
    reader->cut = true;
    if (field->kind >= MIME_FIELD_KINDS || reader->late_copies[field->kind] == MOST_LATE_COPIES)
        return false;
    reader->late_copies[field->kind]++;
    return true;
}

static void end_field(struct header_reader *reader) {
    struct mime_field *field = reader->current;
    reader->current = NULL;
    if (!field || !is_kept(reader, field))
        return;
    size_t limit = reader->on->report->arena->budget->limits.header_field;
    size_t before_value = field->value_offset - field->offset;
    if (before_value + field->value.len > limit) {
        report_gap(reader->on->report, GAP_LIMIT, "header-size", site_at(reader->on, field->offset),
                   "The field %s has %zu bytes, of which only the first %zu were read.",
                   QUOTE(field->name), before_value + field->value.len, limit);
        field->value.len = limit - size_min(limit, before_value);
    }
    reader->fields->len += sizeof *field;
    reader->kinds |= UINT64_C(1) << field->kind;
}

/* Lends the entity the fields so far. */
static void show_fields(const struct header_reader *reader, span fields) {
    struct mime_entity *entity = reader->on->entity;
    entity->fields = (const struct mime_field *)(const void *)fields.ptr;
    entity->field_count = fields.len / sizeof(struct mime_field);
    entity->field_kinds = fields.len ? reader->kinds : 0;
}

/* `valid` bytes of the line may stand in a name. */
static void start_field(struct header_reader *reader, span line, size_t colon, size_t valid) {
    const struct subject *on = reader->on;
    size_t offset = offset_of(on, line);
    span name = without_trailing_wsp(span_sub(line, 0, colon));
    if (name.len == 0)
        FAULT(on, HEADER_NAME_INVALID, offset, "The field %s has no name.", QUOTE(line));
    else if (valid < name.len)
        FAULT(on, HEADER_NAME_INVALID, offset + valid, "The field name %s holds %s.", QUOTE(name),
              QUOTE(span_sub(name, valid, 1)));
    if (name.len < colon)
        FAULT(on, HEADER_SPACE_BEFORE_COLON, offset + name.len,
              "White space stands between the field name %s and its colon.", QUOTE(name));
    reader->current = (void *)buf_reserve(reader->fields, sizeof *reader->current);
    if (reader->current)
        *reader->current = (struct mime_field){.kind = field_kind(name),
                                               .name = name,
                                               .value = span_from(line, colon + 1),
                                               .offset = offset,
                                               .value_offset = offset + colon + 1};
}

static void continue_field(struct header_reader *reader, span line, bool first_line) {
    const struct subject *on = reader->on;
    size_t offset = offset_of(on, line);
    if (first_line)
        FAULT(on, HEADER_LEADING_FOLD, offset,
              "The header's first line, %s, starts with white space.", QUOTE(line));
    else if (!without_trailing_wsp(line).len)
        FAULT(on, HEADER_BLANK_FOLD, offset, "A continuation line holds only white space.");
    if (reader->current)
        reader->current->value.len = offset + line.len - reader->current->value_offset;
}

/* Once this is true it stays so to the end of the header, and otherwise the header ends. */
static bool empty_line_follows(struct header_reader *reader, size_t offset) {
    while (!reader->empty_line_follows && offset < reader->text.len) {
        struct line line = line_at(reader->text, offset);
        if (is_any_delimiter(line.text, reader->frames))
            break;
        reader->empty_line_follows = line.text.len == 0;
        offset = line.next;
    }
    return reader->empty_line_follows;
}

static bool is_own_delimiter(struct header_reader *reader, span line) {
    if (!span_starts(line, SPAN("--")) || !field_is_in(FIELD_CONTENT_TYPE, reader->kinds))
        return false;
    struct node *node = node_of(reader->on->entity);
    if (!node->type_read) {
        show_fields(reader, buf_span(reader->fields));
        read_type(reader->on, reader->frames, mime_field(&node->entity, FIELD_CONTENT_TYPE));
    }
    return is_delimiter(line, node->boundary);
}

/* Takes a line that is neither empty nor a continuation. False if the body starts with it. */
static bool take_line(struct header_reader *reader, struct line line) {
    const struct subject *on = reader->on;
    size_t valid =
        field_name_end(reader->text, offset_of(on, line.text)) - offset_of(on, line.text);
    size_t colon = span_at(line.text, valid) == ':' ? valid : span_find_byte(line.text, valid, ':');
    if (is_own_delimiter(reader, line.text)) {
        FAULT(on, HEADER_SEPARATOR_MISSING, offset_of(on, line.text),
              "No empty line separates the header from its first delimiter, %s.", QUOTE(line.text));
        return false;
    }
    if (colon != NO_OFFSET) {
        start_field(reader, line.text, colon, valid);
        return true;
    }
    if (reader->seen && empty_line_follows(reader, line.next)) {
        FAULT(on, HEADER_NOT_A_FIELD, offset_of(on, line.text),
              "The header line %s has no colon and continues no field.", QUOTE(line.text));
        return true;
    }
    FAULT(on, HEADER_SEPARATOR_MISSING, offset_of(on, line.text),
          "No empty line comes before %s, which is no field and so starts the body.",
          QUOTE(line.text));
    return false;
}

static void check_last_break(const struct header_reader *reader, const char *cause) {
    const struct mime_field *field = reader->current;
    if (field)
        FAULT(reader->on, HEADER_UNTERMINATED, field->value_offset + field->value.len,
              "The field %s has no line break of its own: %s.", QUOTE(field->name), cause);
}

static size_t skip_mbox_line(const struct subject *on, size_t start) {
    span text = on->region->bytes;
    if (!on->entity->is_message || !span_starts(span_from(text, start), SPAN("From ")))
        return start;
    struct line line = line_at(text, start);
    span rest = span_trim(span_from(line.text, 5));
    if (!rest.len || rest.ptr[0] == ':')
        return start;
    FAULT(on, HEADER_MBOX_LINE, start, "The message starts with the mbox separator %s.",
          QUOTE(line.text));
    return line.next;
}

/* Returns the offset of the body. */
static size_t read_lines(struct header_reader *reader, size_t start) {
    span text = reader->text;
    for (size_t at = start; at < text.len;) {
        struct line line = line_at(text, at);
        if (line.text.len == 0)
            return line.next;
        if (ascii_is_wsp(line.text.ptr[0])) {
            continue_field(reader, line.text, at == start);
        } else if (is_any_delimiter(line.text, reader->frames)) {
            check_last_break(reader, "the one after it belongs to the delimiter");
            return at;
        } else {
            end_field(reader);
            if (!take_line(reader, line))
                return at;
        }
        at = line.next;
    }
    if (!span_ends(text, SPAN("\n")))
        check_last_break(reader, "the text ends inside it");
    return text.len;
}

void read_header(const struct subject *on, const struct frame *frames, size_t start) {
    struct header_reader reader = {
        .on = on, .frames = frames, .text = on->region->bytes, .fields = &on->work->fields};
    struct mime_entity *entity = on->entity;
    reader.fields->len = 0;
    entity->header_offset = start;
    entity->body_offset = read_lines(&reader, skip_mbox_line(on, start));
    end_field(&reader);
    show_fields(&reader, arena_copy(on->report->arena, buf_span(reader.fields)));
    read_type(on, frames, mime_field(entity, FIELD_CONTENT_TYPE));
}
