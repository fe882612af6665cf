/* The quick ways of the base layer against the plain ones. It also runs without sanitizers, under
 * which every allocation is a block of its own. */
#include "reports/check.h"
#include "reports/writers/json_stream.h"
#include "rules/engine/field.h"
#include "scanner/base/lanes.h"
#include "scanner/base/sha256.h"
#include "scanner/base/utf8.h"
#include "tests/unit/fixture.h"

#include <openssl/evp.h>
#include <setjmp.h>
#include <stdio.h>

#include <cmocka.h>

static span random_bytes(size_t length, span alphabet) {
    struct buf text = buf_on(&arena);
    while (text.len < length)
        buf_add_byte(&text, alphabet.ptr[below(alphabet.len)]);
    return exact_copy(buf_span(&text));
}

static void buffers_and_pieces_of_one_arena_never_overlap(void **state) {
    enum { BUFFERS = 6, STEPS = 200 };
    for (size_t round = 0; round < 300; round++, tear_down(state)) {
        size_t memory = arena.budget->memory_left;
        SCRATCH_ARENA(scratch, arena.budget);
        struct buf buffers[BUFFERS];
        span pieces[STEPS];
        for (size_t i = 0; i < BUFFERS; i++)
            buffers[i] = buf_on(&scratch);
        for (size_t step = 0; step < STEPS; step++) {
            size_t which = below(BUFFERS), size = below((size_t)1 << below(14));
            pieces[step] = span_of(memset(arena_bytes(&scratch, size), (int)step, size), size);
            for (size_t count = below(100); count--;)
                buf_add_byte(&buffers[which], (unsigned char)which);
            if (!below(20))
                buf_free(&buffers[which]);
        }
        for (size_t i = 0; i < BUFFERS; i++)
            assert_int_equal(span_count_byte(buf_span(&buffers[i]), (unsigned char)i),
                             buffers[i].len);
        for (size_t step = 0; step < STEPS; step++) {
            assert_int_equal((uintptr_t)pieces[step].ptr % alignof(max_align_t), 0);
            assert_int_equal(span_count_byte(pieces[step], (unsigned char)step), pieces[step].len);
        }
        arena_free(&scratch);
        assert_int_equal(arena.budget->memory_left, memory);
    }
}

static void messages_are_formatted_as_printf_does(void **state) {
    for (size_t length = 0; length < 700; length++, tear_down(state)) {
        const char *text = (const char *)arena_copy(&arena, random_bytes(length, SPAN("a%s"))).ptr;
        char expected[1500];
#define CHECK_FORMAT(...)                                                                          \
    (snprintf(expected, sizeof expected, __VA_ARGS__),                                             \
     assert_string_equal(arena_printf(&arena, __VA_ARGS__).ptr, expected))
        CHECK_FORMAT("%s", text);
        CHECK_FORMAT("a %s%s.", text, text);
        CHECK_FORMAT("%s is 100%% of %zu %s", text, length, "bytes");
        CHECK_FORMAT("%zu%s%d, %zu", length, text, 350 - (int)length, SIZE_MAX >> length % 64);
    }
}

struct ranked {
    size_t rank, place;
};

static int by_rank(const void *a, const void *b) {
    return size_compare(((const struct ranked *)a)->rank, ((const struct ranked *)b)->rank);
}

static void sorting_keeps_every_item(void **) {
    for (size_t round = 0; round < 3000; round++) {
        struct ranked items[60];
        size_t count = round % COUNT_OF(items), disorder = 1 + below(count + 1);
        uint64_t seen = 0;
        for (size_t i = 0; i < count; i++)
            items[i] = (struct ranked){i + below(disorder), i};
        sort_items(items, count, sizeof *items, by_rank);
        for (size_t i = 0; i < count; i++) {
            assert_true(!i || items[i - 1].rank <= items[i].rank);
            seen |= UINT64_C(1) << items[i].place;
        }
        assert_int_equal(seen, (UINT64_C(1) << count) - 1);
    }
}

LANES_INLINE lane_mask is_dash(lanes bytes, lanes) {
    return bytes == '-';
}

static void short_pieces_are_searched_and_lowered(void **state) {
    for (size_t round = 0; round < 5000; round++, tear_down(state)) {
        span text = random_bytes(round % 70, SPAN("-@AZ[`az{\xc1\xe1xxxxxxxxxxxxxxxx"));
        size_t floor = below(text.len + 1), after_dash = floor;
        span lower = arena_lower(&arena, text);
        for (size_t i = 0; i < text.len; i++) {
            assert_int_equal(lower.ptr[i], ascii_lower(text.ptr[i]));
            after_dash = i >= floor && text.ptr[i] == '-' ? i + 1 : after_dash;
        }
        assert_int_equal(lanes_find_back(text, floor, is_dash), after_dash);
    }
}

static void assert_digest(struct sha256 *hash) {
    unsigned char got[SHA256_DIGEST_LENGTH], expected[SHA256_DIGEST_LENGTH];
    sha256_finish(hash, got);
    assert_true(EVP_Digest(hash->bytes.ptr, hash->bytes.len, expected, NULL, EVP_sha256(), NULL));
    assert_memory_equal(got, expected, sizeof got);
}

static void hashes_that_take_turns_are_right(void **state) {
    for (size_t length = 0; length < 600; length++, tear_down(state)) {
        struct sha256 input = sha256_start(random_bytes(length, SPAN("abc")));
        for (size_t parts = below(4); parts--;) {
            struct sha256 part = sha256_start(random_bytes(below(300), SPAN("abc")));
            sha256_advance_both(&part, &input);
            assert_digest(&part);
        }
        assert_digest(&input);
    }
}

static void ids_and_sources_can_stand_in_json_as_they_are(void **) {
    for (enum check check = 0; check != CHECK_COUNT; check++) {
        span words =
            arena_printf(&arena, "%s %s", check_info(check)->id, check_info(check)->source);
        struct buf visible = buf_on(&arena);
        utf8_add_visible(&visible, words);
        assert_true(span_eq(buf_span(&visible), words));
        assert_null(strpbrk((const char *)words.ptr, "\"\\"));
    }
}

static void every_field_of_a_fact_fits_a_json_key(void **) {
    for (enum fact_kind kind = 0; kind <= FACT_KINDS; kind++)
        for (const struct field *field = kind < FACT_KINDS ? fact_info(kind)->fields
                                                           : context_fields();
             field->name; field++)
            assert_in_range(strlen(field->name), 1, LONGEST_KEY - strlen("\"\":"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffers_and_pieces_of_one_arena_never_overlap),
        cmocka_unit_test(messages_are_formatted_as_printf_does),
        cmocka_unit_test(sorting_keeps_every_item),
        cmocka_unit_test(short_pieces_are_searched_and_lowered),
        cmocka_unit_test(hashes_that_take_turns_are_right),
        cmocka_unit_test(ids_and_sources_can_stand_in_json_as_they_are),
        cmocka_unit_test(every_field_of_a_fact_fits_a_json_key),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
