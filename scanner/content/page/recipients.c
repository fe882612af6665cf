/* Looks for the recipients' addresses in a page. It goes from each "@" in the page to a table of
 * them, so that a long list of recipients costs no more passes than a short one. */
#include "scanner/content/page/parts.h"

#include "scanner/base/codec.h"
#include "scanner/base/simd.h"

enum { LONGEST_LOCAL_PART = 64, LONGEST_ADDRESS = 254, SHORTEST_RUN = 8, LONGEST_RUN = 4096 };

struct search {
    struct page *page;
    struct table wanted; /* an address in lower case has a value until it is found */
};

static bool is_plain_address_byte(unsigned char c) {
    return ascii_is_alnum(c) || c == '.' || c == '-' || c == '_' || c == '+';
}

static span address_around(span text, size_t at) {
    size_t start = at, end = at + 1;
    while (start && at - start < LONGEST_LOCAL_PART && is_plain_address_byte(text.ptr[start - 1]))
        start--;
    while (end - start < LONGEST_ADDRESS && is_plain_address_byte(span_at(text, end)))
        end++;
    while (text.ptr[end - 1] == '.')
        end--;
    return span_between(text, start, end);
}

/* `source` is where `text` was decoded from, unless it is the page's own. */
static void search_text(struct search *search, span text, span encoding, span source) {
    for (size_t at = 0; (at = span_find_byte(text, at, '@')) != NO_OFFSET; at++) {
        span address = address_around(text, at);
        unsigned char lower[LONGEST_ADDRESS];
        for (size_t i = 0; i < address.len; i++)
            lower[i] = ascii_lower(address.ptr[i]);
        bool *pending = table_get(&search->wanted, span_of(lower, address.len));
        if (!pending || !*pending)
            continue;
        *pending = false;
        struct fact_recipient fact = {
            page_fact(search->page, FACT_RECIPIENT, source.ptr ? source : address), address,
            encoding};
        analysis_emit(search->page->analysis, &fact.fact);
    }
}

static void search_base64(struct search *search, span text) {
    for (size_t start = 0, end; start < text.len; start = end + 1) {
        end = start;
        while (ascii_is_alnum(span_at(text, end)) || span_at(text, end) == '+' ||
               span_at(text, end) == '/')
            end++;
        if (end - start < SHORTEST_RUN || end - start > LONGEST_RUN)
            continue;
        /* The run may begin with other text, such as a path. */
        for (size_t skipped = 0; skipped < 4; skipped++) {
            span run = span_between(text, start + skipped, end);
            struct buf *decoded = page_buffer(search->page);
            base64_decode(decoded, run, PADDING_RESTARTS);
            search_text(search, buf_span(decoded), SPAN("base64"), run);
        }
    }
}

static void search_escaped(struct search *search, span text) {
    struct buf plain = buf_on(search->page->analysis->arena);
    html_decode(page_buffer(search->page), text, DECODE_REFERENCES);
    percent_decode(&plain, buf_span(&search->page->decoded));
    search_text(search, buf_span(&plain), SPAN("escaped"), NO_SPAN);
    if (!span_eq(buf_span(&plain), text))
        search_base64(search, buf_span(&plain));
    buf_free(&plain);
}

void recipients_find(struct page *page) {
    const struct analysis *analysis = page->analysis;
    size_t count = analysis->host->recipient_count;
    if (!count || !analysis_wants(analysis, FACT_RECIPIENT))
        return;
    struct search search = {page, table_on(analysis->arena)};
    bool *pending = ARENA_ARRAY(analysis->arena, bool, count);
    for (size_t i = 0; pending && i < count; i++) {
        span address = arena_lower(analysis->arena, analysis->host->recipients[i]);
        struct table_entry *entry = table_put(&search.wanted, address);
        pending[i] = true;
        if (entry)
            entry->value = &pending[i];
    }
    span text = analysis_bytes(analysis);
    search_text(&search, text, SPAN("plain"), NO_SPAN);
    search_base64(&search, text);
    if (span_skip_to(text, 0, '&', '&', '%', '%') < text.len)
        search_escaped(&search, text);
}
