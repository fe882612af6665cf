#include "scanner/mime/claims.h"

#include "scanner/mime/lone_field.h"
#include "scanner/mime/readings/loose_labels.h"
#include "scanner/mime/readings/splits.h"

void claims_add(struct buf *list, span value) {
    if (value.len)
        buf_add(list, span_of(&value, sizeof value));
}

static void add_params(struct claims *claims, struct mime_params params) {
    for (size_t i = 0; i < params.count; i++) {
        const struct mime_param *param = &params.items[i];
        if (span_eq(param->name, SPAN("charset")))
            claims_add(&claims->charsets, param->value);
        else if (span_eq(param->name, SPAN("name")) || span_eq(param->name, SPAN("filename")))
            claims_add(&claims->names, mime_param_text(claims->names.arena, param));
    }
}

static void add_parsed(struct claims *claims, const struct mime_entity *entity) {
    if (entity->type_declared)
        claims_add(&claims->types, entity->type);
    add_params(claims, entity->disposition_params);
    add_params(claims, entity->type_params);
}

/* Only the first few are compared, since a repeat costs no more than time. */
static void copy_new_claims(struct buf *to, const struct buf *from) {
    enum { COMPARED = 8 };
    FOR_EACH(const span, value, from) {
        bool is_new = true;
        for (size_t i = 0; i < size_min(BUF_COUNT(to, span), COMPARED); i++)
            is_new &= !span_eq(*value, BUF_ITEMS(to, const span)[i]);
        if (is_new)
            claims_add(to, arena_copy(to->arena, *value));
    }
}

void claims_add_field(struct claims *claims, span name, span value) {
    bool is_type = span_ieq(name, SPAN("content-type"));
    if (!is_type && !span_ieq(name, SPAN("content-disposition")))
        return;
    SCRATCH_ARENA(scratch, claims->types.arena->budget);
    struct claims found = claims_on(&scratch);
    const struct mime_entity *parsed = span_find_byte(value, 0, '=') == NO_OFFSET
                                           ? NULL
                                           : mime_parse_lone_field(&scratch, name, value);
    if (parsed) {
        add_parsed(&found, parsed);
        loose_add_params(&found, value);
    }
    if (is_type)
        loose_add_types(&found, value);
    copy_new_claims(&claims->types, &found.types);
    copy_new_claims(&claims->charsets, &found.charsets);
    copy_new_claims(&claims->names, &found.names);
    arena_free(&scratch);
}

void claims_add_entity(struct claims *claims, const struct mime_entity *entity) {
    claims_add(&claims->charsets, entity->part->charset);
    claims_add(&claims->names, entity->part->filename);
    add_parsed(claims, entity);
    if (!splits_on_labels(entity))
        return;
    for (size_t i = 0; i < entity->field_count; i++)
        claims_add_field(claims, entity->fields[i].name, entity->fields[i].value);
}
