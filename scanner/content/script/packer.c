/* Undoes Dean Edwards' packer. It wraps a script as function(p,a,c,k,e,d){...}(TEXT, RADIX, COUNT,
 * WORDS), where each word of TEXT is the number, in that radix, of an entry in WORDS. */
#include "scanner/content/script/evaluate.h"

enum { MAX_RADIX = 62, NO_WORD = 0xff, LONGEST_GAP = 16, MAX_DECODER_LEXEMES = 400 };

static bool take_outline(struct parser *parser) {
    parser_advance(parser);
    if (!parser_take(parser, '('))
        return false;
    for (const char *letter = "packe"; *letter; letter++) {
        if (!span_eq(lexeme_text(parser->lexer.text, &parser->next), span_of(letter, 1)))
            return false;
        parser_advance(parser);
        parser_take(parser, ',');
    }
    parser_advance(parser);
    if (!parser_take(parser, ')') || !parser_take(parser, '{'))
        return false;
    while (parser_skip(parser, MAX_DECODER_LEXEMES) && parser_take(parser, ',')) {
    }
    if (!parser_take(parser, '}'))
        return false;
    parser_take(parser, ')'); /* if the function stands in brackets of its own */
    return parser_take(parser, '(');
}

#define DIGIT(c)                                                                                   \
    (unsigned char)((c) >= '0' && (c) <= '9'   ? (c) - '0'                                         \
                    : (c) >= 'a' && (c) <= 'z' ? (c) - 'a' + 10                                    \
                    : (c) >= 'A' && (c) <= 'Z' ? (c) - 'A' + 36                                    \
                    : (c) == '_'               ? MAX_RADIX                                         \
                                               : NO_WORD)
static const unsigned char DIGITS[256] = {FOR_EACH_BYTE(DIGIT)};

/* Moves past a word. NO_OFFSET if it is no number in the radix. */
static size_t read_word_number(span text, size_t *at, size_t radix) {
    size_t number = 0, end = *at;
    for (size_t digit; end < text.len && (digit = DIGITS[text.ptr[end]]) != NO_WORD; end++)
        number = digit < radix ? size_add(size_mul(number, radix), digit) : NO_OFFSET;
    *at = end;
    return number;
}

static span substitute(struct inspection *inspection, span text, size_t radix,
                       const struct value *words) {
    struct buf out = buf_on(inspection->arena);
    for (size_t at = 0; at < text.len;) {
        unsigned char *room = buf_reserve(&out, LONGEST_GAP);
        if (!room)
            break;
        size_t gap = 0;
        for (; gap < LONGEST_GAP && at < text.len && DIGITS[text.ptr[at]] == NO_WORD; at++)
            room[gap++] = text.ptr[at];
        out.len += gap;
        size_t start = at, number = read_word_number(text, &at, radix);
        bool listed = at > start && number < words->count && words->items[number].len;
        span word = listed ? words->items[number] : span_between(text, start, at);
        if (!inspection_spend(inspection, gap + word.len))
            break;
        buf_add(&out, word);
    }
    return buf_span(&out);
}

bool unpack(struct parser *parser, struct value *result) {
    if (!take_outline(parser))
        return false;
    struct arguments arguments;
    evaluate_arguments(parser, &arguments);
    const struct value *text = &arguments.values[0], *radix = &arguments.values[1],
                       *words = &arguments.values[3];
    if (text->kind != VALUE_TEXT || radix->kind != VALUE_NUMBER || radix->number > MAX_RADIX ||
        words->kind != VALUE_LIST)
        return false;
    *result = *text;
    value_absorb(result, words);
    result->text = substitute(parser->inspection, text->text, radix->number, words);
    value_add_step(result, STEP_UNPACK);
    return true;
}
