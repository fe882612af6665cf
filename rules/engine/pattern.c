/* Compiles and runs patterns within limits. */
#include "rules/engine/pattern.h"

#include "scanner/base/simd.h"
#include "scanner/base/utf8.h"

#include <pcre2.h>
#include <stdlib.h>

enum {
    MATCH_LIMIT = 5000000,
    DEPTH_LIMIT = 100000,
    HEAP_LIMIT_KIB = 8192,
    STACK_START = 32 << 10,
    STACK_LIMIT = 8 << 20,
    /* PCRE2 counts its limit anew at each starting place, so the clock is read this often too. */
    STARTS_PER_CALL = 16 << 10,
};

struct compiled {
    pcre2_code *code;
    bool native;
};

struct matcher {
    pcre2_match_context *context;
    pcre2_match_data *data;
    pcre2_jit_stack *stack;
    size_t count;
    struct compiled compiled[];
};

bool pattern_is_unicode(span source) {
    if (span_skip_ascii(source, 0) < source.len || span_starts(source, SPAN("(*UTF)")))
        return true;
    for (size_t at = 0; (at = span_find_byte(source, at, '\\')) != NO_OFFSET; at += 2) {
        span escape = span_from(source, at + 1);
        if (span_istarts(escape, SPAN("p")) || span_starts(escape, SPAN("X")) ||
            span_starts(escape, SPAN("x{")) || span_starts(escape, SPAN("N{U+")))
            return true;
    }
    return false;
}

static pcre2_code *compile(span source, int *error, size_t *offset) {
    uint32_t options = PCRE2_USE_OFFSET_LIMIT | PCRE2_NEVER_BACKSLASH_C |
                       (pattern_is_unicode(source) ? PCRE2_MATCH_INVALID_UTF : PCRE2_NEVER_UTF);
    return pcre2_compile(source.ptr, source.len, options, error, offset, NULL);
}

void pattern_check(struct tree_file *file, size_t line, span source) {
    int error = 0;
    size_t offset = 0;
    pcre2_code *code = compile(source, &error, &offset);
    if (!code) {
        PCRE2_UCHAR cause[160];
        pcre2_get_error_message(error, cause, sizeof cause);
        tree_error(file, line, "the regex %s is wrong at offset %zu: %s", QUOTE(source), offset,
                   (const char *)cause);
    }
    pcre2_code_free(code);
}

struct matcher *matcher_new(size_t pattern_count) {
    struct matcher *matcher = calloc(1, sizeof *matcher + pattern_count * sizeof(struct compiled));
    if (!matcher)
        return NULL;
    matcher->count = pattern_count;
    matcher->context = pcre2_match_context_create(NULL);
    matcher->data = pcre2_match_data_create(1, NULL);
    if (!matcher->context || !matcher->data) {
        matcher_free(matcher);
        return NULL;
    }
    pcre2_set_match_limit(matcher->context, MATCH_LIMIT);
    pcre2_set_depth_limit(matcher->context, DEPTH_LIMIT);
    pcre2_set_heap_limit(matcher->context, HEAP_LIMIT_KIB);
    matcher->stack = pcre2_jit_stack_create(STACK_START, STACK_LIMIT, NULL);
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    return matcher;
}

void matcher_free(struct matcher *matcher) {
    if (!matcher)
        return;
    for (size_t i = 0; i < matcher->count; i++)
        pcre2_code_free(matcher->compiled[i].code);
    pcre2_jit_stack_free(matcher->stack);
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    free(matcher);
}

static const struct compiled *prepare(struct matcher *matcher, const struct pattern *pattern) {
    struct compiled *compiled = &matcher->compiled[pattern->index];
    if (!compiled->code) {
        int error = 0;
        size_t offset = 0;
        size_t native_size = 0;
        compiled->code = compile(pattern->source, &error, &offset);
        if (!compiled->code)
            return NULL;
        pcre2_jit_compile(compiled->code, PCRE2_JIT_COMPLETE);
        pcre2_pattern_info(compiled->code, PCRE2_INFO_JITSIZE, &native_size);
        compiled->native = native_size > 0;
    }
    return compiled;
}

static bool splits_character(span text, size_t at) {
    return (span_at(text, at) & 0xc0) == 0x80;
}

span matcher_find(struct matcher *matcher, const struct pattern *pattern, span text, size_t from,
                  size_t last, struct budget *budget, enum pattern_failure *failure) {
    const struct compiled *compiled = prepare(matcher, pattern);
    if (!compiled) {
        *failure = PATTERN_BROKEN;
        return NO_SPAN;
    }
    text = text.ptr ? text : SPAN("");
    last = size_min(last, text.len);
    while (from <= last) {
        size_t stop = size_min(from + STARTS_PER_CALL, last);
        while (stop < last && splits_character(text, stop + 1))
            stop++;
        pcre2_set_offset_limit(matcher->context, stop);
        int result = (compiled->native ? pcre2_jit_match : pcre2_match)(
            compiled->code, text.ptr, text.len, from, 0, matcher->data, matcher->context);
        if (result >= 0) {
            const size_t *ends = pcre2_get_ovector_pointer(matcher->data);
            return span_between(text, ends[0], ends[1]);
        }
        if (result != PCRE2_ERROR_NOMATCH) {
            *failure = result == PCRE2_ERROR_NOMEMORY ? PATTERN_BROKEN : PATTERN_LIMIT;
            break;
        }
        if (stop < last && budget_spent(budget))
            break;
        from = stop + 1;
    }
    return NO_SPAN;
}
