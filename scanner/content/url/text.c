/* Finds URLs, UNC paths and mail addresses in plain text, by what each must have: ":", "www.", a
 * backslash or "@". */
#include "scanner/content/url.h"

#include "scanner/base/simd.h"
#include "scanner/content/url/address.h"
#include "scanner/content/url/shortcut.h"
#include "scanner/content/url/split.h"

enum { MAX_SCHEME = 24 };

struct finder {
    const struct analysis *analysis;
    span text;
    enum indicator_role role;
};

/* White space and the punctuation of prose end a URL: also U+00A0, general punctuation, and the
 * CJK and full-width forms. */
static bool ends_url(span text, size_t at) {
    unsigned char c = text.ptr[at];
    if (c < 0x80)
        return c <= ' ' || c == '"' || c == '<' || c == '>' || c == '`' || c == 0x7F;
    unsigned char next = span_at(text, at + 1);
    return (c == 0xC2 && next == 0xA0) || ((c == 0xE2 || c == 0xE3) && next == 0x80) ||
           (c == 0xEF && (next == 0xBC || next == 0xBF));
}

/* The URL that starts at `start`, short of a bracket that it did not open and of the punctuation
 * that closes its sentence. */
static span extent(span text, size_t start) {
    size_t end = start, open = 0;
    for (; end < text.len && !ends_url(text, end); end++) {
        unsigned char c = text.ptr[end];
        if (c == '(' || c == '[' || c == '{')
            open++;
        else if ((c == ')' || c == ']' || c == '}') && open-- == 0)
            break;
    }
    while (end > start && span_find_byte(SPAN(".,;:!?'*"), 0, text.ptr[end - 1]) != NO_OFFSET)
        end--;
    return span_between(text, start, end);
}

/* Passes a URL on, and gives the offset of its end. */
static size_t take(const struct finder *finder, size_t start, span missing_scheme) {
    span found = extent(finder->text, start), url = found;
    struct buf completed = buf_on(finder->analysis->arena);
    if (missing_scheme.len) {
        buf_add(&completed, missing_scheme);
        buf_add(&completed, found);
        url = buf_span(&completed);
    }
    url_analyse(finder->analysis,
                &(struct url_use){
                    .text = url, .offset = start, .role = finder->role, .element = SPAN("text")});
    buf_free(&completed);
    return start + found.len;
}

/* In prose a scheme needs its slashes. In a macro, a string that opens with a scheme will do. */
static size_t at_colon(const struct finder *finder, size_t colon) {
    span text = finder->text;
    unsigned char next = span_at(text, colon + 1);
    bool slashes = ascii_is_slash(next) && span_at(text, colon + 2) == next;
    if (!slashes && (finder->role != ROLE_MACRO || next <= '"'))
        return colon;
    size_t start = colon;
    while (start && colon - start < MAX_SCHEME &&
           (ascii_is_alpha(text.ptr[start - 1]) || text.ptr[start - 1] == '-'))
        start--;
    while (text.ptr[start] == '-')
        start++;
    bool opens_string = start && text.ptr[start - 1] == '"';
    return colon - start > 1 && (slashes || opens_string) ? take(finder, start, NO_SPAN) : colon;
}

static bool starts_word(span text, size_t at) {
    unsigned char before = at ? text.ptr[at - 1] : ' ';
    return !ascii_is_alnum(before) && span_find_byte(SPAN("\\/.:@-_"), 0, before) == NO_OFFSET;
}

/* "\\host\share" */
static size_t at_backslash(const struct finder *finder, size_t at) {
    span text = finder->text;
    if (span_at(text, at + 1) != '\\' || !ascii_is_alnum(span_at(text, at + 2)) ||
        !starts_word(text, at))
        return at;
    span path = extent(text, at);
    struct url_parts parts = url_split(path);
    bool has_share = span_at(parts.rest, 0) == '\\' && parts.rest.len > 1 &&
                     parts.rest.ptr[1] != '\\' && parts.host.len > 1;
    return has_share ? take(finder, at, NO_SPAN) : at + path.len;
}

static size_t at_www(const struct finder *finder, size_t at) {
    bool is_host =
        starts_word(finder->text, at) && ascii_is_alnum(span_at(finder->text, at + strlen("www.")));
    return is_host ? take(finder, at, SPAN("http://")) : at;
}

static void at_address(const struct finder *finder, size_t at) {
    SCRATCH_ARENA(scratch, finder->analysis->arena->budget);
    struct analysis passing = *finder->analysis;
    passing.arena = &scratch;
    address_report(&passing, finder->text, at, finder->role);
    arena_free(&scratch);
}

void text_analyse(const struct analysis *analysis) {
    if (!analysis->facts)
        return;
    bool macro = strcmp(analysis->document.part->origin, "vba-source") == 0;
    struct finder finder = {analysis, analysis_bytes(analysis), macro ? ROLE_MACRO : ROLE_TEXT};
    span text = finder.text;
    shortcut_analyse(analysis);
    size_t www = span_ifind(text, 0, SPAN("www."));
    for (size_t at = 0, end;; at = size_max(end, at + 1)) {
        if (www < at)
            www = span_ifind(text, at, SPAN("www."));
        end = at = span_skip_to(span_sub(text, 0, www), at, ':', '@', '\\', '\\');
        if (at == text.len)
            return;
        if (at == www)
            end = at_www(&finder, at);
        else if (text.ptr[at] == ':')
            end = at_colon(&finder, at);
        else if (text.ptr[at] == '\\')
            end = at_backslash(&finder, at);
        else
            at_address(&finder, at);
    }
}
