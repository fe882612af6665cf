/* The use of a name from the vocabulary: which of its arguments matters, and where that goes. */
#include "scanner/content/script/evaluate.h"
#include "scanner/content/script/reveal.h"

enum { SOURCE_SHOWN = 200 };

struct use {
    enum effect effect;
    bool assigned; /* as opposed to called */
    size_t start;  /* of the argument */
    struct value argument;
};

static bool take_name(struct parser *parser, span name) {
    span text = parser->next.kind == LEXEME_STRING ? lexeme_body(parser->lexer.text, &parser->next)
                                                   : lexeme_text(parser->lexer.text, &parser->next);
    if (!span_ieq(text, name))
        return false;
    parser_advance(parser);
    parser_take(parser, ']');
    return true;
}

/* What stands between the name and its argument: location.href, eval.call, (0, eval), a["eval"]. */
static bool take_member(struct parser *parser, enum effect effect) {
    while (parser_take(parser, ']') || parser_take(parser, ')')) {
    }
    if (parser->next.symbol == '?' && span_at(parser->lexer.text, parser->next.end) == '.') {
        parser_advance(parser);
        parser_advance(parser);
    }
    if (!parser_take(parser, '.') && !parser_take(parser, '['))
        return true;
    if (effect == EFFECT_NAVIGATE)
        return take_name(parser, SPAN("href")) || take_name(parser, SPAN("replace")) ||
               take_name(parser, SPAN("assign"));
    return effect == EFFECT_RUN && take_name(parser, SPAN("call"));
}

static bool take_assignment(struct parser *parser) {
    span rest = span_from(parser->lexer.text, parser->next.start);
    if (span_starts(rest, SPAN("+=")))
        parser_advance(parser);
    else if (span_starts(rest, SPAN("==")) || span_starts(rest, SPAN("=>")))
        return false;
    return parser_take(parser, '=');
}

static bool writes_stream(span name) {
    return span_istarts(name, SPAN("write"));
}

/* Assigning to location, a.src or a.innerHTML does something. Assigning to a function's name, or to
 * a variable that happens to be called src, does not. */
static bool acts_when_assigned(enum effect effect, span name, span object) {
    if (effect == EFFECT_NAVIGATE)
        return true;
    return object.len && (effect == EFFECT_SOURCE || effect == EFFECT_WATCHED ||
                          (effect == EFFECT_WRITE && !writes_stream(name)));
}

static bool is_http_method(const struct value *value) {
    static const span methods[] = {SPAN_INIT("GET"), SPAN_INIT("POST"), SPAN_INIT("PUT"),
                                   SPAN_INIT("HEAD")};
    return span_in(value->text, methods, COUNT_OF(methods));
}

/* Code is the longest argument, since Function takes it last and setTimeout first. Markup is all of
 * them. `open` after an HTTP method is a request. */
static void choose_argument(struct inspection *inspection, struct use *use,
                            const struct arguments *arguments) {
    size_t chosen = 0;
    struct joiner joiner = {0};
    if (use->effect == EFFECT_OPEN && is_http_method(&arguments->values[0])) {
        use->effect = EFFECT_REQUEST;
        chosen = 1;
    }
    for (size_t i = 0; i < arguments->count; i++) {
        const struct value *value = &arguments->values[i];
        if (value->kind == VALUE_LIST) /* its items need visits of their own */
            inspection->used.len = 0;
        if (use->effect == EFFECT_WRITE)
            joiner_add(inspection, &joiner, value);
        else if (use->effect == EFFECT_RUN && !arguments->values[chosen].from_decoder &&
                 value->kind == VALUE_TEXT &&
                 (value->from_decoder || value->text.len > arguments->values[chosen].text.len))
            chosen = i;
    }
    use->argument = joiner.pieces ? joiner.value : arguments->values[chosen];
    for (size_t i = 0; !joiner.pieces && i < arguments->count; i++)
        if (i != chosen)
            reveal_value(inspection, &arguments->values[i], use->start);
}

/* A decoder's value is its result, so it is read again from its name. */
static struct value decoder_result(struct parser *parser, span name, size_t start) {
    struct value result = UNKNOWN_VALUE;
    if (is_word_char(span_at(parser->lexer.text, start))) {
        *parser = parser_at(parser->inspection, start, 0);
        return evaluate(parser);
    }
    call_function(parser, name, &result);
    return result;
}

/* False if the name is only mentioned. */
static bool read_use(struct parser *parser, struct use *use, span name, span object, size_t start) {
    if (use->effect != EFFECT_DECODE && !take_member(parser, use->effect))
        return false;
    parser_take(parser, ']');
    use->assigned = take_assignment(parser);
    bool called = !use->assigned && (parser_take(parser, '(') ||
                                     (parser->lexer.basic && parser->next.symbol != '.') ||
                                     (use->effect == EFFECT_DECODE && parser->next.symbol == '.'));
    if (use->assigned ? !acts_when_assigned(use->effect, name, object)
                      : !called || use->effect == EFFECT_SOURCE)
        return false;
    use->start = parser->next.start;
    if (use->effect == EFFECT_DECODE) {
        use->argument = decoder_result(parser, name, start);
    } else if (use->assigned) {
        use->argument = evaluate(parser);
    } else {
        struct arguments arguments;
        evaluate_arguments(parser, &arguments);
        choose_argument(parser->inspection, use, &arguments);
    }
    return true;
}

static void follow(struct inspection *inspection, const struct use *use, span name, size_t at) {
    const struct value *value = &use->argument;
    bool loads = inspection->script->automatic && use->effect != EFFECT_REQUEST;
    switch (use->effect) {
    case EFFECT_RUN:
        reveal_code(inspection, value, at);
        break;
    case EFFECT_WRITE:
        reveal_markup(inspection, value, at, writes_stream(name));
        break;
    case EFFECT_NAVIGATE:
    case EFFECT_OPEN:
    case EFFECT_REQUEST:
    case EFFECT_SOURCE:
        reveal_keywords(inspection, value, at);
        reveal_url(inspection, value, at, effect_name(use->effect),
                   loads ? ROLE_LOADED : ROLE_SCRIPT);
        if (!span_istarts(value->text, SPAN("data:")))
            reveal_data(inspection, value, at);
        break;
    default:
        reveal_value(inspection, value, at);
    }
}

static void emit(struct inspection *inspection, const struct use *use,
                 struct fact_script_api *fact) {
    const struct value *value = &use->argument;
    const struct script *script = inspection->script;
    struct analysis after = inspection_after(inspection, value);
    size_t whole = size_max(analysis_bytes(inspection->analysis).len, 1);
    fact->effect = effect_name(use->effect);
    fact->argument = value->text;
    fact->source = span_sub(inspection->text, use->start, SOURCE_SHOWN);
    fact->steps = after.document.steps;
    fact->known = !value->partial;
    fact->decoded = value_is_decoded(value);
    fact->size = value->text.len;
    fact->source_percent = size_min(size_mul(value->source_size, 100) / whole, 100);
    fact->language = script_language_name(script->language);
    fact->carrier = script->carrier;
    fact->automatic = script->automatic;
    inspection->effects += use->effect != EFFECT_DECODE;
    inspection->unknown_objects += use->effect == EFFECT_CREATE && !value->text.len;
    analysis_emit(&after, &fact->fact);
}

/* Empty if the name is no member; "?" if its object is an expression. */
static span object_before(const struct inspection *inspection, size_t start) {
    span text = inspection->text;
    size_t end = inspection_before(inspection, start);
    unsigned char last = span_at(text, end - 1);
    if (last != '.' && last != '[')
        return NO_SPAN;
    span object = script_word_before(text, inspection_before(inspection, end - 1));
    if (last == '.' && ascii_is_digit(span_at(object, 0))) /* as in "1." */
        return NO_SPAN;
    return object.len ? object : SPAN("?");
}

/* On an earlier line the word may end a statement, as in "End Sub". */
static bool is_declared(span text, size_t start) {
    static const span keywords[] = {SPAN_INIT("var"), SPAN_INIT("let"), SPAN_INIT("const"),
                                    SPAN_INIT("function"), SPAN_INIT("sub")};
    size_t end = script_skip_back(text, start);
    return span_in(script_word_before(text, end), keywords, COUNT_OF(keywords)) &&
           span_skip_wsp(text, end) == start;
}

void inspect_name(struct inspection *inspection, span name, size_t start, size_t end) {
    const struct term *term = vocabulary_find(inspection->vocabulary, name);
    if (!term || is_declared(inspection->text, start))
        return;
    span object = object_before(inspection, start);
    struct parser parser = parser_at(inspection, end, 0);
    struct use use = {.effect = term->effect};
    if (!read_use(&parser, &use, term->name, object, start))
        return;
    struct fact_script_api fact = {inspection_fact(inspection, FACT_SCRIPT_API, start, parser.end),
                                   .name = term->name, .object = object};
    emit(inspection, &use, &fact);
    follow(inspection, &use, term->name, start);
}
