/* Pairs password fields with the places that their forms submit to. That waits for the end of the
 * page, since a button, a style rule or the form itself may come after the field. */
#include "scanner/content/css/css.h"
#include "scanner/content/html/nesting.h"
#include "scanner/content/page/parts.h"

#include "scanner/base/simd.h"

/* An input, or a tag that says where a form submits. */
struct control {
    span source;
    size_t form;
    size_t offset;
};

struct form_target {
    struct control control;
    span raw;
};

struct form_state {
    struct control field; /* its first password field; without one, the source is absent */
    bool masked, submitted;
};

/* The classes and ids that style rules mask, with their "." or "#". */
struct masks {
    struct table names;
    bool every_input;
};

static struct control control_of(const struct page *page, const struct token *tag) {
    return (struct control){tag->source, page->forms.current, page_offset(page, tag->source)};
}

static span control_value(struct page *page, const struct control *control, span name) {
    /* "<input" passes for an attribute that no look-up matches. */
    return page_find_value(page, control->source, name);
}

void forms_add_target(struct page *page, const struct token *tag, span raw) {
    struct form_target *target = BUF_PUSH(&page->forms.targets, struct form_target);
    if (target)
        *target = (struct form_target){control_of(page, tag), raw};
}

void forms_open(struct page *page, const struct token *tag) {
    struct forms *forms = &page->forms;
    /* HTML ignores a form inside a form. Readers that do not would submit to its action. */
    if (!forms->current)
        forms->current = ++forms->count;
    forms->unclosed += page->xml && !tag->self_closing;
    if (tag_has(tag, ATTRIBUTE_ACTION))
        forms_add_target(page, tag, tag->attributes[ATTRIBUTE_ACTION].value);
    span id = arena_copy(page->analysis->arena, TAG_VALUE(page, tag, "id"));
    struct table_entry *entry = id.len ? table_put(&forms->by_id, id) : NULL;
    if (entry && !entry->value && (entry->value = ARENA_NEW(page->analysis->arena, size_t)))
        *(size_t *)entry->value = forms->current;
}

void forms_close(struct page *page) {
    struct forms *forms = &page->forms;
    forms->unclosed -= forms->unclosed > 0;
    if (!forms->unclosed)
        forms->current = 0;
}

void forms_input(struct page *page, const struct token *tag) {
    static const span textless[] = {SPAN_INIT("hidden"), SPAN_INIT("submit"), SPAN_INIT("checkbox"),
                                    SPAN_INIT("radio"),  SPAN_INIT("button"), SPAN_INIT("image"),
                                    SPAN_INIT("reset"),  SPAN_INIT("file")};
    if (span_in(TAG_VALUE(page, tag, "type"), textless, COUNT_OF(textless)))
        return;
    struct control *field = BUF_PUSH(&page->forms.fields, struct control);
    if (field)
        *field = control_of(page, tag);
}

void forms_add_style(struct page *page, span sheet) {
    if (span_offset(analysis_bytes(page->analysis), sheet) == NO_OFFSET)
        sheet = arena_copy(page->analysis->arena, sheet);
    span *kept = BUF_PUSH(&page->forms.styles, span);
    if (kept)
        *kept = sheet;
}

static const span mask_property = SPAN_INIT("text-security");

/* Whether simplified declarations hide what is typed, by the property or by the font of its name.
 */
static bool masks_text(span declarations) {
    for (size_t at = 0; (at = span_ifind(declarations, at, mask_property)) != NO_OFFSET;) {
        at += mask_property.len;
        size_t value = at;
        while (span_at(declarations, value) == ':' || ascii_is_space(span_at(declarations, value)))
            value++;
        if (!span_istarts(span_from(declarations, value), SPAN("none")))
            return true;
    }
    return false;
}

/* Goes by the first class or id in the selector's last compound. */
static void add_selector(struct page *page, struct masks *masks, span selector) {
    selector = span_trim(selector);
    size_t start = selector.len;
    while (start && !strchr(" \t\r\n>+~", selector.ptr[start - 1]))
        start--;
    span compound = span_from(selector, start);
    size_t mark = span_skip_to(compound, 0, '.', '#', '[', ':'), end = mark + 1;
    if (span_at(compound, mark) != '.' && span_at(compound, mark) != '#') {
        span element = span_sub(compound, 0, mark);
        masks->every_input |=
            compound.len && !span_icontains(compound, SPAN("password")) &&
            (!element.len || span_ieq(element, SPAN("input")) || span_eq(element, SPAN("*")));
        return;
    }
    while (css_is_name_byte(span_at(compound, end)))
        end++;
    span name = arena_copy(page->analysis->arena, span_between(compound, mark, end));
    struct table_entry *entry = table_put(&masks->names, name);
    if (entry)
        entry->value = masks;
}

static void read_masks(struct page *page, struct masks *masks, span sheet) {
    if (!span_icontains(sheet, mask_property) && span_find_byte(sheet, 0, '\\') == NO_OFFSET)
        return;
    css_simplify(page_buffer(page), sheet);
    span rest = buf_span(&page->decoded);
    if (!span_icontains(rest, mask_property))
        return;
    while (rest.len) {
        span rule = span_cut(&rest, '}');
        size_t open = span_rfind_byte(rule, '{');
        if (open == NO_OFFSET || !masks_text(span_from(rule, open)))
            continue;
        span selectors = span_sub(rule, 0, open);
        selectors = span_from(selectors, span_rfind_byte(selectors, '{') + 1);
        while (selectors.len)
            add_selector(page, masks, span_cut(&selectors, ','));
    }
}

static bool is_masked_name(struct page *page, const struct masks *masks, unsigned char mark,
                           span name) {
    struct buf *key = page_buffer(page);
    buf_add_byte(key, mark);
    buf_add(key, name);
    return table_get(&masks->names, buf_span(key));
}

static bool is_masked(struct page *page, const struct masks *masks, const struct control *field) {
    span style = control_value(page, field, SPAN("style"));
    css_simplify(page_buffer(page), style);
    if (masks->every_input || masks_text(buf_span(&page->decoded)))
        return true;
    if (!masks->names.count)
        return false;
    span classes = control_value(page, field, SPAN("class"));
    for (span name; (name = next_word(&classes)).len;)
        if (is_masked_name(page, masks, '.', name))
            return true;
    return is_masked_name(page, masks, '#', control_value(page, field, SPAN("id")));
}

static size_t owner(struct page *page, const struct control *control) {
    span id = control_value(page, control, SPAN("form"));
    const size_t *named = id.len ? table_get(&page->forms.by_id, id) : NULL;
    return named ? *named : control->form;
}

/* The state of each form, or NULL. `*count` grows by the number of password fields. */
static struct form_state *find_passwords(struct page *page, const struct masks *masks,
                                         size_t *count) {
    struct forms *forms = &page->forms;
    struct form_state *states =
        ARENA_ARRAY(page->analysis->arena, struct form_state, forms->count + 1);
    for (size_t i = 0; states && i < BUF_COUNT(&forms->fields, struct control); i++) {
        const struct control *field = &BUF_ITEMS(&forms->fields, struct control)[i];
        bool typed = span_ieq(control_value(page, field, SPAN("type")), SPAN("password"));
        if (!typed && !is_masked(page, masks, field))
            continue;
        ++*count;
        struct form_state *state = &states[owner(page, field)];
        if (!state->field.source.ptr)
            *state = (struct form_state){.field = *field, .masked = !typed};
    }
    return states;
}

static void emit_form(struct page *page, const struct form_state *state,
                      const struct control *control, span url) {
    struct target target = page_target(page, url);
    struct fact_password_form fact = {
        .fact = {FACT_PASSWORD_FORM, control->offset, control->source, target.target},
        .masked = state->masked,
        .attached = page_is_attached(page),
        .origin = page_origin(page),
        TARGET_VALUES(target),
    };
    analysis_emit(page->analysis, &fact.fact);
}

/* Lists the forms and controls anew, as the whole stack of open elements ties them together. */
static void list_by_nesting(struct page *page, unsigned variant) {
    struct forms *forms = &page->forms;
    forms->targets.len = forms->fields.len = 0;
    forms->count = 0;
    table_free(&forms->by_id);
    forms->by_id = table_on(page->analysis->arena);
    struct nesting nesting;
    nesting_start(&nesting, page, analysis_bytes(page->analysis), variant);
    nesting_find_controls(&nesting);
    const struct owned *owned = BUF_ITEMS(&nesting.controls, struct owned);
    for (size_t i = 0; i < BUF_COUNT(&nesting.controls, struct owned); i++) {
        struct token tag;
        tokenizer_next(&(struct tokenizer){.text = owned[i].source}, &tag);
        forms->current = owned[i].form;
        forms->count = size_max(forms->count, forms->current);
        if (tag.element == ELEMENT_FORM)
            forms_open(page, &tag);
        else if (tag_has(&tag, ATTRIBUTE_FORMACTION))
            forms_add_target(page, &tag, tag.attributes[ATTRIBUTE_FORMACTION].value);
        if (tag.element == ELEMENT_INPUT)
            forms_input(page, &tag);
    }
    nesting_free(&nesting);
}

/* Misnested tags can keep a field in a form that seems closed. `unpaired` has the tags that submit
 * to another site and seem to have no password. Gives whether any has one after all. */
static bool pair_by_nesting(struct page *page, const struct masks *masks, struct table *unpaired) {
    struct forms *forms = &page->forms;
    bool paired = false;
    for (unsigned variant = 0; variant < NESTING_VARIANTS; variant++) {
        list_by_nesting(page, variant);
        const struct form_state *states = find_passwords(page, masks, &(size_t){0});
        for (size_t i = 0; states && i < BUF_COUNT(&forms->targets, struct form_target); i++) {
            const struct form_target *target = &BUF_ITEMS(&forms->targets, struct form_target)[i];
            const struct form_state *state = &states[owner(page, &target->control)];
            struct table_entry *entry =
                state->field.source.ptr ? table_put(unpaired, target->control.source) : NULL;
            if (entry && entry->value) {
                emit_form(page, state, &target->control, page_value(page, target->raw));
                entry->value = NULL;
                paired = true;
            }
        }
    }
    return paired;
}

static void note_unpaired(struct page *page, struct table *unpaired,
                          const struct form_target *target) {
    struct target place = page_target(page, page_value(page, target->raw));
    bool elsewhere = place.remote ? !place.same_site : span_eq(place.scheme, SPAN("mailto"));
    struct table_entry *entry = elsewhere ? table_put(unpaired, target->control.source) : NULL;
    if (entry)
        entry->value = unpaired;
}

void forms_finish(struct page *page) {
    struct forms *forms = &page->forms;
    if (!forms->fields.len)
        return;
    struct masks masks = {.names = table_on(page->analysis->arena)};
    for (size_t i = 0; i < BUF_COUNT(&forms->styles, span); i++)
        read_masks(page, &masks, BUF_ITEMS(&forms->styles, span)[i]);
    struct form_state *states = find_passwords(page, &masks, &forms->password_fields);
    if (!forms->password_fields)
        return;
    struct table unpaired = table_on(page->analysis->arena);
    for (size_t i = 0; i < BUF_COUNT(&forms->targets, struct form_target); i++) {
        const struct form_target *target = &BUF_ITEMS(&forms->targets, struct form_target)[i];
        struct form_state *state = &states[owner(page, &target->control)];
        if (state->field.source.ptr) {
            emit_form(page, state, &target->control, page_value(page, target->raw));
            state->submitted = true;
        } else if (!page->xml) {
            note_unpaired(page, &unpaired, target);
        }
    }
    size_t count = forms->count;
    states[0].submitted |= unpaired.count && pair_by_nesting(page, &masks, &unpaired);
    for (size_t i = 0; i <= count; i++)
        if (states[i].field.source.ptr && !states[i].submitted)
            emit_form(page, &states[i], &states[i].field, NO_SPAN);
}
