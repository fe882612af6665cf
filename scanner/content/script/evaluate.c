#include "scanner/content/script/evaluate.h"

/* What lies deeper or further than this is not lost: it has marks of its own. */
enum { MAX_DEPTH = 24, MAX_SKIPPED = 24 };

void parser_advance(struct parser *parser) {
    parser->end = parser->next.end;
    parser->next = inspection_lex(parser->inspection, &parser->lexer);
}

struct parser parser_at(struct inspection *inspection, size_t at, size_t depth) {
    struct parser parser = {inspection, inspection_lexer(inspection, at), {.end = at}, at, depth};
    parser_advance(&parser);
    return parser;
}

bool parser_take(struct parser *parser, unsigned char symbol) {
    if (parser->next.symbol != symbol)
        return false;
    parser_advance(parser);
    return true;
}

static bool is_closer(unsigned char symbol) {
    return symbol == ')' || symbol == ']' || symbol == '}';
}

bool parser_skip(struct parser *parser, size_t most) {
    for (size_t open = 0; most-- && parser->next.kind != LEXEME_END; parser_advance(parser)) {
        unsigned char symbol = parser->next.symbol;
        if (!open && (is_closer(symbol) || symbol == ','))
            return true;
        open += symbol == '(' || symbol == '[' || symbol == '{';
        open -= is_closer(symbol);
    }
    return false;
}

static void give_up(struct parser *parser) {
    parser->lexer.at = parser->lexer.text.len;
    parser->next = (struct lexeme){.start = parser->end, .end = parser->end};
}

/* Moves behind the bracket that closes the present level. */
static void leave(struct parser *parser) {
    for (size_t item = 0; item < MAX_SKIPPED && parser_skip(parser, MAX_SKIPPED); item++) {
        bool closes = parser->next.symbol != ',';
        parser_advance(parser);
        if (closes)
            return;
    }
    give_up(parser);
}

static void note_use(struct parser *parser, size_t offset) {
    size_t *use = BUF_PUSH(&parser->inspection->used, size_t);
    if (use)
        *use = offset;
}

static void make_partial(struct value *value) {
    if (value->kind == VALUE_NUMBER)
        *value = UNKNOWN_VALUE;
    if (!value->partial)
        value->certain = value->text.len;
    value->partial = true;
}

void joiner_add(struct inspection *inspection, struct joiner *joiner, const struct value *piece) {
    struct value *value = &joiner->value;
    if (!joiner->pieces++) {
        *value = *piece;
        joiner->text = buf_on(inspection->arena);
        return;
    }
    if (value->kind != VALUE_TEXT)
        *value = UNKNOWN_VALUE;
    value->from_decoder &= !piece->text.len;
    if (piece->kind != VALUE_TEXT || !inspection_spend(inspection, piece->text.len)) {
        make_partial(value);
        return;
    }
    if (piece->partial && !value->partial) {
        make_partial(value);
        value->certain += piece->certain;
    }
    value_absorb(value, piece);
    if (!value->text.len) {
        value->text = piece->text;
    } else if (piece->text.len) {
        if (!joiner->text.len && inspection_spend(inspection, value->text.len))
            buf_add(&joiner->text, value->text);
        buf_add(&joiner->text, piece->text);
        value->text = buf_span(&joiner->text);
        if (!value_has_step(value, STEP_JOIN))
            value_add_step(value, STEP_JOIN);
    }
}

static struct value evaluate_string(struct parser *parser) {
    struct inspection *inspection = parser->inspection;
    struct joiner joiner = {0};
    for (;;) {
        struct lexeme piece = parser->next;
        struct value text = value_of_literal(inspection->arena, &parser->lexer, &piece);
        joiner_add(inspection, &joiner, &text);
        note_use(parser, piece.start);
        parser_advance(parser);
        if (piece.closer != 2)
            return joiner.value;
        struct value substitution = evaluate(parser);
        bool resumes = parser->next.kind == LEXEME_STRING &&
                       span_at(inspection->text, parser->next.start) == '}';
        joiner_add(inspection, &joiner, resumes ? &substitution : &UNKNOWN_VALUE);
        if (!resumes) {
            give_up(parser);
            return joiner.value;
        }
    }
}

void evaluate_arguments(struct parser *parser, struct arguments *arguments) {
    arguments->count = 0;
    bool more = parser->next.symbol != ')';
    while (more && arguments->count < MAX_ARGUMENTS) {
        arguments->values[arguments->count++] = evaluate(parser);
        more = parser_take(parser, ',');
    }
    for (size_t i = arguments->count; i < MAX_ARGUMENTS; i++)
        arguments->values[i] = UNKNOWN_VALUE;
    leave(parser);
}

/* Long lists of bytes are read without the lexer. */
static bool take_plain_codes(struct parser *parser, unsigned char closer, struct value *list) {
    struct inspection *inspection = parser->inspection;
    size_t start = parser->next.start;
    struct value codes = {.kind = VALUE_CODES, .start = start};
    codes.source_size = value_read_codes(inspection->arena, &codes,
                                         span_from(inspection->text, start), parser->lexer.basic);
    codes.end = start + codes.source_size;
    if (!inspection_spend(inspection, codes.source_size) ||
        span_at(inspection->text, codes.end) != closer)
        return false;
    note_use(parser, start);
    parser->lexer.at = parser->next.end = codes.end + 1;
    parser_advance(parser);
    *list = codes;
    return true;
}

struct value evaluate_list(struct parser *parser, unsigned char closer) {
    struct value list = {.kind = VALUE_CODES};
    if (parser->next.kind == LEXEME_NUMBER && take_plain_codes(parser, closer, &list))
        return list;
    struct buf codes = buf_on(parser->inspection->arena), items = codes;
    for (bool more = true; more && parser->next.symbol != closer; more = parser_take(parser, ',')) {
        struct value item = evaluate(parser);
        value_absorb(&list, &item);
        list.partial |= item.partial || item.kind == VALUE_LIST;
        if (item.kind == VALUE_NUMBER) /* fromCharCode keeps 16 bits */
            value_add_code(&codes, &list, item.number & UINT16_MAX);
        else if (item.kind == VALUE_CODES && inspection_spend(parser->inspection, item.text.len))
            buf_add(&codes, item.text);
        span *slot = item.kind == VALUE_TEXT ? BUF_PUSH(&items, span) : NULL;
        if (slot)
            *slot = item.text;
    }
    if (!parser_take(parser, closer)) {
        list.partial = true;
        leave(parser);
    }
    list.kind = codes.len ? VALUE_CODES : VALUE_LIST;
    list.text = codes.len ? buf_keep(&codes) : NO_SPAN;
    list.items = BUF_ITEMS(&items, span);
    list.count = BUF_COUNT(&items, span);
    return list;
}

static span take_name(struct parser *parser) {
    struct value name = {.text = lexeme_text(parser->lexer.text, &parser->next)};
    if (parser->next.escaped)
        value_unescape(parser->inspection->arena, &name, true);
    parser_advance(parser);
    return name.text;
}

/* After an opening bracket. The object of a call does not matter: window.atob is atob. */
static struct value evaluate_call(struct parser *parser, span name, size_t name_at) {
    struct value result;
    if (call_function(parser, name, &result)) {
        note_use(parser, name_at);
        return result;
    }
    leave(parser);
    return UNKNOWN_VALUE;
}

/* Most names before a dot are objects, which are not worth looking up. */
static bool is_property_access(const struct parser *parser) {
    span text = parser->lexer.text;
    size_t start = parser->next.end, end = start;
    while (parser->next.symbol == '.' && is_word_char(span_at(text, end)))
        end++;
    return end > start && !is_builtin_method(span_between(text, start, end));
}

static struct value evaluate_name(struct parser *parser) {
    size_t start = parser->next.start;
    struct value value;
    if (span_eq(lexeme_text(parser->lexer.text, &parser->next), SPAN("function"))) {
        if (unpack(parser, &value))
            return value;
        give_up(parser);
        return UNKNOWN_VALUE;
    }
    span name = take_name(parser);
    if (span_ieq(name, SPAN("new")) && parser->next.kind == LEXEME_NAME) {
        start = parser->next.start;
        name = take_name(parser);
    }
    if (parser_take(parser, '('))
        return evaluate_call(parser, name, start);
    if (is_property_access(parser))
        return UNKNOWN_VALUE;
    return variable_value(parser->inspection, name, start, parser->depth);
}

static struct value evaluate_number(struct parser *parser) {
    struct lexeme digits = parser->next;
    struct value value = {.kind = VALUE_NUMBER,
                          .start = digits.start,
                          .end = digits.end,
                          .source_size = digits.end - digits.start};
    parser_advance(parser);
    return read_script_number(lexeme_text(parser->lexer.text, &digits), parser->lexer.basic,
                              &value.number)
               ? value
               : UNKNOWN_VALUE;
}

static struct value evaluate_primary(struct parser *parser) {
    while (parser_take(parser, '.')) { /* the spread operator */
    }
    if (parser->next.kind == LEXEME_STRING)
        return evaluate_string(parser);
    if (parser->next.kind == LEXEME_NAME)
        return evaluate_name(parser);
    if (parser->next.kind == LEXEME_NUMBER)
        return evaluate_number(parser);
    if (parser_take(parser, '['))
        return evaluate_list(parser, ']');
    if (!parser_take(parser, '('))
        return UNKNOWN_VALUE;
    struct value value = evaluate(parser);
    if (!parser_take(parser, ')')) {
        leave(parser);
        value = UNKNOWN_VALUE;
    }
    return value;
}

static struct value item_of(const struct value *list, const struct value *index) {
    if (list->kind != VALUE_LIST || list->partial || index->kind != VALUE_NUMBER ||
        index->number >= list->count)
        return UNKNOWN_VALUE;
    span text = list->items[index->number];
    return (struct value){.text = text,
                          .steps = list->steps,
                          .needless = size_min(list->needless, text.len),
                          .start = index->start,
                          .end = index->end,
                          .source_size = text.len};
}

/* An unknown method is taken to leave a text much as it was, so that the text is still looked at.
 */
static void apply_member(struct parser *parser, span name, size_t name_at, struct value *value) {
    size_t next = parser->next.end;
    if (parser->next.symbol == '.' &&
        span_starts(span_from(parser->lexer.text, next), SPAN("apply("))) {
        parser_advance(parser);
        parser_advance(parser);
        parser_advance(parser);
        if (parser_skip(parser, MAX_SKIPPED))
            parser_take(parser, ',');
    } else if (!parser_take(parser, '(')) {
        *value = UNKNOWN_VALUE;
        return;
    }
    if (call_method(parser, name, value))
        return;
    if (!value->source_size) {
        *value = evaluate_call(parser, name, name_at);
        return;
    }
    leave(parser);
    make_partial(value);
    value->certain = 0;
    value->from_decoder = false;
}

static struct value evaluate_members(struct parser *parser, struct value value) {
    for (;;) {
        if (parser_take(parser, '.')) {
            size_t start = parser->next.start;
            apply_member(parser, take_name(parser), start, &value);
        } else if (parser_take(parser, '[')) {
            size_t start = parser->next.start;
            struct value index = evaluate(parser);
            leave(parser);
            if (index.kind == VALUE_TEXT && !index.partial)
                apply_member(parser, index.text, start, &value);
            else
                value = item_of(&value, &index);
        } else if (parser_take(parser, '(')) {
            leave(parser);
            value = UNKNOWN_VALUE;
        } else {
            return value;
        }
    }
}

/* Literals that end up in nothing, as in `text.length`, are not accounted for. */
static struct value evaluate_term(struct parser *parser) {
    size_t used = parser->inspection->used.len;
    struct value value = evaluate_members(parser, evaluate_primary(parser));
    if (!value.source_size)
        parser->inspection->used.len = used;
    return value;
}

/* Left to right, which is right for the sums that disguise a character code. */
static bool calculate(struct value *value, unsigned char symbol, const struct value *operand) {
    if (value->kind != VALUE_NUMBER || operand->kind != VALUE_NUMBER || symbol == '&')
        return false;
    value->number = symbol == '+'   ? value->number + operand->number
                    : symbol == '-' ? value->number - operand->number
                                    : value->number ^ operand->number;
    value_absorb(value, operand);
    return true;
}

static bool ends_expression(const struct lexeme *next) {
    return next->kind != LEXEME_SYMBOL || is_closer(next->symbol) || next->symbol == ',' ||
           next->symbol == ';' || next->symbol == ':';
}

static struct value evaluate_sum(struct parser *parser) {
    struct joiner joiner = {0};
    struct value term = evaluate_term(parser);
    joiner_add(parser->inspection, &joiner, &term);
    for (;;) {
        unsigned char symbol = parser->next.symbol;
        bool joins = symbol == '+' || (symbol == '&' && parser->lexer.basic);
        if (!joins && !(joiner.value.kind == VALUE_NUMBER && (symbol == '-' || symbol == '^')))
            break;
        parser_advance(parser);
        term = evaluate_term(parser);
        if (!calculate(&joiner.value, symbol, &term))
            joiner_add(parser->inspection, &joiner, joins ? &term : &UNKNOWN_VALUE);
    }
    if (!ends_expression(&parser->next)) {
        make_partial(&joiner.value);
        joiner.value.from_decoder = false;
    }
    return joiner.value;
}

struct value evaluate(struct parser *parser) {
    if (parser->depth >= MAX_DEPTH) {
        give_up(parser);
        return UNKNOWN_VALUE;
    }
    parser->depth++;
    struct value value = evaluate_sum(parser);
    parser->depth--;
    return value;
}
