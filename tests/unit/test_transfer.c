/* The transfer decoders and the line scanner: known answers, and agreement of the vector and
 * portable forms with each other and with naive counts on random text. */
#include "scanner/base/lines.h"
#include "scanner/base/transfer.h"
#include "scanner/base/utf8.h"
#include "scanner/base/uuencode.h"
#include "tests/unit/fixture.h"

#include <openssl/evp.h>
#include <setjmp.h>

#include <cmocka.h>

enum { ROUNDS = 3000 };

/* Pieces from `usual`, and in some texts a few from `odd`. Both are separated by "|". */
static span random_text(span usual, span odd) {
    struct buf text = buf_on(&arena);
    size_t rarity = (size_t)1 << below(10);
    for (size_t count = below(400); count; count--) {
        span list = below(rarity) ? usual : odd;
        size_t start = span_rfind_byte(span_sub(list, 0, below(list.len)), '|') + 1;
        span piece = span_between(list, start, span_find_byte(list, start, '|'));
        for (size_t copies = below(60) ? 1 : below(120); copies; copies--)
            buf_add(&text, piece);
    }
    return exact_copy(buf_span(&text));
}

static void assert_span(span actual, span expected) {
    if (!span_eq(actual, expected))
        fail_msg("%s is not %s", QUOTE(actual), QUOTE(expected));
}

static void assert_tally(const struct tally *a, const struct tally *b) {
    assert_int_equal(a->count, b->count);
    assert_memory_equal(a->at, b->at, sizeof a->at);
}

struct result {
    struct buf out;
    struct offset_map map;
};

static const struct transfer *transfer_to(struct result *result, span text, enum vectors vectors) {
    struct transfer *transfer = ARENA_NEW(&arena, struct transfer);
    *result = (struct result){.out = buf_on(&arena)};
    *transfer = (struct transfer){text, &result->out, &result->map, &arena, vectors};
    return transfer;
}

static void assert_same_result(const struct result *a, const struct result *b) {
    assert_span(buf_span(&a->out), buf_span(&b->out));
    for (size_t at = below(7); at <= a->out.len; at += 7)
        assert_int_equal(offset_map_find(&a->map, at), offset_map_find(&b->map, at));
}

static void qp_styles_give_known_bytes(void **) {
    static const struct {
        const char *text, *by_style[QP_PYTHON + 1];
    } cases[] = {
        {"a=3Db=\r\nc=3d\r\n", {"a=bc=\r\n", "a=bc=\r\n", "a=bc=\r\n", "a=bc=\r\n"}},
        {"a \t\r\nb ", {"a\r\nb", "a \t\r\nb ", "a \t\r\nb ", "a \t\r\nb "}},
        {"a =\nb", {"a b", "a =\nb", "a b", "a b"}},
        {"a= \r\nb", {"ab", "a= \r\nb", "ab", "a= \r\nb"}},
        {"a=\rb\nc", {"a=\rb\nc", "a=\rb\nc", "ab\nc", "ac"}},
        {"==4Dx", {"=Mx", "==4Dx", "=Mx", "=4Dx"}},
        {"a=", {"a", "a=", "a", "a"}},
        {"a=4", {"a=4", "a=4", "a=4", "a=4"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (enum qp_style style = QP_RFC; style <= QP_PYTHON; style++) {
            struct buf out = buf_on(&arena);
            qp_decode(&out, span_cstr(cases[i].text), style);
            assert_span(buf_span(&out), span_cstr(cases[i].by_style[style]));
        }
    }
}

static void assert_qp_map_leads_back(const struct result *result, span text) {
    for (size_t at = below(5); at < result->out.len; at += 5) {
        size_t raw = offset_map_find(&result->map, at);
        unsigned char octet = result->out.ptr[at];
        assert_true(raw < text.len);
        assert_true(text.ptr[raw] == octet ||
                    (text.ptr[raw] == '=' && hex_pair_value(text, raw + 1) == octet));
    }
}

static void qp_forms_agree(void **state) {
    const span mixed = SPAN_INIT("word|=3D|=\r\n|x\r\n| x|=E9|<p>|=\n|=c3|\xe9|  y|"),
               calm = SPAN_INIT("a long stretch of words that has no escapes|x\r\n|x\n|=\r\n|=\n|");
    for (size_t round = 0; round < ROUNDS; round++, tear_down(state)) {
        span text = random_text(round / 8 % 2 ? mixed : calm,
                                SPAN("=| |\t|\r|\n|\r\n|=0D|=0A|=G|=4|=:0|=@A|=`a|=/9|\0|\x7f|"));
        enum qp_style style = (enum qp_style)(round / 2 % (QP_PYTHON + 1));
        struct result fast, plain;
        struct qp_faults a, b;
        assert_true(qp_transfer(transfer_to(&fast, text, (enum vectors)(round % 2)), style, &a));
        assert_true(qp_transfer(transfer_to(&plain, text, VECTORS_NONE), style, &b));
        assert_same_result(&fast, &plain);
        assert_qp_map_leads_back(&fast, text);
        assert_tally(&a.lowercase_hex, &b.lowercase_hex);
        assert_tally(&a.bad_escape, &b.bad_escape);
        assert_tally(&a.illegal_octet, &b.illegal_octet);
        assert_tally(&a.trailing_wsp, &b.trailing_wsp);
        assert_tally(&a.escaped_crlf, &b.escaped_crlf);
        assert_tally(&a.hard_break, &b.hard_break);
        assert_int_equal(a.cut_escape, b.cut_escape);
        assert_int_equal(a.padded_soft_break, b.padded_soft_break);
        assert_tally(&a.escaped_half_break, &b.escaped_half_break);
    }
}

/* Each pair of bytes after "=", in the middle of a vector. */
static void qp_forms_agree_on_every_escape(void **state) {
    unsigned char text[70];
    memset(text, 'x', sizeof text);
    for (unsigned pair = 0; pair < 0x20000; pair++, tear_down(state)) {
        memcpy(text + 9, (unsigned char[]){'=', pair >> 8 & 0xff, pair & 0xff}, 3);
        struct buf fast = buf_on(&arena), plain = buf_on(&arena);
        struct qp_faults a, b;
        qp_transfer(&(struct transfer){.text = {text, sizeof text},
                                       .out = &fast,
                                       .vectors = (enum vectors)(pair >> 16)},
                    QP_RFC, &a);
        qp_transfer(&(struct transfer){{text, sizeof text}, &plain, NULL, NULL, VECTORS_NONE},
                    QP_RFC, &b);
        assert_span(buf_span(&fast), buf_span(&plain));
        assert_tally(&a.lowercase_hex, &b.lowercase_hex);
        assert_tally(&a.illegal_octet, &b.illegal_octet);
    }
}

static span random_octets(void) {
    struct buf octets = buf_on(&arena);
    for (size_t count = below(600); count; count--)
        buf_add_byte(&octets, (unsigned char)below(256));
    return buf_span(&octets);
}

/* OpenSSL's base64, in lines of a random length. */
static span encode_base64(span octets) {
    unsigned char *flat = arena_bytes(&arena, octets.len * 2 + 8);
    span encoded = span_of(flat, (size_t)EVP_EncodeBlock(flat, octets.ptr, (int)octets.len));
    size_t width = below(2) ? 76 : below(2) ? 4 + below(300) * 4 : 1 + below(100);
    span line_break = below(2) ? SPAN("\r\n") : SPAN("\n");
    struct buf text = buf_on(&arena);
    if (!below(4))
        buf_add(&text, line_break);
    for (size_t at = 0; at < encoded.len; at += width) {
        buf_add(&text, span_sub(encoded, at, width));
        if (at + width < encoded.len || below(2))
            buf_add(&text, line_break);
    }
    return exact_copy(buf_span(&text));
}

static void base64_undoes_an_independent_encoder(void **state) {
    for (size_t round = 0; round < ROUNDS; round++, tear_down(state)) {
        span octets = random_octets(), text = encode_base64(octets);
        struct result result;
        struct base64_faults faults;
        base64_transfer(transfer_to(&result, text, round % 2), PADDING_RESTARTS, &faults);
        assert_span(buf_span(&result.out), octets);
        assert_int_equal(faults.bad_char.count + faults.bad_padding.count + faults.pad_bits.count +
                             faults.data_after_padding.count + faults.cut_length +
                             faults.has_blanks,
                         0);
        for (size_t raw = 0, characters = 0; raw < text.len; raw++) {
            if (base64_value(text.ptr[raw]) < 0)
                continue;
            size_t decoded = characters / 4 * 3 + characters % 4;
            if (characters++ % 4 < 3 && decoded < octets.len)
                assert_int_equal(offset_map_find(&result.map, decoded), raw);
        }
    }
}

static void base64_forms_agree_on_damaged_text(void **state) {
    for (size_t round = 0; round < ROUNDS; round++, tear_down(state)) {
        struct buf damaged = buf_on(&arena);
        buf_add(&damaged, encode_base64(random_octets()));
        for (size_t count = below(4); count && damaged.len; count--)
            damaged.ptr[below(damaged.len)] = below(3) ? (unsigned char)below(256) : '=';
        span text = exact_copy(buf_span(&damaged));
        enum base64_padding padding = (enum base64_padding)(round % 2);
        struct result fast, plain;
        struct base64_faults a, b;
        assert_true(base64_transfer(transfer_to(&fast, text, VECTORS_BEST), padding, &a));
        assert_true(base64_transfer(transfer_to(&plain, text, VECTORS_NONE), padding, &b));
        assert_same_result(&fast, &plain);
        assert_tally(&a.bad_char, &b.bad_char);
        assert_tally(&a.bad_padding, &b.bad_padding);
        assert_tally(&a.data_after_padding, &b.data_after_padding);
        assert_tally(&a.pad_bits, &b.pad_bits);
        assert_int_equal(a.cut_length, b.cut_length);
        assert_int_equal(a.has_blanks, b.has_blanks);
    }
}

static void base64_padding_restarts_or_is_skipped(void **) {
    struct buf restarted = buf_on(&arena), skipped = buf_on(&arena);
    base64_decode(&restarted, SPAN("VGU=eHQ="), PADDING_RESTARTS);
    base64_decode(&skipped, SPAN("VG=V4!dA"), PADDING_SKIPPED);
    assert_span(buf_span(&restarted), SPAN("Text"));
    assert_span(buf_span(&skipped), SPAN("Text"));
}

static void percent_escapes_are_undone_once(void **) {
    struct buf out = buf_on(&arena);
    percent_decode(&out, SPAN("%41%2541%c3%G1%4"));
    assert_span(buf_span(&out), SPAN("A%41\xc3%G1%4"));
}

static void uuencoded_lines_stop_at_the_end_line(void **) {
    struct buf out = buf_on(&arena);
    span text = SPAN("#0V%T\r\n\"80\n`\r\nend\r\nMore");
    assert_span(span_from(text, uu_decode(&out, text).length), SPAN("More"));
    assert_span(buf_span(&out), SPAN("Cata\0"));
}

static void count_line_naively(struct line_counts *counts, span text, size_t start, size_t end) {
    span line = span_between(text, start, end);
    size_t len = line.len, at = 0;
    while (len && ascii_is_wsp(line.ptr[len - 1]))
        len--;
    if (len > 76)
        tally_add(&counts->over_76, start + 76);
    bool utf8 = utf8_find_invalid(line) == NO_OFFSET;
    for (size_t characters = 0; characters < 78 && at < line.len; characters++)
        (void)(utf8 ? utf8_next(line, &at) : (int32_t)at++);
    if (line.len > 998)
        tally_add(&counts->over_998, start + 998);
    else if (at < line.len)
        tally_add(&counts->over_78, start + at);
}

/* Also runs `scan` along, which must stop at the same places with the same counts. */
static void compare_with_naive_scan(struct line_scan *scan) {
    span text = scan->text;
    struct line_counts counts = {0};
    size_t start = 0;
    bool blank = true;
    for (size_t at = 0; at < text.len; at++) {
        unsigned char c = text.ptr[at];
        if (blank && c == '-' && span_at(text, at + 1) == '-') {
            assert_true(lines_next_dashes(scan));
            assert_int_equal(scan->at, at);
            assert_int_equal(scan->line_start, start);
            assert_memory_equal(scan->counts, &counts, sizeof counts);
            lines_pass(scan);
        }
        blank = c == '\r' || c == '\n' || (blank && ascii_is_wsp(c));
        bool crlf = c == '\n' && span_at(text, at - 1) == '\r';
        counts.crlf += crlf;
        if (c == '\n') {
            count_line_naively(&counts, text, start, at - crlf);
            start = at + 1;
        }
        if (c == '\n' ? !crlf : c == '\r' && span_at(text, at + 1) != '\n')
            tally_add(c == '\n' ? &counts.bare_lf : &counts.bare_cr, at);
        if (c == 0 || c > 127)
            tally_add(c ? &counts.high : &counts.nul, at);
    }
    count_line_naively(&counts, text, start, text.len);
    assert_false(lines_next_dashes(scan));
    assert_memory_equal(scan->counts, &counts, sizeof counts);
}

static void line_scans_agree_with_a_naive_one(void **state) {
    for (size_t round = 0; round < ROUNDS; round++, tear_down(state)) {
        span text = random_text(SPAN("a few more words |x|\r\n|\xc3\xa9|0123456789|"),
                                SPAN("\n|\r|\r\n|-|--| |\t|\0|\xe9|\n--|"));
        struct line_counts counts = {0};
        size_t limit = text.len - size_min(text.len, round % 2 * (round % 97));
        struct line_scan scan = lines_between(text, 0, limit, &counts);
        scan.vectors = (enum vectors)(round % VECTOR_CHOICES);
        compare_with_naive_scan(&scan);
    }
}

static void even_lines_are_counted_like_others(void **) {
    static const span flaws = SPAN_INIT("\0\t\n\r -A\x7f\x80");
    enum { LINES = 4 };
    unsigned char text[LINES * 80];
    for (size_t stride = 64; stride <= 80; stride++) {
        for (size_t round = 0; round < 2 * flaws.len * 2 * stride; round++) {
            size_t crlf = round % 2, flaw = round / 2 % flaws.len, at = round / 2 / flaws.len;
            memset(text, '-', sizeof text);
            for (size_t start = 0; start < LINES * stride; start += stride) {
                text[start] = 'A';
                text[start + stride - 1 - crlf] = '\r';
                text[start + stride - 1] = '\n';
            }
            text[at] = flaws.ptr[flaw];
            struct line_counts counts = {0};
            struct line_scan scan =
                lines_between(span_of(text, LINES * stride), 0, LINES * stride - at % 3, &counts);
            scan.vectors = (enum vectors)(at / 3 % VECTOR_CHOICES);
            compare_with_naive_scan(&scan);
        }
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(qp_styles_give_known_bytes),         TEST(qp_forms_agree),
        TEST(qp_forms_agree_on_every_escape),     TEST(base64_undoes_an_independent_encoder),
        TEST(base64_forms_agree_on_damaged_text), TEST(base64_padding_restarts_or_is_skipped),
        TEST(percent_escapes_are_undone_once),    TEST(uuencoded_lines_stop_at_the_end_line),
        TEST(line_scans_agree_with_a_naive_one),  TEST(even_lines_are_counted_like_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
