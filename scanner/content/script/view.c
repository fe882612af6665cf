/* The general view of a script for users' rules. It takes every lexeme, so it is several times
 * slower than the skim, and no built-in rule asks for it. */
#include "scanner/content/script/inspection.h"

static span literal_text(struct arena *arena, const struct script_lexer *lexer,
                         const struct lexeme *literal) {
    if (literal->kind != LEXEME_STRING)
        return NO_SPAN;
    if (lexer->basic)
        return value_of_literal(arena, lexer, literal).text;
    struct value value = {.text = lexeme_body(lexer->text, literal)};
    if (literal->escaped)
        value_unescape(arena, &value, true);
    return value.text;
}

/* The latest lexemes, newest last: OBJECT . NAME ( ARGUMENT */
enum { OBJECT, DOT, NAME, BRACKET, ARGUMENT, RECENT };

static bool is_call(span text, const struct lexeme *recent) {
    static const span keywords[] = {SPAN_INIT("if"),     SPAN_INIT("for"),      SPAN_INIT("while"),
                                    SPAN_INIT("switch"), SPAN_INIT("function"), SPAN_INIT("return"),
                                    SPAN_INIT("typeof"), SPAN_INIT("sub")};
    return recent[BRACKET].symbol == '(' && recent[NAME].kind == LEXEME_NAME &&
           !span_ieq(lexeme_text(text, &recent[DOT]), SPAN("function")) &&
           (recent[DOT].symbol == '.' ||
            !span_in(lexeme_text(text, &recent[NAME]), keywords, COUNT_OF(keywords)));
}

static void emit_lexeme(const struct inspection *inspection, const struct script_lexer *lexer,
                        const struct lexeme *recent) {
    const struct analysis *analysis = inspection->analysis;
    const struct script *script = inspection->script;
    struct arena scratch = arena_on(analysis->arena->budget);
    const struct lexeme *last = &recent[ARGUMENT];
    span text = script->text, literal = literal_text(&scratch, lexer, last);
    if (is_call(text, recent)) {
        bool member = recent[DOT].symbol == '.' && recent[OBJECT].kind == LEXEME_NAME;
        struct fact_script_call fact = {
            inspection_fact(inspection, FACT_SCRIPT_CALL, recent[NAME].start, last->end),
            .name = lexeme_text(text, &recent[NAME]),
            .object = member ? lexeme_text(text, &recent[OBJECT]) : NO_SPAN, .argument = literal,
            .language = script_language_name(script->language)};
        analysis_emit(analysis, &fact.fact);
    }
    if (last->kind == LEXEME_STRING) {
        struct fact_script_literal fact = {
            inspection_fact(inspection, FACT_SCRIPT_LITERAL, last->start, last->end),
            .value = literal, .language = script_language_name(script->language)};
        analysis_emit(analysis, &fact.fact);
    }
    arena_free(&scratch);
}

static void blank(struct buf *code, span text, const struct lexeme *lexeme) {
    span hidden = lexeme->kind == LEXEME_STRING ? lexeme_body(text, lexeme)
                  : lexeme->kind == LEXEME_COMMENT || lexeme->kind == LEXEME_REGEX
                      ? lexeme_text(text, lexeme)
                      : NO_SPAN;
    if (hidden.len && code->len)
        memset(code->ptr + span_offset(text, hidden), ' ', hidden.len);
}

void script_view(const struct inspection *inspection) {
    const struct analysis *analysis = inspection->analysis;
    const struct script *script = inspection->script;
    bool wants_code = analysis_wants(analysis, FACT_SCRIPT_CODE);
    if (!wants_code && !analysis_wants(analysis, FACT_SCRIPT_CALL) &&
        !analysis_wants(analysis, FACT_SCRIPT_LITERAL))
        return;
    struct buf code = buf_on(analysis->arena);
    buf_add(&code, wants_code ? script->text : NO_SPAN);
    struct script_lexer lexer = script_lexer_at(script->text, script->language, 0);
    struct lexeme recent[RECENT] = {0};
    for (struct lexeme lexeme; (lexeme = script_lex_any(&lexer)).kind != LEXEME_END;) {
        blank(&code, script->text, &lexeme);
        if (lexeme.kind == LEXEME_COMMENT)
            continue;
        memmove(recent, recent + 1, sizeof recent - sizeof *recent);
        recent[ARGUMENT] = lexeme;
        emit_lexeme(inspection, &lexer, recent);
    }
    struct fact_script_code fact = {
        inspection_fact(inspection, FACT_SCRIPT_CODE, 0, script->text.len), .text = buf_span(&code),
        .language = script_language_name(script->language)};
    analysis_emit(analysis, &fact.fact);
    buf_free(&code);
}
