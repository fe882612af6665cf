#include "scanner/content/script/outline.h"

#include "scanner/base/simd.h"

#include <unicode/uchar.h>

enum { HEAD = 512, LONGEST_IDLE = 16 };

static bool is_idle_lexeme(span text, const struct lexeme *lexeme) {
    static const span names[] = {SPAN_INIT("void"),      SPAN_INIT("return"),    SPAN_INIT("false"),
                                 SPAN_INIT("true"),      SPAN_INIT("undefined"), SPAN_INIT("null"),
                                 SPAN_INIT("javascript")};
    if (lexeme->kind == LEXEME_NAME)
        return span_in(lexeme_text(text, lexeme), names, COUNT_OF(names));
    if (lexeme->kind == LEXEME_SYMBOL)
        return span_find_byte(SPAN("();:{}#+"), 0, lexeme->symbol) != NO_OFFSET;
    return lexeme->closer != 2;
}

static bool is_idle(const struct inspection *inspection, size_t start) {
    struct script_lexer lexer = inspection_lexer(inspection, start);
    for (size_t count = 0; !inspection->writes_active_markup && count < LONGEST_IDLE; count++) {
        struct lexeme lexeme = script_lex(&lexer);
        if (lexeme.kind == LEXEME_END)
            return true;
        if (!is_idle_lexeme(inspection->text, &lexeme))
            break;
    }
    return false;
}

/* "#@~^", a length in base64, "==", the script, and "==^#~@". The start mark stands in code, so a
 * script that only quotes the marks does not count. */
static bool is_encoded(const struct inspection *inspection) {
    enum { LENGTH_END = 11 };
    span text = inspection->text;
    for (size_t at = 0; (at = span_find_byte(text, at, '~')) != NO_OFFSET; at++) {
        span mark = span_from(text, at - 2);
        if (!span_starts(mark, SPAN("#@~^")) || span_at(mark, LENGTH_END) != '=')
            continue;
        size_t equals = at - 2 + LENGTH_END;
        if (inspection->skim.equals[equals / 64] >> equals % 64 & 1 ||
            script_skip_back(text, at - 2) == 0)
            return span_find(text, equals, SPAN("^#~@")) != NO_OFFSET;
    }
    return false;
}

static size_t count_invisible_bytes(span text) {
    size_t count = 0;
    for (size_t at = 0; (at = span_skip_ascii(text, at)) < text.len;) {
        size_t start = at;
        int32_t c = utf8_next(text, &at);
        if (c > 0 && u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT))
            count += at - start;
    }
    return count;
}

static size_t percent(size_t part, size_t whole) {
    return whole ? size_mul(part, 100) / whole : 0;
}

void script_outline(const struct inspection *inspection) {
    const struct script *script = inspection->script;
    span text = inspection->text;
    struct script_lexer lexer = inspection_lexer(inspection, 0);
    size_t start = script_lex(&lexer).start;
    struct fact_script fact = {
        inspection_fact(inspection, FACT_SCRIPT, start < text.len ? start : 0, text.len),
        .language = script_language_name(script->language),
        .carrier = script->carrier,
        .automatic = script->automatic,
        .in_svg = script->in_svg,
        .text = text,
        .head = span_sub(text, start, HEAD),
        .size = text.len,
        .code_size = inspection->skim.code_size,
        .idle = is_idle(inspection, start),
        .encoded = is_encoded(inspection),
        .effects = inspection->effects,
        .unknown_objects = inspection->unknown_objects,
        .symbol_percent = percent(inspection->skim.symbols, inspection->skim.code_size),
        .invisible_percent = percent(count_invisible_bytes(text), text.len)};
    analysis_emit(inspection->analysis, &fact.fact);
}
