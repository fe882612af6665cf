/* The RFC reading through its own interface: the shape of the tree, values, traits, limits, and
 * what holds for any input. The deviations themselves have their cases in corpus/checks. */
#include "scanner/mime/date.h"
#include "scanner/mime/mime.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#define MIXED "MIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n"
#define BASE64 "Content-Transfer-Encoding: base64\r\n"
#define QP "Content-Transfer-Encoding: quoted-printable\r\n"

static const char NESTED[] =
    MIXED "Preamble\r\n--b\r\n"
          "Content-Type: multipart/alternative;\r\n boundary*0=c; boundary*1*=%64\r\n\r\n"
          "--cd\r\n" QP "\r\nA=3D=\r\nB\r\n--cd \r\nContent-Type: TEXT/html; charset=\"utf-8\"\r\n"
          "Content-MD5: 1B2M2Y8AsgTpgAmY7PhCfg==\r\n\r\n\r\n--cd--\r\n--b\r\n"
          "Content-Type: message/rfc822\r\n\r\nFrom: =?utf-8?Q?=C3?= =?utf-8?B?qQ==?= (c) <a@b>\r\n"
          "Content-Location: =?us-ascii?Q?a\r\n b?=\r\n" BASE64 "\r\nVGV4dA==\r\n--b\r\n"
          "Content-Type: message/global\r\n" BASE64 "\r\nU3ViamVjdDogYQ0KDQpJbm5lcg==\r\n"
          "--b--\r\nEpilogue";

static struct budget budget;
static struct arena arena;
static struct report report;
static struct region input;
static struct mime_tree tree;

static int clean_up(void **) {
    arena_free(&arena);
    return 0;
}

static void start(span text, struct limits limits) {
    arena_free(&arena);
    budget_start(&budget, limits, text.len);
    arena = arena_on(&budget);
    /* In a block of exactly its size, so that a read past the end shows. */
    input = (struct region){
        .bytes = {memcpy(arena_resize(&arena, NULL, text.len), text.ptr, text.len), text.len}};
    report_start(&report, &arena, MODE_VALIDATE, SPAN("-"));
    report_add_part(&report, NULL, "input");
}

static bool run(bool rebuilt) {
    return mime_parse(&report, *BUF_ITEMS(&report.parts, struct part *), &input, rebuilt, &tree);
}

static struct mime_entity *parse(span text) {
    start(text, DEFAULT_LIMITS);
    assert_true(run(false));
    return tree.top;
}

static struct mime_entity *entity_at(const char *path) {
    for (struct mime_entity *entity = tree.top; entity; entity = entity->next)
        if (span_eq(entity->part->path, span_cstr(path)))
            return entity;
    fail_msg("no entity %s", path);
    return tree.top;
}

static const struct region *decoded(const char *path) {
    return mime_decode(&report, &tree, entity_at(path), &arena);
}

static void assert_text(span actual, const char *expected) {
    if (!span_eq(actual, span_cstr(expected)))
        fail_msg("%s is not \"%s\"", QUOTE(actual), expected);
}

static size_t position(const char *needle) {
    return span_find(input.bytes, 0, span_cstr(needle));
}

static void the_tree_follows_the_nesting(void **) {
    const struct mime_entity *top = parse(span_cstr(NESTED));
    assert_text(top->preamble, "Preamble");
    assert_text(top->epilogue, "Epilogue");
    assert_true(top->closed);
    struct buf outline = buf_on(&arena);
    for (const struct mime_entity *entity = top; entity; entity = entity->next)
        buf_printf(&outline, "%s %.*s%s, ", (const char *)entity->part->path.ptr,
                   (int)entity->type.len, (const char *)entity->type.ptr,
                   entity->part->profile == PROFILE_MAIL ? " mail" : "");
    assert_text(buf_span(&outline),
                "1 multipart/mixed, 1.1 multipart/alternative, 1.1.1 text/plain, 1.1.2 text/html, "
                "1.2 message/rfc822, 1.2.1 text/plain mail, 1.3 message/global, "
                "1.3.1 text/plain mail, ");
    assert_null(entity_at("1.1.1")->part->declared_type.ptr);
    assert_text(entity_at("1.1.2")->part->charset, "utf-8");
    assert_text(decoded("1.1.1")->bytes, "A=B");
    assert_text(decoded("1.1.2")->bytes, "");
    assert_text(decoded("1.2.1")->bytes, "Text");
    assert_text(decoded("1.3.1")->bytes, "Inner");
}

static void decoded_offsets_lead_back_to_the_input(void **) {
    parse(span_cstr(NESTED));
    assert_int_equal(entity_at("1.2.1")->part->offset, position("VGV4"));
    assert_int_equal(region_place(decoded("1.1.1"), 1).offset, position("=3D"));
    assert_int_equal(region_place(decoded("1.1.1"), 2).offset, position("B\r\n--cd "));
    assert_int_equal(region_place(decoded("1.2.1"), 3).offset, position("dA=="));
    assert_int_equal(region_place(decoded("1.3.1"), 1).offset, position("bm5l"));
}

static void file_names_are_utf8(void **) {
    static const char *const cases[][2] = {
        {"filename=\"a\\\"\r\n b\"", "a\" b"},
        {"filename=a b (c)", "a b"},
        {"filename=a(1).txt", "a(1).txt"},
        {"filename=plain; filename*=iso-8859-1'fr'%E9", "é"},
        {"filename*1*=%A9; FILENAME*2=\"%41\"; filename*0*=utf-8''%C3", "é%41"},
        {"filename=\"=?utf-8?Q?=C3?=\r\n =?UTF-8?B?qQ==?=.txt\"", "é.txt"},
        {"filename*0=\"=?utf-8?Q?=C3\"; filename*1=\"=A9?=\"", "é"},
        {"filename=\"\xe9\"", "\xef\xbf\xbd"},
        {"filename=first; filename=second", "first"},
        {"filename=\"\"\r\nContent-Type: image/gif; name=other", "other"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "Content-Disposition: inline; %s\r\n\r\n", cases[i][0]);
        assert_text(parse(span_cstr(text))->part->filename, cases[i][1]);
    }
}

static void fields_read_as_a_mail_program_shows_them(void **) {
    static const char *const cases[][2] = {
        {" a\r\n\tb ", "a\tb"},
        {"a =?iso-8859-1?Q?=E9_?=\r\n =?utf-8?B?w6k=?= b", "a é é b"},
        {"=?utf-8?Q?Ready?_Go=21?=", "Ready? Go!"},
        {"=?iso-2022-jp?B?GyRCJCIbKEI=?= =?iso-2022-jp?B?GyRCJCQbKEI=?=", "あい"},
        {"=?utf-8?Q?open =?x", "=?utf-8?Q?open =?x"},
    };
    start(SPAN(""), DEFAULT_LIMITS);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(mime_field_text(&arena, span_cstr(cases[i][0])), cases[i][1]);
}

static void traits_are_exact(void **) {
    static const struct {
        span part;
        unsigned traits;
    } cases[] = {
        {SPAN_INIT("\r\nText\r\n--b--"), 0},
        {SPAN_INIT("\r\nText\n--b--"), 0},
        {SPAN_INIT("\r\n--b--"), 0},
        {SPAN_INIT("X: \xe9\n\r\nText\r\n\r\n--b--"), TRAIT_CRLF},
        {SPAN_INIT("\r\nA\nB\r\r\n--b--"), TRAIT_BARE_LF | TRAIT_BARE_CR},
        {SPAN_INIT("\r\n\0\xe9\r\n--b-- "), TRAIT_NUL | TRAIT_8BIT | TRAIT_PADDED_DELIMITER},
        {SPAN_INIT("\r\n--bx\r\n--b--"), TRAIT_CANDIDATE},
        {SPAN_INIT(BASE64 "\r\nVGV4\r\ndA==\r\n--b--"), TRAIT_CRLF},
        {SPAN_INIT(BASE64 "\r\nVGV4 dA==\r\n--b--"), TRAIT_LOOSE_ENCODING},
        {SPAN_INIT(BASE64 "\r\nVGV4dA\r\n--b--"), TRAIT_LOOSE_ENCODING},
        {SPAN_INIT(QP "\r\na=3d=0A\r\n--b--"), 0},
        {SPAN_INIT(QP "\r\na=b \r\n--b--"), TRAIT_LOOSE_ENCODING | TRAIT_TRAILING_WSP},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        unsigned char text[256] = MIXED "--b\r\n";
        size_t len = strlen((const char *)text);
        memcpy(text + len, cases[i].part.ptr, cases[i].part.len);
        parse(span_of(text, len + cases[i].part.len));
        decoded("1.1");
        assert_int_equal(entity_at("1.1")->traits, cases[i].traits);
    }
}

static void a_rebuilt_header_has_no_line_end_faults(void **) {
    start(SPAN("Subject: a\n b\r\n\r\nText\r\n"), DEFAULT_LIMITS);
    assert_true(run(true));
    assert_int_equal(report.deviations.len, 0);
}

static void assert_only_gap(const char *kind) {
    assert_int_equal(report.gap_reasons, 1U << GAP_LIMIT);
    assert_string_equal(BUF_ITEMS(&report.gaps, struct gap)->kind, kind);
}

/* A first part whose header has `count` copies of `flood` between `before` and `after`. */
static void parse_flood(const char *before, const char *flood, size_t count, const char *after) {
    struct budget unlimited;
    budget_start_unlimited(&unlimited);
    struct arena own = arena_on(&unlimited);
    struct buf text = buf_on(&own);
    buf_printf(&text, MIXED "--b\r\n%s", before);
    while (count--)
        buf_add(&text, span_cstr(flood));
    buf_printf(&text, "%s" BASE64 "\r\nVGV4dA==\r\n--b\r\n\r\nLater\r\n--b--\r\n", after);
    parse(buf_span(&text));
    arena_free(&own);
    assert_text(decoded("1.2")->bytes, "Later");
}

static void floods_hide_no_field_parameter_or_sibling(void **) {
    static const char *const floods[][3] = {
        {"", "Content-Junk: a\r\n", "Content-Type: image/gif; name=a.gif\r\n"},
        {"", "Content-ID: <a@b>\r\n", "Content-Type: image/gif; name=a.gif\r\n"},
        {"Content-Type: image/gif", "; a=b", "; name=a.gif\r\n"},
        {"X: a\r\n", " an endless fold\r\n", "Content-Type: image/gif; name=a.gif\r\n"},
    };
    for (size_t i = 0; i < COUNT_OF(floods); i++) {
        parse_flood(floods[i][0], floods[i][1], 20000, floods[i][2]);
        assert_only_gap("header-size");
        assert_text(entity_at("1.1")->part->filename, "a.gif");
        assert_text(decoded("1.1")->bytes, "Text");
    }
    parse_flood("", "X: a\r\n", 1023, "");
    assert_int_equal(report.gap_reasons, 0);
}

static void deep_nesting_hides_no_sibling(void **) {
    parse_flood("", "Content-Type: message/rfc822\r\n\r\n", 5000, "");
    assert_only_gap("depth");
}

static const struct deviation *entry_of(enum check check) {
    FOR_EACH(struct deviation *, entry, &report.deviations)
        if ((*entry)->check == check)
            return *entry;
    fail_msg("no %s", check_info(check)->id);
    return NULL;
}

static void many_bad_lines_give_one_entry_with_a_true_count(void **) {
    enum { LINES = 100000 };
    parse_flood(QP "\r\n", "a=3d\n", LINES, "");
    decoded("1.1");
    assert_int_equal(BUF_COUNT(&report.deviations, struct deviation *), 3);
    const struct deviation *hex = entry_of(CHECK_QP_LOWERCASE_HEX);
    assert_int_equal(hex->count, LINES);
    assert_int_equal(hex->more_offset_count, DEVIATION_MORE_OFFSETS);
    assert_int_equal(hex->more_offsets[3], position("=3d") + 4 * 5);
    assert_int_equal(entry_of(CHECK_LINE_BARE_LF)->count, LINES);
    assert_int_equal(entry_of(CHECK_QP_TRUNCATED_ESCAPE)->count, 1);
}

static void assert_sound_tree(void) {
    size_t index = 0;
    for (struct mime_entity *entity = tree.top; entity; entity = entity->next) {
        span bytes = entity->region->bytes;
        assert_int_equal(entity->index, index++);
        assert_true(entity->header_offset <= entity->body_offset);
        assert_int_equal(span_offset(bytes, entity->body), entity->body_offset);
        assert_true(!entity->is_leaf || !entity->first_child);
        if (entity->next_sibling)
            assert_true(entity->body_offset + entity->body.len <
                        entity->next_sibling->header_offset);
        const struct region *region =
            entity->is_leaf ? mime_decode(&report, &tree, entity, &arena) : NULL;
        if (region)
            assert_true(region_place(region, region->bytes.len / 2).offset <= input.bytes.len);
    }
    assert_int_equal(index, tree.entity_count);
}

static void any_cut_or_edit_gives_a_sound_tree(void **) {
    static const char marks[] = "\r\n\t -=?*'%\"\\();:/<>@\xe9";
    unsigned seed = 2046;
    for (size_t len = 0; len < sizeof NESTED; len++) {
        parse(span_of(NESTED, len));
        assert_sound_tree();
    }
    for (size_t round = 0; round < 3000; round++) {
        char text[sizeof NESTED];
        memcpy(text, NESTED, sizeof text);
        for (size_t edits = 1 + round % 12; edits; edits--)
            text[(size_t)rand_r(&seed) % sizeof text] = marks[(size_t)rand_r(&seed) % sizeof marks];
        parse(span_of(text, sizeof text));
        assert_sound_tree();
    }
}

static void running_out_of_memory_is_survived(void **) {
    bool enough = false;
    for (size_t memory = 0; !enough; memory += 24) {
        start(span_cstr(NESTED), DEFAULT_LIMITS);
        budget.memory_left = memory;
        if (run(false))
            assert_sound_tree();
        enough = !budget.out_of_memory;
    }
    assert_int_equal(tree.entity_count, 8);
}

static void dates_are_current_obsolete_invalid_or_none(void **) {
    static const char *const cases[][2] = {
        {" Mon, 4 Jan 2021 10:00:60 -0530 (a (b))", ""},
        {"Tue,29 feb 2000\r\n 00:00 +0000", ""},
        {"4 Jan 21 10:00 +0000", "obsolete"},
        {"4 Jan 2021 10:00 EST", "obsolete"},
        {"Mon , 4 Jan 2021 10:00 +0000", "obsolete"},
        {"4 Jan 2021 10 : 00 +0000", "obsolete"},
        {"4(a)Jan2021 10:00 +0000", "obsolete"},
        {"Tue, 4 Jan 2021 10:00 +0000", "invalid"},
        {"29 Feb 1900 10:00 +0000", "invalid"},
        {"4 Jan 1899 10:00 +0000", "invalid"},
        {"4 Jan 2021 24:00 +0000", "invalid"},
        {"4 Jan 2021 10:00 +0060", "invalid"},
        {"4 Jan 2021 10:00", "syntax"},
        {"4 Jan 2021 10:00 UTC", "syntax"},
        {"4 Jan 2021 9:00 +0000", "syntax"},
        {"4 Jan 2021 10:00+0000", "syntax"},
        {"Mon Jan 4 10:00:00 2021", "syntax"},
        {"", "syntax"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct date_time date;
        const char *result = !date_parse(span_cstr(cases[i][0]), &date) ? "syntax"
                             : date.invalid.cause                       ? "invalid"
                             : date.obsolete.cause                      ? "obsolete"
                                                                        : "";
        if (strcmp(result, cases[i][1]) != 0)
            fail_msg("\"%s\" is \"%s\"", cases[i][0], result);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tree_follows_the_nesting),
        cmocka_unit_test(decoded_offsets_lead_back_to_the_input),
        cmocka_unit_test(file_names_are_utf8),
        cmocka_unit_test(fields_read_as_a_mail_program_shows_them),
        cmocka_unit_test(traits_are_exact),
        cmocka_unit_test(a_rebuilt_header_has_no_line_end_faults),
        cmocka_unit_test(floods_hide_no_field_parameter_or_sibling),
        cmocka_unit_test(deep_nesting_hides_no_sibling),
        cmocka_unit_test(many_bad_lines_give_one_entry_with_a_true_count),
        cmocka_unit_test(any_cut_or_edit_gives_a_sound_tree),
        cmocka_unit_test(running_out_of_memory_is_survived),
        cmocka_unit_test(dates_are_current_obsolete_invalid_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, clean_up);
}
