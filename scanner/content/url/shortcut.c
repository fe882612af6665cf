#include "scanner/content/url/shortcut.h"

#include "scanner/base/charset.h"
#include "scanner/base/loose_line.h"
#include "scanner/base/simd.h"
#include "scanner/content/html/tokenizer.h"
#include "scanner/content/url.h"
#include "scanner/content/url/target.h"

struct entry {
    span format, key, value;
    span source; /* in the document */
    enum indicator_role role;
};

static void emit(const struct analysis *analysis, const struct entry *entry) {
    struct url_target target = url_target(analysis, entry->value, NO_SPAN);
    size_t offset = span_offset(analysis_bytes(analysis), entry->source);
    struct fact_shortcut fact = {
        .fact = {FACT_SHORTCUT, offset, entry->source, target.remote ? target.inner : NO_SPAN},
        .format = entry->format,
        .key = entry->key,
        .target = entry->value,
        .scheme = target.scheme,
        .remote = target.remote,
        .share = target.share};
    analysis_emit(analysis, &fact.fact);
    url_analyse(analysis, &(struct url_use){.text = entry->value,
                                            .offset = offset,
                                            .role = entry->role,
                                            .element = SPAN("shortcut"),
                                            .attribute = entry->key});
}

/* The next line that is not blank, trimmed; an empty span at the end. */
static span next_line(span *rest) {
    span line = NO_SPAN;
    while (rest->len && !line.len)
        line = span_trim(loose_cut_line(rest));
    return line;
}

/* Windows' reader of INI files drops a pair of quotes, and sections named *.W are in UTF-7. */
static span ini_value(struct arena *arena, span value, span section) {
    value = span_trim(value);
    if (value.len > 1 && (value.ptr[0] == '"' || value.ptr[0] == '\'') &&
        value.ptr[value.len - 1] == value.ptr[0])
        value = span_between(value, 1, value.len - 1);
    if (!span_iends(section, SPAN(".w")))
        return value;
    struct buf text = buf_on(arena);
    charset_decode(&text, "UTF-7", value);
    return buf_span(&text);
}

static span section_format(span section) {
    if (span_istarts(section, SPAN("InternetShortcut")))
        return SPAN("url");
    return span_ieq(section, SPAN("Shell")) || span_ieq(section, SPAN(".ShellClassInfo"))
               ? SPAN("scf")
               : NO_SPAN;
}

static void read_ini(const struct analysis *analysis, span text) {
    static const span keys[] = {SPAN_INIT("url"), SPAN_INIT("iconfile"), SPAN_INIT("iconresource"),
                                SPAN_INIT("workingdirectory")};
    span section = NO_SPAN;
    for (span line; (line = next_line(&text)).len;) {
        span rest = line;
        if (line.ptr[0] == '[') {
            rest = span_from(line, 1);
            section = span_trim(span_cut(&rest, ']'));
            continue;
        }
        span key = span_trim(span_cut(&rest, '=')), format = section_format(section);
        for (size_t i = 0; format.len && i < COUNT_OF(keys); i++)
            if (span_ieq(key, keys[i]))
                emit(analysis,
                     &(struct entry){format, keys[i], ini_value(analysis->arena, rest, section),
                                     line, i ? ROLE_LOADED : ROLE_LINK});
    }
}

/* The lines "WEB" and "1" may stand before the URL. */
static void read_query(const struct analysis *analysis, span text) {
    span line = next_line(&text);
    if (span_ieq(line, SPAN("WEB")))
        line = next_line(&text);
    if (line.len == 1)
        line = next_line(&text);
    if (line.len)
        emit(analysis, &(struct entry){SPAN("iqy"), SPAN("query"), line, line, ROLE_LOADED});
}

/* XML's character data: references are replaced, and the marks of CDATA sections dropped. */
static span character_data(struct arena *arena, span content) {
    struct buf text = buf_on(arena);
    if (span_starts(content, SPAN("<![CDATA["))) {
        content = span_from(content, strlen("<![CDATA["));
        return span_cut(&content, ']');
    }
    html_decode(&text, span_cut(&content, '<'), DECODE_REFERENCES);
    return span_trim(buf_span(&text));
}

static void read_library(const struct analysis *analysis, span text) {
    static const span keys[] = {SPAN_INIT("url"), SPAN_INIT("iconreference")};
    for (size_t at = 0; (at = span_find_byte(text, at, '<')) != NO_OFFSET;) {
        size_t close = span_skip_to(text, at + 1, '>', '<', '<', '<');
        span tag = span_between(text, at + 1, close);
        span name = span_sub(tag, 0, span_skip_to(tag, 0, ' ', '\t', '\r', '\n'));
        span local_name = span_from(name, span_find_byte(name, 0, ':') + 1);
        at = close;
        for (size_t i = 0; span_at(tag, 0) != '/' && i < COUNT_OF(keys); i++) {
            if (!span_ieq(local_name, keys[i]))
                continue;
            at = size_min(span_find(text, close, SPAN("</")), text.len);
            span content = span_trim(span_between(text, close + 1, at));
            emit(analysis,
                 &(struct entry){SPAN("library"), keys[i], character_data(analysis->arena, content),
                                 content, ROLE_LOADED});
        }
    }
}

static bool is_library(span text) {
    span head = span_sub(text, 0, 512);
    return span_at(span_trim(head), 0) == '<' &&
           (span_find(head, 0, SPAN("libraryDescription")) != NO_OFFSET ||
            span_find(head, 0, SPAN("searchConnectorDescription")) != NO_OFFSET);
}

enum shortcut_kind shortcut_named(span name) {
    while (span_ends(name, SPAN(".")) || span_ends(name, SPAN(" ")))
        name.len--;
    if (span_iends(name, SPAN(".iqy")))
        return SHORTCUT_QUERY;
    if (span_iends(name, SPAN("-ms")))
        return SHORTCUT_LIBRARY;
    return span_iends(name, SPAN(".url")) || span_iends(name, SPAN(".scf")) ||
                   span_iends(name, SPAN(".website"))
               ? SHORTCUT_INI
               : SHORTCUT_NONE;
}

void shortcut_analyse(const struct analysis *analysis) {
    span text = analysis_bytes(analysis);
    enum shortcut_kind named = shortcut_named(analysis->name);
    if (span_starts(text, SPAN("\xEF\xBB\xBF")))
        text = span_from(text, 3);
    span rest = text, first = next_line(&rest);
    bool opens_section = span_starts(first, SPAN("[")) && span_ends(first, SPAN("]"));
    /* Windows goes by the name, so a start in one format must not rule out another. */
    if (named == SHORTCUT_QUERY ||
        (span_ieq(first, SPAN("WEB")) && span_eq(next_line(&rest), SPAN("1"))))
        read_query(analysis, text);
    if (named == SHORTCUT_LIBRARY || is_library(text))
        read_library(analysis, text);
    if (opens_section || named == SHORTCUT_INI)
        read_ini(analysis, text);
}
