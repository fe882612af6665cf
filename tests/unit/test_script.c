/* The script lexer; the skim against the lexer; and the whole analyser on random input. */
#include "scanner/content/script/inspection.h"
#include "scanner/mhtscan.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

// clang-format off
static const char *const pieces[] = {
    "eval", "atob", "unescape", "String.fromCharCode", "document.write", "location", "open",
    "CreateObject", "Chr", "Array", "Split", "Replace", "function(p,a,c,k,e,d){}", "new ", "if",
    "return", "rem ", "a", "a", "name", "a=", "a+=", "name=name+", "(", "(", "(", ")", ")", ")", "[",
    "]", "{", "}", "${", "+", "+", "&", "-", "^", ",", ",", ";", ".", "=", " ", "\n", "\r", "_\n",
    "\"", "'", "`", "/", "/", "//", "/*", "*/", "/*@cc_on", "@*/", "<!--", "-->", "\\", "\\u0065",
    "\\u{", "\\x4", "\xE2\x80\xA8", "\xC2", "77", "0x5a", "&H41", "1,2,3,4,5,6,7,8,9,10,11,12,13,",
    "\"\"", "\"%3C%u00\"", "'<script>'", "\"PHNjcmlwdD5ldmFsKGEpPC9zY3JpcHQ+PHA+\"", ".split(",
    ".join(", ".reverse()", ".replace(/a/g,", ".concat(", ".apply(", ".map(String.fromCharCode)",
    "'http://a.example/'", "'\\\\\\\\a.example\\\\s'", "'javascript:'", "'data:,'", "#@~^", "www.",
    "@", "://", "[InternetShortcut]\nURL=",
};
// clang-format on

static uint64_t next_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return *seed >> 33;
}

/* In a block of its exact size, so that ASan sees any read past it. */
static span random_script(uint64_t *seed, struct arena *arena, const char *prefix) {
    struct buf text = buf_on(arena);
    buf_add(&text, span_cstr(prefix));
    for (uint64_t count = 1 + next_random(seed) % 120; count--;)
        buf_add(&text, span_cstr(pieces[next_random(seed) % COUNT_OF(pieces)]));
    return span_of(memcpy(malloc(text.len), text.ptr, text.len), text.len);
}

static void release(span script) {
    free((void *)(uintptr_t)script.ptr); // NOLINT(performance-no-int-to-ptr)
}

/* Each lexeme as a letter: name, digits, string, regex, comment, or the symbol itself. */
static void expect_lexemes(enum script_language language, const char *text, const char *expected) {
    char found[64] = "";
    struct script_lexer lexer = script_lexer_at(span_cstr(text), language, 0);
    struct lexeme lexeme;
    for (size_t i = 0; (lexeme = script_lex_any(&lexer)).kind != LEXEME_END; i++)
        found[i] = (char)(lexeme.symbol ? lexeme.symbol : " ndsrc"[lexeme.kind]);
    if (strcmp(found, expected) != 0)
        fail_msg("%s gives %s, not %s", text, found, expected);
}

static void javascript_is_told_from_its_text(void **) {
    static const char *const cases[][2] = {
        {"a = 'b\\'c' + \"d\\\r\ne\"", "n=s+s"},
        {"a = 'open\nb", "n=sn"},
        {"a / b / c", "n/n/n"},
        {"a = /[/\"]\\//g.test(b)", "n=r.n(n)"},
        {"f(a) / 2 / b[0] / 3", "n(n)/d/n[d]/d"},
        {"if (f(a)) /\"/.test(b)", "n(n(n))r.n(n)"},
        {"return /* a */ /'/", "ncr"},
        {"a /* b */ / c / d", "nc/n/n"},
        {"a.return / b / c", "n.n/n/n"},
        {"a++ / b / c", "n++/n/n"},
        {"a = {} / b / c", "n={}/n/n"},
        {"{} /'/.test(a)", "{}r.n(n)"},
        {"`a${b + `c${{d}}`}e` / f", "sn+s{n}ss/n"},
        {"a // b\xE2\x80\xA8"
         "c",
         "ncn"},
        {"<!-- /*\na\n--> '\nb-->c", "cncn-->n"},
        {"/*/ a */ b", "cn"},
        {"/*@cc_on a @*/ b", "c@nn@*/n"},
        {"\\u0065v\\u{61}l\xC2\xA0"
         "a",
         "nn"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_lexemes(SCRIPT_JAVASCRIPT, cases[i][0], cases[i][1]);
}

static void vbscript_is_told_from_its_text(void **) {
    static const char *const cases[][2] = {
        {"a = \"b\"\"c\\\" & d ' e", "n=s&nc"},
        {"REM a\nremark", "c:n"},
        {"a & _ \r\n &H1F\nb", "n&d:n"},
        {"<!-- a / b", "cn/n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_lexemes(SCRIPT_VBSCRIPT, cases[i][0], cases[i][1]);
}

static const span *find_list(const struct analysis *, span name, size_t *count) {
    static const span names[] = {SPAN_INIT("eval"), SPAN_INIT("Chr")};
    *count = span_eq(name, SPAN("script-run-names")) ? COUNT_OF(names) : 0;
    return names;
}

static void expect_same_skims(const struct skim *a, const struct skim *b, size_t length) {
    assert_int_equal(a->marks.len, b->marks.len);
    for (size_t i = 0; i < BUF_COUNT(&a->marks, struct mark); i++)
        assert_int_equal(BUF_ITEMS(&a->marks, struct mark)[i].offset,
                         BUF_ITEMS(&b->marks, struct mark)[i].offset);
    assert_memory_equal(a->equals, b->equals, (length / 64 + 1) * sizeof *a->equals);
    assert_int_equal(a->code_size, b->code_size);
    assert_int_equal(a->symbols, b->symbols);
}

static bool has_mark(const struct skim *skim, size_t offset) {
    FOR_EACH(struct mark, mark, &skim->marks) {
        if (mark->offset == offset)
            return true;
    }
    return false;
}

/* The "=" signs that the skim takes for code show where it thinks that literals and comments are.
 */
static void expect_agreement_with_lexer(const struct skim *skim, span text) {
    struct script_lexer lexer = script_lexer_at(text, SCRIPT_JAVASCRIPT, 0);
    for (struct lexeme lexeme; (lexeme = script_lex_any(&lexer)).kind != LEXEME_END;) {
        for (size_t at = lexeme.start; at < lexeme.end; at++)
            if ((skim->equals[at / 64] >> at % 64 & 1) != (lexeme.symbol == '='))
                fail_msg("the skim differs at %zu of %.*s", at, (int)text.len, text.ptr);
        if (lexeme.kind == LEXEME_NAME && span_starts(span_from(text, lexeme.start), SPAN("eval(")))
            assert_true(has_mark(skim, lexeme.start));
    }
}

static void the_skim_agrees_with_the_lexer(void **) {
    struct budget budget;
    budget_start_unlimited(&budget);
    struct arena lasting = arena_on(&budget), arena = arena_on(&budget);
    struct report report = {.arena = &lasting};
    struct analysis_memo memo = {0};
    struct analysis_host host = {.memo = &memo, .list = find_list};
    const struct vocabulary *vocabulary =
        vocabulary_of(&(struct analysis){.report = &report, .host = &host});
    uint64_t seed = 1;
    for (size_t round = 0; round < 5000; round++) {
        span text = random_script(&seed, &arena, "");
        struct skim fast, portable;
        assert_true(script_skim(&fast, &arena, text, SCRIPT_JAVASCRIPT, vocabulary,
                                (enum vectors)(text.len % 2)));
        assert_true(
            script_skim(&portable, &arena, text, SCRIPT_JAVASCRIPT, vocabulary, VECTORS_NONE));
        expect_same_skims(&fast, &portable, text.len);
        expect_agreement_with_lexer(&fast, text);
        release(text);
        arena_free(&arena);
    }
    arena_free(&lasting);
}

static void short_tokens_cost_more_fuel_than_their_bytes(void **) {
    struct budget budget;
    budget_start_unlimited(&budget);
    struct arena arena = arena_on(&budget);
    span text = SPAN("a;b;c;d;e;f;g;h;i;j;k;l;m;n;o;p;");
    size_t fuel = text.len * 2, tokens = 0;
    struct inspection inspection = {.arena = &arena, .fuel = &fuel};
    struct script_lexer lexer = script_lexer_at(text, SCRIPT_JAVASCRIPT, 0);
    while (inspection_lex(&inspection, &lexer).kind != LEXEME_END)
        tokens++;
    assert_in_range(tokens, 1, text.len / 4);
}

static void any_text_is_read_to_its_end(void **) {
    static const char *const forms[][2] = {{"a.js", "a="},
                                           {"a.js", "eval("},
                                           {"a.vbs", "Execute "},
                                           {"a.url", "a"},
                                           {"a.htm", "<a href="}};
    struct budget budget;
    budget_start_unlimited(&budget);
    struct arena arena = arena_on(&budget);
    struct mhtscan *scanner = mhtscan_new();
    uint64_t seed = 2;
    for (size_t round = 0; round < 5000; round++) {
        const char *const *form = forms[round % COUNT_OF(forms)];
        span text = random_script(&seed, &arena, form[1]);
        const struct mhtscan_result *result = mhtscan_scan(scanner, text.ptr, text.len, form[0]);
        if (!result || !result->complete)
            fail_msg("not read to its end: %.*s", (int)text.len, text.ptr);
        release(text);
        arena_free(&arena);
    }
    mhtscan_free(scanner);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(javascript_is_told_from_its_text),
        cmocka_unit_test(vbscript_is_told_from_its_text),
        cmocka_unit_test(the_skim_agrees_with_the_lexer),
        cmocka_unit_test(short_tokens_cost_more_fuel_than_their_bytes),
        cmocka_unit_test(any_text_is_read_to_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
