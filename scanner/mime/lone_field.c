#include "scanner/mime/lone_field.h"

#include "scanner/base/loose_line.h"
#include "scanner/mime/parser.h"

static span on_one_line(struct arena *arena, span value) {
    size_t at = 0;
    if (loose_line(value, &at).len == value.len)
        return value;
    struct buf line = buf_on(arena);
    for (at = 0; at < value.len;)
        buf_add(&line, loose_line(value, &at));
    return buf_span(&line);
}

const struct mime_entity *mime_parse_lone_field(struct arena *arena, span name, span value) {
    struct node *node = ARENA_NEW(arena, struct node);
    if (!node)
        return NULL;
    struct region region = {
        .bytes = span_sub(on_one_line(arena, value), 0, arena->budget->limits.header_field)};
    struct mime_field field = {.kind = field_kind(name), .name = name, .value = region.bytes};
    struct report unread = {.arena = arena, .gaps = buf_on(arena), .muted = true};
    struct workspace work = {.arena = arena_on(arena->budget)};
    work.params = work.octets = work.text = buf_on(arena);
    struct subject on = {&unread, &node->entity, &region, &work};
    if (field.kind == FIELD_CONTENT_TYPE)
        read_type(&on, NULL, &field);
    else
        read_disposition(&on, &field, true);
    arena_free(&work.arena);
    return &node->entity;
}
