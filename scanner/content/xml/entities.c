/* The entities that a document declares, and what they would expand to. */
#include "scanner/content/xml/reader.h"

#include "scanner/base/simd.h"

struct entity *entity_find(const struct xml_reader *reader, span name, bool parameter) {
    return table_get(parameter ? &reader->parameters : &reader->general, name);
}

static bool is_predefined(const struct entity *entity) {
    static const span names[] = {SPAN_INIT("lt"), SPAN_INIT("gt"), SPAN_INIT("amp"),
                                 SPAN_INIT("quot"), SPAN_INIT("apos")};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_eq(entity->name, names[i]))
            return !entity->parameter;
    return false;
}

struct entity *entity_add(struct xml_reader *reader, const struct entity *declared) {
    struct entity *entity = ARENA_NEW(reader->page->analysis->arena, struct entity);
    struct table_entry *entry =
        table_put(declared->parameter ? &reader->parameters : &reader->general, declared->name);
    if (!entity || !entry)
        return NULL;
    *entity = *declared;
    /* The first declaration of a name binds it, unless XML has, but each is reported. */
    if (!entry->value && !is_predefined(entity))
        entry->value = entity;
    *(reader->last_entity ? &reader->last_entity->next : &reader->first_entity) = entity;
    reader->last_entity = entity;
    reader->entity_count++;
    if (!reader->island && !entity->parameter)
        reader->page->expand = entities_expand;
    return entity;
}

/* The name in the next "&name;" or "%name;", or an absent span. */
static span next_reference(span text, size_t *start, size_t *at) {
    while ((*start = span_skip_to(text, *at, '&', '&', '%', '%')) < text.len) {
        *at = *start + 1;
        while (xml_is_name_byte(span_at(text, *at)))
            ++*at;
        if (span_at(text, *at) == ';' && *at > *start + 1)
            return span_between(text, *start + 1, (*at)++);
    }
    return NO_SPAN;
}

struct entity *entity_next(const struct xml_reader *reader, span text, size_t *start, size_t *at) {
    for (span name; reader->entity_count && (name = next_reference(text, start, at)).ptr;) {
        struct entity *entity = entity_find(reader, name, text.ptr[*start] == '%');
        if (entity)
            return entity;
    }
    return NULL;
}

void entities_expand(struct page *page, struct buf *out, span raw) {
    struct xml_reader *reader = page->reader;
    size_t done = 0, start, at = 0;
    for (struct entity *entity; (entity = entity_next(reader, raw, &start, &at));) {
        if (entity->parameter || entity->external || entity->open)
            continue;
        html_decode(out, span_between(raw, done, start), DECODE_ATTRIBUTE);
        done = at;
        if (!xml_may_replace(reader, entity->value.len))
            continue;
        entity->open = true;
        reader->nesting++;
        entities_expand(page, out, entity->value);
        reader->nesting--;
        entity->open = false;
    }
    html_decode(out, span_from(raw, done), DECODE_ATTRIBUTE);
}

/* Works out the sizes of `entity` and of all that it refers to, each once, and says whether that
 * met a cycle. The entities themselves are the stack, since a chain may be as long as the input. */
static bool measure(const struct xml_reader *reader, struct entity *entity, bool used) {
    bool cycle = false;
    if (entity->measured)
        return false;
    entity->open = true;
    while (entity) {
        size_t from = entity->cursor, start;
        struct entity *inner = entity_next(reader, entity->value, &start, &entity->cursor);
        entity->size = size_add(entity->size, (inner ? start : entity->value.len) - from);
        if (!inner) {
            entity->open = false;
            entity->measured = true;
            entity->used = used;
            inner = entity;
            entity = entity->caller;
        }
        if (inner->open) {
            cycle = true;
        } else if (!inner->measured) {
            inner->open = true;
            inner->caller = entity;
            entity = inner;
        } else if (entity) {
            entity->size = size_add(entity->size, inner->size);
        }
    }
    return cycle;
}

static void report_expansion(struct xml_reader *reader) {
    struct fact_xml_expansion fact = {.size = reader->text.len};
    const struct entity *worst = reader->first_entity;
    for (struct entity *entity = reader->first_entity; entity; entity = entity->next) {
        if (entity->uses) {
            fact.cycle |= measure(reader, entity, true);
            fact.size = size_add(fact.size, size_mul(entity->size, entity->uses));
        }
    }
    for (struct entity *entity = reader->first_entity; entity; entity = entity->next) {
        fact.cycle |= measure(reader, entity, false);
        if (entity->size > worst->size)
            worst = entity;
    }
    fact.size = size_max(fact.size, worst->size);
    fact.ratio = fact.size / reader->text.len;
    fact.fact = (struct fact){FACT_XML_EXPANSION, worst->offset, .evidence = worst->source};
    analysis_emit(reader->page->analysis, &fact.fact);
}

/* Only inside another entity's value is a reference in a system identifier replaced. */
static bool is_fed(const struct entity *entity) {
    size_t start, at = 0;
    while (entity->nested && next_reference(entity->system_id, &start, &at).ptr)
        if (entity->system_id.ptr[start] == '%')
            return true;
    return false;
}

static void report_entity(struct page *page, const struct entity *entity) {
    struct target target = page_target(page, entity->system_id);
    struct fact_xml_entity fact = {
        .fact = {FACT_XML_ENTITY, entity->offset, entity->source, target.target},
        .name = entity->name,
        .value = entity->value,
        .public_id = entity->public_id,
        .parameter = entity->parameter,
        .external = entity->external,
        .unparsed = entity->unparsed,
        .used = entity->used,
        .declares_entities = span_icontains(entity->value, SPAN("<!entity")),
        .fed = is_fed(entity),
        TARGET_VALUES(target),
    };
    analysis_emit(page->analysis, &fact.fact);
    if (target.remote && !entity->unparsed) {
        page->anchor = entity->offset;
        page_load(page, entity->system_id, entity->system_id, SPAN("entity"), SPAN("system"));
    }
}

void entities_report(struct xml_reader *reader) {
    if (!reader->first_entity)
        return;
    report_expansion(reader);
    for (const struct entity *entity = reader->first_entity; entity; entity = entity->next)
        report_entity(reader->page, entity);
}
