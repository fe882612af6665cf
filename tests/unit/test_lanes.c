/* What works on sixteen bytes at a time, at every length and place, against plain loops. */
#include "reports/writers/json_stream.h"
#include "scanner/base/lanes.h"
#include "scanner/base/utf8.h"
#include "tests/unit/fixture.h"

#include <json-c/json.h>
#include <setjmp.h>

#include <cmocka.h>

enum { LONGEST = 140, ROUNDS = 20 };

/* Mostly the first piece, so that the others also come alone in a block. */
static span random_text(size_t length, const span *pieces, size_t count) {
    struct buf text = buf_on(&arena);
    for (size_t rarity = (size_t)1 << below(7); text.len < length;)
        buf_add(&text, pieces[below(rarity) ? 0 : below(count)]);
    return exact_copy(span_sub(buf_span(&text), 0, length));
}

LANES_INLINE lane_mask is_last_a(lanes bytes, lanes next) {
    return (bytes == 'a') & (next != 'a');
}

static void lanes_see_each_byte_and_the_next(void **state) {
    static const span pieces[] = {SPAN_INIT("\xe1"), SPAN_INIT("a"), SPAN_INIT("aa")};
    for (size_t round = 0; round < (size_t)LONGEST * ROUNDS; round++, tear_down(state)) {
        span text = random_text(round / ROUNDS, pieces, COUNT_OF(pieces));
        size_t first = text.len, count = 0;
        for (size_t from = text.len + 2; from--;) {
            if (span_at(text, from) == 'a' && span_at(text, from + 1) != 'a') {
                first = from;
                count++;
            }
            assert_int_equal(lanes_find(text, from, is_last_a), first);
            struct tally tally = lanes_tally(text, from, is_last_a);
            assert_int_equal(tally.count, count);
            assert_int_equal(count ? tally.at[0] : text.len, first);
        }
        assert_int_equal(lanes_count(text, is_last_a), count);
    }
}

/* The ends of a needle are sought without regard to bit 5, which also takes CR for a dash. */
static void needles_are_found_from_any_offset(void **state) {
    static const span pieces[] = {SPAN_INIT("x"),   SPAN_INIT("-"),
                                  SPAN_INIT("\r"),  SPAN_INIT("-a"),
                                  SPAN_INIT("-A-"), SPAN_INIT("xxxxxxxxxxxxxxxx-")};
    for (size_t round = 0; round < (size_t)LONGEST * ROUNDS; round++, tear_down(state)) {
        span text = random_text(round / ROUNDS, pieces, COUNT_OF(pieces));
        span needle = pieces[below(COUNT_OF(pieces))];
        size_t exact = NO_OFFSET, folded = NO_OFFSET, dash = text.len;
        for (size_t from = text.len + 2; from--;) {
            exact = span_starts(span_from(text, from), needle) ? from : exact;
            folded = span_istarts(span_from(text, from), needle) ? from : folded;
            dash = span_at(text, from) == '-' ? from : dash;
            assert_int_equal(span_find(text, from, needle), exact);
            assert_int_equal(span_ifind(text, from, needle), folded);
            for (enum vectors vectors = 0; vectors != VECTOR_CHOICES; vectors++) {
                size_t like = span_skip_to_likeness_with(text, from, needle, vectors);
                assert_true(like <= folded);
                assert_true(like == text.len ||
                            (like >= from && like + needle.len <= text.len &&
                             (text.ptr[like] | 0x20) == (needle.ptr[0] | 0x20)));
            }
            assert_int_equal(span_skip_to(text, from, 0, 0, 0, '-'), dash);
        }
    }
}

static void long_passes_see_every_byte_at_every_place(void **state) {
    for (size_t round = 0; round < (size_t)LONGEST * 256; round++, tear_down(state)) {
        unsigned char byte = (unsigned char)round;
        const span pieces[] = {SPAN_INIT("~"), SPAN_INIT(" \t\r\n"), {&byte, 1}};
        span text = random_text(round / 256, pieces, COUNT_OF(pieces));
        size_t high = text.len, unusual = text.len, count = 0;
        for (size_t from = text.len + 2; from--;) {
            unsigned char c = from < text.len ? text.ptr[from] : 'x';
            high = c > 127 ? from : high;
            unusual = c > '~' || (c < ' ' && c != '\t' && !ascii_is_break(c)) ? from : unusual;
            count += from < text.len && c == byte;
            assert_int_equal(span_skip_ascii(text, from), high);
            assert_int_equal(span_skip_plain_with(text, from, (enum vectors)below(VECTOR_CHOICES)),
                             unusual);
        }
        assert_int_equal(span_count_byte(text, byte), count);
    }
}

static void ranges_of_lanes_have_both_their_ends(void **) {
    for (size_t round = 0; round < 100000; round++) {
        size_t low = below(256), high = low + below(256 - low),
               byte = below(2) ? below(256) : (below(2) ? low - below(2) : high + below(2)) % 256;
        lanes bytes = {(unsigned char)byte};
        assert_int_equal(lanes_bits(lanes_between(bytes, (unsigned char)low, (unsigned char)high)) &
                             1,
                         byte >= low && byte <= high);
        assert_int_equal(lanes_bits(lanes_base64(bytes, bytes)) & 1, ascii_is_base64(bytes[0]));
    }
}

static void hex_is_spelt_as_printf_does(void **state) {
    for (size_t length = 0; length < LONGEST; length++, tear_down(state)) {
        struct buf bytes = buf_on(&arena), expected = buf_on(&arena), hex = buf_on(&arena);
        while (bytes.len < length) {
            buf_add_byte(&bytes, (unsigned char)below(256));
            buf_printf(&expected, "%02x", bytes.ptr[bytes.len - 1]);
        }
        buf_add_hex(&hex, exact_copy(buf_span(&bytes)));
        assert_true(span_eq(buf_span(&hex), buf_span(&expected)));
    }
}

static void json_text_reads_back_and_shows_no_control(void **state) {
    static const span pieces[] = {SPAN_INIT("x"),    SPAN_INIT("\""),       SPAN_INIT("\\"),
                                  SPAN_INIT("\0"),   SPAN_INIT("\x1f"),     SPAN_INIT("\x7f"),
                                  SPAN_INIT("\xff"), SPAN_INIT("\xc3\xa9"), SPAN_INIT("\xc2\x9b")};
    for (size_t round = 0; round < (size_t)LONGEST * ROUNDS * 4; round++, tear_down(state)) {
        span text = random_text(round % LONGEST, pieces, COUNT_OF(pieces));
        struct buf out = buf_on(&arena), valid = buf_on(&arena), visible = buf_on(&arena);
        struct json_stream json = json_open_document(&out);
        json_text(&json, KEY("text"), text);
        json_close_document(&json);
        utf8_add_visible(&visible, buf_span(&out));
        assert_true(span_eq(buf_span(&visible), buf_span(&out)));
        buf_add_byte(&out, '\0');
        struct json_object *document = json_tokener_parse((const char *)out.ptr);
        struct json_object *value = json_object_object_get(document, "text");
        assert_non_null(value);
        utf8_add_valid(&valid, text);
        assert_int_equal(json_object_get_string_len(value), valid.len);
        assert_memory_equal(json_object_get_string(value), buf_span(&valid).ptr, valid.len);
        json_object_put(document);
    }
}

static void json_numbers_are_spelt_as_printf_does(void **state) {
    for (size_t round = 0; round < 100000; round++, tear_down(state)) {
        uint64_t power = 1;
        for (size_t i = 0; i < round % 20; i++)
            power *= 10;
        uint64_t number = round < 40 ? power - round / 20 : power + below(SIZE_MAX) % power * 8;
        struct buf out = buf_on(&arena);
        struct json_stream json = json_open_document(&out);
        json_number(&json, KEY("n"), number);
        json_close_document(&json);
        span expected = arena_printf(&arena, "{\"n\":%llu}", (unsigned long long)number);
        assert_true(span_eq(buf_span(&out), expected));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_see_each_byte_and_the_next),
        cmocka_unit_test(needles_are_found_from_any_offset),
        cmocka_unit_test(long_passes_see_every_byte_at_every_place),
        cmocka_unit_test(ranges_of_lanes_have_both_their_ends),
        cmocka_unit_test(hex_is_spelt_as_printf_does),
        cmocka_unit_test(json_text_reads_back_and_shows_no_control),
        cmocka_unit_test(json_numbers_are_spelt_as_printf_does),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
