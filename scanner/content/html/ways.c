#include "scanner/content/html/ways.h"

bool ways_spend(struct reader *reader, size_t cost) {
    return markup_spend(reader->page, reader->tokenizer.text, &reader->allowance, cost);
}

bool ways_keep_open(struct reader *reader, const struct open_element *open) {
    if (!ways_know_nesting(reader))
        return false;
    if (!reader->nestings) {
        reader->nestings =
            ARENA_ARRAY(reader->page->analysis->arena, struct nesting, NESTING_VARIANTS);
        for (unsigned variant = 0; reader->nestings && variant < NESTING_VARIANTS; variant++)
            nesting_start(&reader->nestings[variant], reader->page, reader->tokenizer.text,
                          variant);
    }
    for (unsigned variant = 0; reader->nestings && variant < NESTING_VARIANTS; variant++)
        if (nesting_keeps_open(&reader->nestings[variant], open, reader->tokenizer.at))
            return true;
    return false;
}

void ways_free(struct reader *reader) {
    for (unsigned variant = 0; reader->nestings && variant < NESTING_VARIANTS; variant++)
        nesting_free(&reader->nestings[variant]);
    buf_free(&reader->stack);
}

void ways_expect_token_at_end(struct reader *reader, const struct token *tag, enum way way) {
    if (!reader->page->scanning || reader->way != WAY_STANDARD || reader->raw_ends[way] ||
        reader->forks[way] != NO_OFFSET)
        return;
    reader->raw_starts[way] = offset_of(reader, tag->source);
    reader->raw_ends[way] = content_end(reader, tag);
    if (way == WAY_SCRIPTED)
        reader->noscript_depth = reader->depth;
}

void ways_check_expected_tokens(struct reader *reader, const struct token *token) {
    size_t start = offset_of(reader, token->source);
    for (enum way way = WAY_SCRIPTED; way <= WAY_LEGACY; way++) {
        size_t end = reader->raw_ends[way];
        if (!end || (reader->tokenizer.at <= end && token->kind != TOKEN_END))
            continue;
        if (start != end)
            fork_at(reader, way, reader->raw_starts[way]);
        /* The other way lacks what was opened meanwhile, and a fork lacks what was open before. */
        if (way == WAY_SCRIPTED)
            reader->unsure |=
                start == end ? reader->depth != reader->noscript_depth : reader->noscript_depth > 0;
        reader->raw_ends[way] = 0;
    }
}

bool html_holds_markup(span text) {
    for (size_t at = 0; (at = span_find_byte(text, at, '<')) != NO_OFFSET; at++)
        if (ascii_is_alpha(span_at(text, at + 1)) || span_at(text, at + 1) == '!' ||
            span_at(text, at + 1) == '/' || span_at(text, at + 1) == '?')
            return true;
    return false;
}

static bool holds_reference(span text) {
    for (size_t at = 0; (at = span_find_byte(text, at, '&')) != NO_OFFSET;) {
        size_t name = ++at;
        while (ascii_is_alnum(span_at(text, at)))
            at++;
        if (span_at(text, name) == '#' || (at > name && span_at(text, at) == ';'))
            return true;
    }
    return false;
}

bool ways_could_differ(const struct reader *reader, const struct token *tag, span text) {
    if (reader->unsure)
        return html_holds_markup(text) || (holds_code(tag) && holds_reference(text));
    return reader->unsure_but_of_script && tag->element != ELEMENT_SCRIPT &&
           html_holds_markup(text);
}

void ways_fork_if_doubtful(struct reader *reader, const struct token *tag) {
    if (!reader->page->scanning || reader->branches || reader->forks[WAY_PLAIN] != NO_OFFSET)
        return;
    span text =
        span_between(reader->tokenizer.text, reader->tokenizer.at, content_end(reader, tag));
    if (ways_could_differ(reader, tag, text))
        fork_at(reader, WAY_PLAIN, offset_of(reader, tag->source));
}

void ways_branch_at(struct reader *reader, size_t offset) {
    if (offset < reader->tokenizer.text.len)
        buf_add(&reader->branches->starts, span_of(&offset, sizeof offset));
}

void ways_branch_after_content(struct reader *reader, const struct token *tag) {
    size_t start = reader->tokenizer.at;
    typeof(*reader->branches->contents) *known = &reader->branches->contents[tag->element];
    /* Only in a script does the end depend on where the content starts. */
    if (tag->element != ELEMENT_SCRIPT && start >= known->start && start <= known->end)
        return;
    size_t end = content_end(reader, tag);
    if (!ways_spend(reader, end - start))
        return;
    bool nested = start >= known->start && end == known->end;
    known->start = start;
    known->end = end;
    ways_branch_at(reader, end);
    if (holds_code(tag) && !nested)
        page_raw_text(reader->page, tag, span_between(reader->tokenizer.text, start, end));
}

void ways_branch_after_cdata(struct reader *reader, const struct token *token) {
    span text = reader->tokenizer.text;
    span close = token->kind == TOKEN_CDATA ? SPAN(">") : SPAN("]]>");
    size_t start = offset_of(reader, token->source);
    size_t end = size_min(size_add(span_find(text, start, close), close.len), text.len);
    if (ways_spend(reader, end - start))
        ways_branch_at(reader, end);
}

bool ways_is_new_token(struct reader *reader, const struct token *token) {
    size_t start = offset_of(reader, token->source);
    unsigned char *seen = &reader->branches->seen[start / 8],
                  bit = (unsigned char)(1U << start % 8);
    bool is_new = !(*seen & bit);
    *seen |= bit;
    return ways_spend(reader, token->text.len + token->source.len) && is_new;
}
