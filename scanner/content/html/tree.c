/* Reads HTML with as much of the standard's tree construction (§13.2.6) as decides what is a tag:
 * raw text, and foreign content with its integration points.
 *
 * Readers do not all agree on that, so a stretch may be read up to four times. The first reading
 * is a current browser's with scripts off, and gives the references. The others begin where they
 * would first part from it, which in ordinary pages is nowhere. */
#include "scanner/content/html/ways.h"
#include "scanner/content/markup.h"
#include "scanner/content/xml/xml.h"

enum { TOKENS_PER_CHECK = 1 << 14, PASS_SHIFT = 24 };

static void read_all_ways(struct page *page, span text, bool conditional);

static const struct open_element *open_at(const struct reader *reader, size_t depth) {
    return &BUF_ITEMS(&reader->stack, struct open_element)[depth - 1];
}

static const struct open_element *current(const struct reader *reader) {
    return reader->depth ? open_at(reader, reader->depth) : NULL;
}

static void pop_to(struct reader *reader, size_t depth) {
    reader->depth = depth;
    reader->tokenizer.cdata = depth && current(reader)->vocabulary != HTML;
    page_leave(reader->page, reader->outer_depth + depth);
}

static void push(struct reader *reader, const struct token *tag, enum vocabulary_id vocabulary) {
    reader->stack.len = reader->depth * sizeof(struct open_element);
    struct open_element *open = BUF_PUSH(&reader->stack, struct open_element);
    if (!open)
        return;
    *open = (struct open_element){tag->data, tag->element, vocabulary,
                                  integrates(reader->page, tag, vocabulary)};
    reader->depth++;
    reader->tokenizer.cdata = vocabulary != HTML;
    reader->page->depth = reader->outer_depth + reader->depth;
}

static void break_out(struct reader *reader) {
    size_t depth = reader->depth;
    while (depth && !open_at(reader, depth)->integrates)
        depth--;
    pop_to(reader, depth);
}

static enum vocabulary_id vocabulary_of(struct reader *reader, const struct token *tag) {
    const struct open_element *parent = current(reader);
    if (parent && stays_foreign(parent, tag)) {
        if (!breaks_out(reader->page, tag))
            return parent->vocabulary;
        break_out(reader);
    }
    return reader->way == WAY_LEGACY ? HTML : vocabulary_in_html(tag);
}

static void read_raw_text(struct reader *reader, const struct token *tag) {
    struct page *page = reader->page;
    size_t end = content_end(reader, tag);
    span text = span_between(reader->tokenizer.text, reader->tokenizer.at, end);
    bool script = tag->element == ELEMENT_SCRIPT;
    /* A frameset ignores the tag of a script too, and then shows the frames in it. */
    reader->unsure |= reader->in_frameset && script && span_icontains(text, SPAN("<frame"));
    if (ways_could_differ(reader, tag, text))
        fork_at(reader, WAY_PLAIN, offset_of(reader, tag->source));
    reader->tokenizer.at = end;
    page_raw_text(page, tag, text);
    if (script && page->scanning && page_script_kind(page, tag) == KIND_XML)
        xml_read_island(page, tag, text);
}

/* Current browsers read on as HTML inside an island, and so does this reader. */
static void read_island(struct reader *reader, const struct token *tag) {
    size_t start = reader->tokenizer.at;
    if (start >= reader->island_end)
        reader->island_end = tag->self_closing ? start : content_end(reader, tag);
    else if (!tag_has(tag, ATTRIBUTE_SRC))
        return;
    else
        start = reader->island_end;
    xml_read_island(reader->page, tag,
                    span_between(reader->tokenizer.text, start, reader->island_end));
}

static void steer(struct reader *reader, const struct token *tag) {
    reader->in_frameset |= tag->element == ELEMENT_FRAMESET;
    reader->page->in_noscript |= tag->element == ELEMENT_NOSCRIPT && !reader->unsure;
    if (tag->element == ELEMENT_SELECT || tag->element == ELEMENT_FRAMESET)
        reader->unsure_but_of_script = true;
    else if (tag->element == ELEMENT_TEMPLATE)
        reader->bare_template = true;
    else if (tag->element == ELEMENT_COL)
        reader->unsure |= reader->bare_template;
    else if (tag->element == ELEMENT_XML && reader->page->scanning)
        read_island(reader, tag);
    else if (tag->element == ELEMENT_NOSCRIPT && reader->way == WAY_STANDARD)
        ways_expect_token_at_end(reader, tag, WAY_SCRIPTED);
    else if (tag->element == ELEMENT_NOSCRIPT && reader->way != WAY_PLAIN)
        reader->tokenizer.at = content_end(reader, tag);
}

/* If the foreign content lies in a table, these close it from inside an integration point. */
static bool belongs_to_table(const struct token *tag) {
    static const span names[] = {SPAN_INIT("caption"), SPAN_INIT("col"),   SPAN_INIT("colgroup"),
                                 SPAN_INIT("table"),   SPAN_INIT("tbody"), SPAN_INIT("td"),
                                 SPAN_INIT("tfoot"),   SPAN_INIT("th"),    SPAN_INIT("thead"),
                                 SPAN_INIT("tr")};
    return span_in(tag->data, names, COUNT_OF(names));
}

static void take_start_tag(struct reader *reader, const struct token *tag) {
    static const span names[] = {SPAN_INIT("html"), SPAN_INIT("svg"), SPAN_INIT("mathml")};
    struct page *page = reader->page;
    enum vocabulary_id vocabulary =
        reader->depth || tag->traits & STEERS ? vocabulary_of(reader, tag) : HTML;
    /* Where it may be SVG's, its text is gathered as there: with references, and without tags. */
    if (reader->branches && reader->unsure && vocabulary == HTML && holds_code(tag))
        vocabulary = SVG;
    bool html = vocabulary == HTML;
    reader->unsure |= reader->depth && html && belongs_to_table(tag);
    bool raw = html && tag->traits & RAW &&
               (reader->way != WAY_PLAIN || (tag->element == ELEMENT_SCRIPT && !reader->unsure));
    if (!html || (reader->depth && !(tag->traits & VOID)))
        push(reader, tag, vocabulary);
    reader->bare_template &= !(tag->traits & BREAKS_OUT);
    page->vocabulary = names[vocabulary];
    page_start_tag(page, tag);
    if (reader->branches && !raw && (tag->traits & RAW || tag->element == ELEMENT_NOSCRIPT))
        ways_branch_after_content(reader, tag);
    if (raw) {
        read_raw_text(reader, tag);
    } else if (html) {
        if (tag->traits & STEERS)
            steer(reader, tag);
    } else {
        if (reader->unsure && (tag->traits & RAW || tag->element == ELEMENT_NOSCRIPT))
            ways_fork_if_doubtful(reader, tag);
        if (tag->traits & RAW)
            ways_expect_token_at_end(reader, tag, WAY_LEGACY);
        if (tag->self_closing && reader->depth)
            pop_to(reader, reader->depth - 1);
    }
}

static void close_foreign(struct reader *reader, const struct token *tag) {
    if (tag->element == ELEMENT_P || tag->element == ELEMENT_BR)
        break_out(reader);
    bool crossed_html = false, integrated = false;
    for (size_t depth = reader->depth; depth && ways_spend(reader, 1); depth--) {
        const struct open_element *open = open_at(reader, depth);
        if (span_ieq(open->name, tag->data)) {
            /* An HTML element that is still open may make a browser ignore the tag, and so may a
             * foreign one inside HTML. */
            reader->unsure |= crossed_html || (open->vocabulary == HTML && depth < reader->depth);
            if (!reader->unsure || !ways_keep_open(reader, open))
                pop_to(reader, depth - 1);
            return;
        }
        crossed_html |= open->vocabulary == HTML;
        integrated |= open->integrates;
    }
    /* It may close an HTML element around the foreign content, or be ignored. */
    if (!reader->depth)
        return;
    reader->unsure = true;
    /* A script or style sheet that is open would go on if the tag is ignored. */
    if (reader->page->bodies.len)
        return;
    bool likely = !integrated && tag->element != ELEMENT_OTHER && !(tag->traits & VOID);
    if (ways_know_nesting(reader) ? !ways_keep_open(reader, open_at(reader, 1)) : likely)
        pop_to(reader, 0);
}

static void take_end_tag(struct reader *reader, const struct token *tag) {
    page_end_tag(reader->page, tag);
    if (reader->depth)
        close_foreign(reader, tag);
    if (tag->element == ELEMENT_SELECT)
        reader->unsure_but_of_script = reader->in_frameset;
    reader->bare_template |= tag->element == ELEMENT_TEMPLATE;
}

/* To Internet Explorer a conditional comment runs to its "<![endif]", past any "-->". */
static span conditional_content(struct reader *reader, const struct token *comment, size_t start) {
    static const span endif = SPAN_INIT("<![endif]");
    span text = reader->tokenizer.text;
    size_t end = offset_of(reader, comment->data) + comment->data.len;
    span content = span_between(text, start, end);
    /* "<!--[if !IE]><!-->" only hides the condition from other browsers. */
    if (span_iends(content, endif) || span_trim(content).len <= 2 || end < reader->conditional_end)
        return content;
    if (reader->next_endif < end)
        reader->next_endif = span_ifind(text, end, endif);
    if (reader->next_endif == NO_OFFSET || !reader->page->scanning)
        return content;
    reader->conditional_end = reader->next_endif;
    return span_between(text, start, reader->next_endif);
}

static void read_conditional(struct reader *reader, const struct token *comment) {
    struct page *page = reader->page;
    size_t open = span_find_byte(comment->data, 0, '>');
    size_t close = span_find_byte(span_sub(comment->data, 0, open), 0, ']');
    if (open == NO_OFFSET || close == NO_OFFSET)
        return;
    size_t start = offset_of(reader, comment->data) + open + 1;
    page_condition(page,
                   span_between(reader->tokenizer.text, offset_of(reader, comment->source), start),
                   span_between(comment->data, 3, close));
    const struct analysis *outer = page->analysis;
    struct analysis inner = *outer;
    inner.document.ie_only = true;
    enum reference_use references = page->references;
    page->analysis = &inner;
    page->references = references == REFERENCES_COUNT ? REFERENCES_LIST : references;
    read_all_ways(page, conditional_content(reader, comment, start), true);
    page->analysis = outer;
    page->references = references;
}

static void take_other(struct reader *reader, const struct token *token) {
    if (reader->unsure && span_starts(token->source, SPAN("<![CDATA["))) {
        if (reader->branches)
            ways_branch_after_cdata(reader, token);
        else
            fork_at(reader, WAY_PLAIN, offset_of(reader, token->source));
    }
    if (token->kind == TOKEN_COMMENT) {
        page_comment(reader->page, token);
        if (span_istarts(token->data, SPAN("[if")))
            read_conditional(reader, token);
    } else if (token->kind == TOKEN_BOGUS_COMMENT) {
        page_instruction(reader->page, token);
    } else if (token->kind == TOKEN_CDATA) {
        /* Outside foreign content it would be a comment that ends at the first ">". */
        if (html_holds_markup(span_from(token->data, span_find_byte(token->data, 0, '>'))))
            fork_at(reader, WAY_LEGACY, offset_of(reader, token->source));
        page_text(reader->page, token->data, true);
    }
}

static void read_tokens(struct reader *reader) {
    struct page *page = reader->page;
    struct token token;
    for (size_t count = 1;; count++) {
        tokenizer_next(&reader->tokenizer, &token);
        if (token.text.len && (page->scanning || page->bodies.len))
            page_text(page, token.text, false);
        if (reader->branches && !ways_is_new_token(reader, &token))
            break;
        if (reader->raw_ends[WAY_SCRIPTED] | reader->raw_ends[WAY_LEGACY])
            ways_check_expected_tokens(reader, &token);
        if (token.kind == TOKEN_START_TAG)
            take_start_tag(reader, &token);
        else if (token.kind == TOKEN_END_TAG)
            take_end_tag(reader, &token);
        else if (token.kind == TOKEN_END)
            break;
        else
            take_other(reader, &token);
        if (count % TOKENS_PER_CHECK == 0 && budget_spent(page->analysis->arena->budget))
            break;
    }
    pop_to(reader, 0);
    ways_free(reader);
}

static void read_branches(struct reader *reader) {
    struct arena *arena = reader->page->analysis->arena;
    struct buf seen = buf_on(arena);
    struct branches branches = {.starts = buf_on(arena),
                                .seen = buf_push(&seen, reader->tokenizer.text.len / 8 + 1)};
    reader->branches = &branches;
    ways_branch_at(reader, reader->tokenizer.at);
    for (size_t i = 0; branches.seen && reader->allowance &&
                       i < BUF_COUNT(&branches.starts, size_t) && !budget_spent(arena->budget);
         i++) {
        reader->tokenizer.at = BUF_ITEMS(&branches.starts, size_t)[i];
        read_tokens(reader);
    }
    reader->branches = NULL;
    buf_free(&branches.starts);
    buf_free(&seen);
}

static void reader_start(struct reader *reader, struct page *page, struct tokenizer tokenizer,
                         enum way way) {
    *reader = (struct reader){
        .page = page,
        .tokenizer = tokenizer,
        .way = way,
        .outer_depth = page->depth,
        .allowance = markup_allowance(tokenizer.text),
        .stack = buf_on(page->analysis->arena),
    };
    for (size_t i = 0; i < WAYS; i++)
        reader->forks[i] = NO_OFFSET;
}

static void read_all_ways(struct page *page, span text, bool conditional) {
    struct tokenizer tokenizer = {.text = text, .conditional = conditional};
    struct reader reader;
    reader_start(&reader, page, tokenizer, WAY_STANDARD);
    read_tokens(&reader);
    size_t forks[WAYS];
    memcpy(forks, reader.forks, sizeof forks);
    const struct analysis *first = page->analysis;
    enum reference_use references = page->references;
    for (enum way way = WAY_SCRIPTED; way < WAYS && page->scanning; way++) {
        if (forks[way] == NO_OFFSET)
            continue;
        struct analysis again = *first;
        again.document.pass += (unsigned)way << PASS_SHIFT;
        page->analysis = &again;
        page->references = REFERENCES_REPEAT;
        page->in_noscript = false;
        tokenizer.at = forks[way];
        bool unsure = reader.unsure;
        reader_start(&reader, page, tokenizer, way);
        reader.unsure = unsure;
        (way == WAY_PLAIN ? read_branches : read_tokens)(&reader);
        if (reader.unsure)
            fork_at(&reader, WAY_PLAIN, forks[way]);
        for (enum way later = way + 1; later < WAYS; later++)
            forks[later] = size_min(forks[later], reader.forks[later]);
        page->analysis = first;
        page->references = references;
    }
}

void html_analyse(const struct analysis *analysis) {
    struct page page;
    page_start(&page, analysis, false);
    read_all_ways(&page, analysis_bytes(analysis), false);
    page_finish(&page);
    page_free(&page);
}
