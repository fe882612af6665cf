/* The HTML tokenizer against html5lib's tokenizer tests, and what those leave out.
 *
 * Parse errors are not compared, since the tokenizer reports none. The tests of xmlViolation.test
 * do not apply: they are for a parser that coerces its output into XML. */
#include "scanner/base/utf8.h"
#include "scanner/content/html/tokenizer.h"
#include "tests/unit/fixture.h"

#include <glob.h>
#include <json.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

static span string_of(json_object *value) {
    return span_of(json_object_get_string(value), (size_t)json_object_get_string_len(value));
}

static json_object *new_string(span text) {
    return json_object_new_string_len((const char *)text.ptr, (int)text.len);
}

static span decoded(span raw, unsigned how) {
    struct buf out = buf_on(&arena);
    html_decode(&out, raw, how);
    return buf_span(&out);
}

static json_object *new_value(span raw, unsigned how) {
    return raw.ptr ? new_string(decoded(raw, how)) : NULL;
}

static span name_of(span raw) {
    return arena_lower(&arena, decoded(raw, DECODE_NUL));
}

/* Undoes \uXXXX. A lone surrogate gets three bytes like any other code point. */
static span unescaped(span text) {
    struct buf out = buf_on(&arena);
    for (size_t at = 0; at < text.len; at++) {
        if (!span_starts(span_from(text, at), SPAN("\\u"))) {
            buf_add_byte(&out, text.ptr[at]);
            continue;
        }
        span digits = arena_copy(&arena, span_sub(text, at + 2, 4));
        uint32_t code = (uint32_t)strtoul((const char *)digits.ptr, NULL, 16);
        if (code >= 0xd800 && code < 0xe000)
            buf_printf(&out, "\xed%c%c", 0x80 | (code >> 6 & 0x3f), 0x80 | (code & 0x3f));
        else
            buf_add_code_point(&out, code);
        at += 5;
    }
    return buf_span(&out);
}

static json_object *add_token(json_object *tokens, const char *kind, json_object *first) {
    json_object *token = json_object_new_array();
    json_object_array_add(token, json_object_new_string(kind));
    json_object_array_add(token, first);
    json_object_array_add(tokens, token);
    return token;
}

static void flush_text(json_object *tokens, struct buf *text) {
    if (text->len)
        add_token(tokens, "Character", new_string(buf_span(text)));
    text->len = 0;
}

static void add_start_tag(json_object *tokens, const struct token *tag) {
    json_object *token = add_token(tokens, "StartTag", new_string(name_of(tag->data)));
    json_object *attributes = json_object_new_object();
    span rest = tag_rest(tag);
    for (struct tag_attribute attribute; tag_next_attribute(&rest, &attribute);) {
        const char *name = (const char *)name_of(attribute.name).ptr;
        if (!json_object_object_get_ex(attributes, name, NULL))
            json_object_object_add(attributes, name, new_value(attribute.value, DECODE_ATTRIBUTE));
    }
    json_object_array_add(token, attributes);
    if (tag->self_closing)
        json_object_array_add(token, json_object_new_boolean(true));
}

static void add_doctype(json_object *tokens, const struct token *doctype) {
    struct external_id id = external_id_read(doctype->data, doctype->closed);
    json_object *token =
        add_token(tokens, "DOCTYPE", id.name.ptr ? new_string(name_of(id.name)) : NULL);
    json_object_array_add(token, new_value(id.public_id, DECODE_NUL));
    json_object_array_add(token, new_value(id.system_id, DECODE_NUL));
    json_object_array_add(token, json_object_new_boolean(!id.faulty));
}

/* Reads the text that an initial state other than the data state starts with. */
static void start_in(struct tokenizer *tokenizer, span state, span element, struct buf *text) {
    span input = tokenizer->text;
    unsigned how = span_eq(state, SPAN("RCDATA state")) ? DECODE_REFERENCES : 0;
    if (span_eq(state, SPAN("PLAINTEXT state")))
        tokenizer->at = input.len;
    else if (span_eq(state, SPAN("Script data state")))
        tokenizer->at = script_data_end(input, 0, element);
    else if (how || span_eq(state, SPAN("RAWTEXT state")))
        tokenizer->at = raw_text_end(input, 0, element);
    html_decode(text, span_sub(input, 0, tokenizer->at), how | DECODE_NUL);
}

static json_object *tokenize(span input, span state, span element) {
    bool cdata = span_eq(state, SPAN("CDATA section state"));
    span prefix = cdata ? SPAN("<![CDATA[") : SPAN("");
    /* In a block of exactly its size, so that a read past the end shows. */
    unsigned char *copy = arena_resize(&arena, NULL, prefix.len + input.len);
    memcpy(copy, prefix.ptr, prefix.len);
    memcpy(copy + prefix.len, input.ptr, input.len);
    struct tokenizer tokenizer = {.text = span_of(copy, prefix.len + input.len), .cdata = cdata};
    json_object *tokens = json_object_new_array();
    struct buf text = buf_on(&arena);
    start_in(&tokenizer, state, element, &text);
    struct token token;
    do {
        tokenizer_next(&tokenizer, &token);
        html_decode(&text, token.text, DECODE_REFERENCES);
        if (token.kind == TOKEN_CDATA)
            html_decode(&text, token.data, 0);
        else if (token.kind != TOKEN_NOTHING)
            flush_text(tokens, &text);
        if (token.kind == TOKEN_START_TAG)
            add_start_tag(tokens, &token);
        else if (token.kind == TOKEN_END_TAG)
            add_token(tokens, "EndTag", new_string(name_of(token.data)));
        else if (token.kind == TOKEN_COMMENT || token.kind == TOKEN_BOGUS_COMMENT)
            add_token(tokens, "Comment", new_value(token.data, DECODE_NUL));
        else if (token.kind == TOKEN_DOCTYPE)
            add_doctype(tokens, &token);
    } while (token.kind != TOKEN_END);
    return tokens;
}

struct counts {
    size_t tests, runs, failed, inapplicable;
};

static void run_case(json_object *test, struct counts *counts) {
    span input = string_of(json_object_object_get(test, "input"));
    json_object *expected = json_object_object_get(test, "output");
    if (json_object_object_get(test, "doubleEscaped")) {
        input = unescaped(input);
        for (size_t i = 0; i < json_object_array_length(expected); i++) {
            json_object *token = json_object_array_get_idx(expected, i);
            span text = unescaped(string_of(json_object_array_get_idx(token, 1)));
            json_object_array_put_idx(token, 1, new_string(text));
        }
    }
    json_object *states = json_object_object_get(test, "initialStates");
    span element = string_of(json_object_object_get(test, "lastStartTag"));
    for (size_t i = 0; i < (states ? json_object_array_length(states) : 1); i++) {
        span state = states ? string_of(json_object_array_get_idx(states, i)) : NO_SPAN;
        json_object *actual = tokenize(input, state, element);
        counts->runs++;
        if (!json_object_equal(actual, expected) && counts->failed++ < 20)
            print_error("%s gives %s, not %s\n", QUOTE(input), json_object_to_json_string(actual),
                        json_object_to_json_string(expected));
        json_object_put(actual);
    }
    counts->tests++;
    arena_free(&arena);
}

static void html5lib_tokens(void **) {
    const char *samples = getenv("SAMPLES");
    glob_t files;
    span pattern = arena_printf(&arena, "%s/html5lib/tokenizer/*.test", samples ? samples : "");
    if (!samples || glob((const char *)pattern.ptr, 0, NULL, &files)) {
        skip();
        return;
    }
    struct counts counts = {0};
    for (size_t i = 0; i < files.gl_pathc; i++) {
        json_object *file = json_object_from_file(files.gl_pathv[i]), *tests;
        assert_non_null(file);
        if (json_object_object_get_ex(file, "xmlViolationTests", &tests))
            counts.inapplicable += json_object_array_length(tests);
        else if (json_object_object_get_ex(file, "tests", &tests))
            for (size_t k = 0; k < json_object_array_length(tests); k++)
                run_case(json_object_array_get_idx(tests, k), &counts);
        json_object_put(file);
    }
    globfree(&files);
    print_message("html5lib: %zu tests in %zu runs, %zu failed; %zu do not apply\n", counts.tests,
                  counts.runs, counts.failed, counts.inapplicable);
    assert_true(counts.tests > 0);
    assert_int_equal(counts.failed, 0);
}

static struct token first_token(span text) {
    struct token token;
    tokenizer_next(&(struct tokenizer){.text = text}, &token);
    return token;
}

static void every_known_name_is_found_in_any_case(void **) {
    for (enum element element = 1; element < ELEMENT_COUNT; element++) {
        char tag[64];
        int len = snprintf(tag, sizeof tag, "<%s>", (const char *)element_name(element).ptr);
        assert_int_equal(first_token(span_of(tag, (size_t)len)).element, element);
        for (int i = 0; i < len; i++)
            tag[i] = (char)(ascii_is_alpha((unsigned char)tag[i]) ? tag[i] ^ 0x20 : tag[i]);
        assert_int_equal(first_token(span_of(tag, (size_t)len)).element, element);
    }
    for (enum attribute kind = 1; kind < ATTRIBUTE_ON; kind++)
        assert_int_equal(attribute_kind(attribute_name(kind)), kind);
    assert_int_equal(first_token(SPAN("<h\x11>")).element, ELEMENT_OTHER);
    assert_int_equal(first_token(SPAN("<blockquotx>")).element, ELEMENT_OTHER);
    assert_int_equal(first_token(SPAN("<x:script>")).element, ELEMENT_OTHER);
}

static void the_first_of_two_attributes_counts(void **) {
    struct token tag = first_token(SPAN("<a HREF=one title='href=no' href=two>"));
    assert_true(span_eq(tag.attributes[ATTRIBUTE_HREF].value, SPAN("one")));
    assert_int_equal(tag.attribute_count, 3);
}

/* Short inputs never reach the vector searches, and padded ones always do. */
static void padding_changes_no_token(void **) {
    static const char bytes[] = "<<<>>//==\"'  \t\n\f\x01\x80!-abAB";
    static const char padding[] = "\"'-->                                                        ";
    unsigned seed = 5;
    for (int round = 0; round < 20000; round++) {
        char text[15 + sizeof padding] = "<a";
        for (size_t i = 2; i < 15; i++)
            text[i] = bytes[(size_t)rand_r(&seed) % (sizeof bytes - 1)];
        memcpy(text + 15, padding, sizeof padding);
        struct token plain = first_token(span_of(text, 15));
        struct token padded = first_token(span_of(text, sizeof text));
        if (plain.kind != TOKEN_START_TAG)
            continue;
        assert_int_equal(padded.source.len, plain.source.len);
        assert_int_equal(padded.data.len, plain.data.len);
        assert_int_equal(padded.element, plain.element);
        assert_int_equal(padded.attribute_count, plain.attribute_count);
        assert_int_equal(padded.self_closing, plain.self_closing);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(html5lib_tokens),
        cmocka_unit_test(every_known_name_is_found_in_any_case),
        cmocka_unit_test(the_first_of_two_attributes_counts),
        cmocka_unit_test(padding_changes_no_token),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
