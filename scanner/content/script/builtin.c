/* The functions and methods of JavaScript and VBScript whose result follows from their text. */
#include "scanner/content/script/evaluate.h"

enum operation {
    OP_BASE64,
    OP_PERCENT,
    OP_CODES,
    OP_LIST,
    OP_SAME,
    OP_ESCAPE,
    OP_TRIM,
    OP_REVERSE,
    OP_SPLIT,
    OP_JOIN,
    OP_REPLACE,
    OP_REPLACE_ALL,
    OP_CONCAT,
    OP_MAP,
    OP_NONE,
};

struct builtin {
    span name;
    enum operation operation;
};

static const struct builtin functions[] = {
    {SPAN_INIT("atob"), OP_BASE64},
    {SPAN_INIT("unescape"), OP_PERCENT},
    {SPAN_INIT("decodeURIComponent"), OP_PERCENT},
    {SPAN_INIT("decodeURI"), OP_PERCENT},
    {SPAN_INIT("fromCharCode"), OP_CODES},
    {SPAN_INIT("fromCodePoint"), OP_CODES},
    {SPAN_INIT("Chr"), OP_CODES},
    {SPAN_INIT("ChrB"), OP_CODES},
    {SPAN_INIT("ChrW"), OP_CODES},
    {SPAN_INIT("Array"), OP_LIST},
    {SPAN_INIT("Uint8Array"), OP_LIST},
    {SPAN_INIT("String"), OP_SAME},
    {SPAN_INIT("CStr"), OP_SAME},
    {SPAN_INIT("CLng"), OP_SAME},
    {SPAN_INIT("escape"), OP_ESCAPE},
    {SPAN_INIT("StrReverse"), OP_REVERSE},
};

/* VBScript has these as functions, with the text as their first argument. */
static const struct builtin basic_functions[] = {
    {SPAN_INIT("Split"), OP_SPLIT},
    {SPAN_INIT("Join"), OP_JOIN},
    {SPAN_INIT("Replace"), OP_REPLACE_ALL},
};

static const struct builtin methods[] = {
    {SPAN_INIT("split"), OP_SPLIT},     {SPAN_INIT("join"), OP_JOIN},
    {SPAN_INIT("reverse"), OP_REVERSE}, {SPAN_INIT("toReversed"), OP_REVERSE},
    {SPAN_INIT("replace"), OP_REPLACE}, {SPAN_INIT("replaceAll"), OP_REPLACE_ALL},
    {SPAN_INIT("concat"), OP_CONCAT},   {SPAN_INIT("map"), OP_MAP},
    {SPAN_INIT("toString"), OP_SAME},   {SPAN_INIT("trim"), OP_TRIM},
};

static enum operation find(const struct builtin *table, size_t count, span name) {
    for (size_t i = 0; i < count; i++)
        if (span_ieq(name, table[i].name))
            return table[i].operation;
    return OP_NONE;
}

static bool is_known_text(const struct value *value) {
    return value->kind == VALUE_TEXT && !value->partial;
}

static void spoil(struct value *value) {
    value->partial = true;
    value->certain = 0;
}

static void split(struct inspection *inspection, struct value *value, const struct value *by) {
    if (value->kind == VALUE_TEXT && is_known_text(by))
        value_split(inspection->arena, value, by->text);
    else
        spoil(value);
}

static void join(struct inspection *inspection, struct value *value, const struct value *with) {
    if ((value->kind == VALUE_LIST || value->kind == VALUE_CHARACTERS) && is_known_text(with) &&
        inspection_spend(inspection, value_joined_size(value, with->text)))
        value_join(inspection->arena, value, with->text);
    else
        spoil(value);
}

/* How a pattern is applied. */
enum { EVERYWHERE = 1, ANY_CASE = 2 };
enum { LONGEST_IN_ANY_CASE = 64 }; /* or the search would not be linear */

static void replace(struct inspection *inspection, struct value *value, const struct value *old,
                    const struct value *with, unsigned flags) {
    if (value->kind != VALUE_TEXT || !is_known_text(old) || !old->text.len ||
        !is_known_text(with) || (flags & ANY_CASE && old->text.len > LONGEST_IN_ANY_CASE)) {
        spoil(value);
        return;
    }
    span text = value->text;
    struct buf out = buf_on(inspection->arena);
    size_t at = 0, hit;
    while ((flags & EVERYWHERE || !at) &&
           (hit = (flags & ANY_CASE ? span_ifind : span_find)(text, at, old->text)) != NO_OFFSET &&
           inspection_spend(inspection, with->text.len)) {
        buf_add(&out, span_between(text, at, hit));
        buf_add(&out, with->text);
        at = hit + old->text.len;
    }
    if (!at)
        return;
    buf_add(&out, span_from(text, at));
    value->text = buf_keep(&out);
    value->certain = 0;
    value_add_step(value, STEP_REPLACE);
}

/* A regular expression that matches only itself, such as /#/g or /\$\$/. */
static struct value plain_pattern(struct arena *arena, span regex, unsigned *flags) {
    size_t close = span_rfind_byte(regex, '/');
    *flags = (span_find_byte(regex, close, 'g') == NO_OFFSET ? 0 : EVERYWHERE) |
             (span_find_byte(regex, close, 'i') == NO_OFFSET ? 0 : ANY_CASE);
    struct buf text = buf_on(arena);
    for (size_t at = 1; at < close; at++) {
        bool escaped = regex.ptr[at] == '\\';
        unsigned char c = regex.ptr[at += escaped];
        if (escaped ? ascii_is_alnum(c) : span_find_byte(SPAN("^$.|?*+()[]{}"), 0, c) != NO_OFFSET)
            return UNKNOWN_VALUE;
        buf_add_byte(&text, c);
    }
    return (struct value){.text = buf_span(&text)};
}

static void apply_pattern(struct parser *parser, enum operation operation, struct value *value) {
    unsigned flags;
    struct value old = plain_pattern(parser->inspection->arena,
                                     lexeme_text(parser->lexer.text, &parser->next), &flags);
    parser_advance(parser);
    parser_take(parser, ',');
    struct arguments rest;
    evaluate_arguments(parser, &rest);
    if (operation == OP_SPLIT)
        split(parser->inspection, value, flags & ANY_CASE ? &UNKNOWN_VALUE : &old);
    else
        replace(parser->inspection, value, &old, &rest.values[0], flags);
}

static void concatenate(struct inspection *inspection, struct value *value,
                        const struct arguments *arguments) {
    struct joiner joiner = {0};
    joiner_add(inspection, &joiner, value);
    for (size_t i = 0; i < arguments->count; i++)
        joiner_add(inspection, &joiner, &arguments->values[i]);
    *value = joiner.value;
}

static void mark_decoded(struct value *value) {
    value->from_decoder = true;
    value->decoded_size = value->text.len;
}

static void to_characters(struct value *value, enum value_kind kind) {
    if (value->kind == VALUE_CODES)
        value_add_step(value, STEP_CODES);
    else
        *value = UNKNOWN_VALUE;
    value->kind = kind;
    mark_decoded(value);
}

/* `arguments` are those that follow the text. */
static void apply(struct inspection *inspection, enum operation operation, struct value *value,
                  const struct value *arguments) {
    if (!inspection_spend(inspection, value->text.len + value->count * sizeof(span)))
        *value = UNKNOWN_VALUE;
    if (operation == OP_BASE64 || operation == OP_PERCENT) {
        if (value->kind != VALUE_TEXT)
            *value = UNKNOWN_VALUE;
        (operation == OP_BASE64 ? value_decode_base64 : value_decode_percent)(inspection->arena,
                                                                              value);
        mark_decoded(value);
    } else if (operation == OP_REVERSE) {
        value_reverse(inspection->arena, value);
        value->decoded_size = value->text.len;
    } else if (operation == OP_SPLIT) {
        split(inspection, value, &arguments[0]);
    } else if (operation == OP_JOIN) {
        join(inspection, value, &arguments[0]);
    } else if (operation == OP_REPLACE || operation == OP_REPLACE_ALL) {
        replace(inspection, value, &arguments[0], &arguments[1],
                operation == OP_REPLACE_ALL ? EVERYWHERE : 0);
    } else if (operation == OP_ESCAPE) {
        value_escape_percent(inspection->arena, value);
    } else if (operation == OP_TRIM && is_known_text(value)) {
        value->text = span_trim(value->text);
    }
}

/* A decoder that only the list names: its result is unknown, but is known to be decoded. */
static bool call_listed_decoder(struct parser *parser, span name, struct value *result) {
    const struct vocabulary *vocabulary = parser->inspection->vocabulary;
    const struct term *term = filter_passes(&vocabulary->name_filter, span_le32(name, 0))
                                  ? vocabulary_find(vocabulary, name)
                                  : NULL;
    if (!term || term->effect != EFFECT_DECODE)
        return false;
    struct arguments arguments;
    evaluate_arguments(parser, &arguments);
    *result = UNKNOWN_VALUE;
    mark_decoded(result);
    return true;
}

bool call_function(struct parser *parser, span name, struct value *result) {
    enum operation operation = find(functions, COUNT_OF(functions), name);
    if (operation == OP_NONE && parser->lexer.basic)
        operation = find(basic_functions, COUNT_OF(basic_functions), name);
    if (operation == OP_NONE)
        return call_listed_decoder(parser, name, result);
    if (operation == OP_CODES || operation == OP_LIST) {
        *result = evaluate_list(parser, ')');
        if (operation == OP_CODES)
            to_characters(result, VALUE_TEXT);
        return true;
    }
    struct arguments arguments;
    evaluate_arguments(parser, &arguments);
    *result = arguments.values[0];
    apply(parser->inspection, operation, result, &arguments.values[1]);
    return true;
}

bool is_builtin_method(span name) {
    return find(methods, COUNT_OF(methods), name) != OP_NONE;
}

bool call_method(struct parser *parser, span name, struct value *value) {
    enum operation operation =
        value->source_size ? find(methods, COUNT_OF(methods), name) : OP_NONE;
    if (operation == OP_NONE || (operation == OP_MAP && value->kind != VALUE_CODES))
        return false;
    if (parser->next.kind == LEXEME_REGEX &&
        (operation == OP_SPLIT || operation == OP_REPLACE || operation == OP_REPLACE_ALL)) {
        if (inspection_spend(parser->inspection, value->text.len))
            apply_pattern(parser, operation, value);
        return true;
    }
    size_t start = parser->next.start;
    if (operation == OP_MAP) {
        span callback = span_sub(parser->lexer.text, start, 80);
        if (span_find(callback, 0, SPAN("String.fromC")) == NO_OFFSET)
            return false;
        parser_skip(parser, callback.len);
    }
    struct arguments arguments;
    evaluate_arguments(parser, &arguments);
    if (operation == OP_MAP)
        to_characters(value, VALUE_CHARACTERS);
    else if (operation == OP_CONCAT)
        concatenate(parser->inspection, value, &arguments);
    else
        apply(parser->inspection, operation, value, arguments.values);
    return true;
}
