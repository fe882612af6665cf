/* Undoes Dean Edwards' packer. It wraps a script as function(p,a,c,k,e,d){...}(TEXT, RADIX, COUNT,
 * WORDS), where each word of TEXT is the number, in that radix, of an entry in WORDS. */
#include "scanner/content/script/evaluate.h"

enum { MAX_RADIX = 62, MAX_DECODER_LEXEMES = 400 };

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
    return parser_take(parser, '}') && parser_take(parser, '(');
}

/* NO_OFFSET if the word is no number in the radix. */
static size_t word_number(span word, size_t radix) {
    size_t number = 0;
    for (size_t at = 0; at < word.len; at++) {
        unsigned char c = word.ptr[at];
        size_t digit = ascii_is_digit(c)   ? (size_t)c - '0'
                       : ascii_is_upper(c) ? (size_t)c - 'A' + 36
                                           : (size_t)c - 'a' + 10;
        if (c == '_' || digit >= radix)
            return NO_OFFSET;
        number = size_add(size_mul(number, radix), digit);
    }
    return number;
}

static span substitute(struct inspection *inspection, span text, size_t radix,
                       const struct value *words) {
    struct buf out = buf_on(inspection->arena);
    for (size_t at = 0; at < text.len;) {
        size_t end = at;
        while (ascii_is_alnum(span_at(text, end)) || span_at(text, end) == '_')
            end++;
        span piece = span_between(text, at, size_max(end, at + 1));
        size_t number = end > at ? word_number(piece, radix) : NO_OFFSET;
        at += piece.len;
        if (number < words->count && words->items[number].len)
            piece = words->items[number];
        if (!inspection_spend(inspection, piece.len))
            break;
        buf_add(&out, piece);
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
