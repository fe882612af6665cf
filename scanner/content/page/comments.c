/* Comments that mean something to Internet Explorer. */
#include "scanner/content/page/parts.h"

enum { MARK_DIGITS = 4, CONDITION_LIMIT = 64 };

/* `rest` follows "saved from url=(". */
static void read_saved_from(struct page *page, span source, span rest) {
    size_t length;
    if (!span_to_size(span_sub(rest, 0, MARK_DIGITS), &length) || span_at(rest, MARK_DIGITS) != ')')
        return;
    span url = span_trim(span_from(rest, MARK_DIGITS + 1));
    struct target target = page_target(page, url);
    struct fact_saved_from fact = {.fact = page_fact(page, FACT_SAVED_FROM, source),
                                   .length = length,
                                   .overrun = length > url.len,
                                   TARGET_VALUES(target)};
    analysis_emit(page->analysis, &fact.fact);
}

void page_comment(struct page *page, const struct token *comment) {
    static const span mark = SPAN_INIT("saved from url=(");
    if (!page->scanning)
        return;
    struct fact_comment fact = {page_fact(page, FACT_COMMENT, comment->source), comment->data};
    analysis_emit(page->analysis, &fact.fact);
    span text = span_trim(comment->data);
    if (span_istarts(text, mark))
        read_saved_from(page, comment->source, span_from(text, mark.len));
}

void page_condition(struct page *page, span source, span condition) {
    if (!analysis_wants(page->analysis, FACT_CONDITIONAL_COMMENT))
        return;
    condition = utf8_prefix(span_trim(condition), CONDITION_LIMIT);
    struct table_entry *entry = table_put(&page->conditions, condition);
    if (!entry || entry->value)
        return;
    entry->value = page;
    struct fact_conditional_comment fact = {page_fact(page, FACT_CONDITIONAL_COMMENT, source),
                                            condition};
    analysis_emit(page->analysis, &fact.fact);
}
