#include "scanner/content/views.h"

#include "scanner/base/charset.h"
#include "scanner/base/lanes.h"
#include "scanner/base/view.h"

static const char browsers_iso2022[] = "ISO-2022-JP as in browsers";

struct chooser {
    struct views views;
    span bytes;
    bool ascii;
    bool has_ascii_view;
    bool may_hide; /* a mark that steers scripts and styles follows a byte over 127 */
    const char *first_label;
};

static bool is(const char *charset, const char *name) {
    return charset[0] == name[0] && strcmp(charset, name) == 0;
}

/* What readers take a label to mean, where that is not what it says. */
static const char *as_read(const char *charset, span bytes) {
    if (is(charset, "US-ASCII") || is(charset, "ISO-8859-1"))
        return "windows-1252";
    if (is(charset, "GB2312"))
        return "GBK";
    if (is(charset, "UTF-16") || is(charset, "ISO-10646-UCS-2"))
        return span_at(bytes, 0) == 0 || span_at(bytes, 0) == 0xfe ? "UTF-16BE" : "UTF-16LE";
    return charset;
}

/* Whether ASCII bytes are ASCII text here: always, or because nothing shifts out of it. */
static bool keeps_ascii(const char *charset, span bytes) {
    if (charset[0] == 'I' && strncmp(charset, "ISO-2022", 8) == 0)
        return span_skip_to(bytes, 0, 0x1b, 0x0e, 0x0f, 0x0f) == bytes.len;
    return charset_extends_ascii(charset);
}

LANES_INLINE lane_mask precedes_mark(lanes bytes, lanes next) {
    return (bytes >= 0x80) & ((next == '\\') | (next == '`'));
}

static bool has_mark_after_high(span bytes, size_t at) {
    enum { STRETCH = 512 }; /* ASCII is passed more quickly between these */
    for (; at < bytes.len; at = span_skip_ascii(bytes, at + STRETCH)) {
        span stretch = span_sub(bytes, at, STRETCH + 1);
        if (lanes_find(stretch, 0, precedes_mark) < stretch.len)
            return true;
    }
    return false;
}

/* `charset` keeps ASCII. In Shift_JIS and its like, a byte over 127 can swallow a backslash. */
static bool repeats_markup(const struct chooser *chooser, const char *charset) {
    if (!chooser->has_ascii_view || !chooser->may_hide)
        return chooser->has_ascii_view;
    if (charset_hides_ascii(charset))
        return false;
    for (size_t i = 0; i < chooser->views.count; i++) {
        const char *earlier = chooser->views.items[i].charset;
        if (charset_extends_ascii(earlier) && !charset_hides_ascii(earlier))
            return true;
    }
    return false;
}

static void add_view(struct chooser *chooser, const char *charset) {
    struct views *views = &chooser->views;
    for (size_t i = 0; i < views->count; i++)
        if (is(views->items[i].charset, charset))
            return;
    bool ascii_view = keeps_ascii(charset, chooser->bytes);
    if (ascii_view && chooser->has_ascii_view && chooser->ascii)
        return;
    /* The last place is kept for the view without NULs. */
    if (views->count == MOST_VIEWS - 1) {
        views->overflowed = true;
        return;
    }
    bool same_markup = ascii_view && repeats_markup(chooser, charset);
    views->items[views->count++] = (struct view){
        .charset = charset,
        .converts = !ascii_view || !(chooser->ascii || is(charset, "UTF-8")),
        .same_markup = same_markup,
    };
    chooser->has_ascii_view |= ascii_view;
}

static void add_label(struct chooser *chooser, const char *charset) {
    if (!charset)
        return;
    charset = as_read(charset, chooser->bytes);
    if (!chooser->first_label)
        chooser->first_label = charset;
    chooser->views.labels_disagree |= !is(chooser->first_label, charset);
    add_view(chooser, charset);
}

/* iconv and Python know more names than ICU. Where a name shows a family in which markup would
 * hide, this gives a member of it. */
static const char *nearest_charset(span label) {
    static const struct {
        span mark;
        const char *charset;
    } families[] = {
        {SPAN_INIT("ebcdic"), "IBM037"},    {SPAN_INIT("ibm"), "IBM037"},
        {SPAN_INIT("osf1002"), "IBM037"},   {SPAN_INIT("cp"), "IBM037"},
        {SPAN_INIT("500v1"), "IBM037"},     {SPAN_INIT("1140"), "IBM037"},
        {SPAN_INIT("2022"), "ISO-2022-JP"}, {SPAN_INIT("hz"), "HZ-GB-2312"},
        {SPAN_INIT("u7"), "UTF-7"},
    };
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (span_icontains(label, families[i].mark))
            return families[i].charset;
    return NULL;
}

/* A label that could be read as ASCII cannot be right in naming UTF-16, so browsers pass over it.
 */
static void add_own_label(struct chooser *chooser, span label) {
    const char *charset = label.len ? charset_canonical(label) : NULL;
    if (charset && charset_has_crlf(charset))
        add_label(chooser, charset);
}

/* Browsers honour a late meta element, and pass over one that is only quoted. */
static void add_named_anywhere(struct chooser *chooser) {
    span last = NO_SPAN;
    size_t at = 0;
    for (span label; (label = charset_next_named(chooser->bytes, &at)).ptr; last = label) {
        const char *charset = span_ieq(label, last) ? NULL : charset_canonical(label);
        charset = charset ? as_read(charset, chooser->bytes) : NULL;
        if (charset && charset_extends_ascii(charset) && !repeats_markup(chooser, charset))
            add_view(chooser, charset);
    }
}

/* A label can be a decoy, and a script or frame takes its charset from the page that loads it. */
static void add_shifted_views(struct chooser *chooser) {
    span bytes = chooser->bytes;
    if (span_find(bytes, 0, SPAN("\x1b(")) == NO_OFFSET &&
        span_find(bytes, 0, SPAN("\x1b$")) == NO_OFFSET)
        return;
    add_view(chooser, "ISO-2022-JP");
    if (!iso2022_is_regular(bytes))
        add_view(chooser, browsers_iso2022);
}

static const char *guess_unmarked(span bytes) {
    if (span_starts(bytes, SPAN("+/v")))
        return "UTF-7";
    if (bytes.len < 4 || !bytes.ptr[0] != !bytes.ptr[2] || !bytes.ptr[1] != !bytes.ptr[3] ||
        !bytes.ptr[0] == !bytes.ptr[1])
        return NULL;
    return bytes.ptr[0] ? "UTF-16LE" : "UTF-16BE";
}

struct views views_choose(span bytes, const span *labels, size_t label_count, unsigned classes,
                          bool first_only) {
    size_t bom_length;
    size_t plain = span_skip_plain(bytes, 0);
    size_t high = span_skip_ascii(bytes, plain);
    struct chooser chooser = {.bytes = bytes, .ascii = high == bytes.len};
    chooser.may_hide =
        !first_only && classes & ~(1U << CLASS_TEXT) && has_mark_after_high(bytes, high);
    add_label(&chooser, charset_from_bom(bytes, &bom_length));
    const char *nearest = NULL;
    for (size_t i = 0; i < label_count; i++) {
        if (i && span_ieq(labels[i], labels[i - 1]))
            continue;
        const char *charset = charset_canonical(labels[i]);
        add_label(&chooser, charset);
        nearest = charset || nearest ? nearest : nearest_charset(labels[i]);
    }
    /* Browsers honour a late meta element too, and escapes can hide markup behind it. */
    bool escapes = classes & ~(1U << CLASS_TEXT) && span_find_byte(bytes, plain, 0x1b) != NO_OFFSET;
    if (classes & 1U << CLASS_HTML)
        add_own_label(&chooser, escapes ? charset_from_meta_in(bytes) : charset_from_meta(bytes));
    if (classes & (1U << CLASS_XML | 1U << CLASS_HTML))
        add_own_label(&chooser, charset_from_xml_declaration(bytes));
    if (classes & 1U << CLASS_CSS)
        add_own_label(&chooser, charset_from_css_rule(bytes));

    const char *guess = guess_unmarked(bytes);
    if (guess)
        add_view(&chooser, guess);
    if (!chooser.views.count)
        add_view(&chooser,
                 chooser.ascii || utf8_find_invalid(bytes) == NO_OFFSET ? "UTF-8" : "windows-1252");
    if (first_only)
        return chooser.views;
    if (chooser.may_hide && !bom_length && classes & 1U << CLASS_HTML)
        add_named_anywhere(&chooser);
    /* With no label, browsers guess. */
    if (chooser.may_hide && !chooser.first_label && !guess &&
        !is(chooser.views.items[0].charset, "UTF-8")) {
        add_view(&chooser, "Shift_JIS");
        add_view(&chooser, "GBK");
    }
    /* EBCDIC has its letters above 127. */
    if (nearest && !(chooser.ascii && is(nearest, "IBM037")))
        add_view(&chooser, nearest);
    if (escapes && !bom_length)
        add_shifted_views(&chooser);
    /* Browsers keep NULs, and only a byte order mark is sure to turn them from ASCII. */
    bool nuls = span_find_byte(bytes, plain, 0) != NO_OFFSET;
    if (!chooser.has_ascii_view && !(nuls && bom_length))
        add_view(&chooser, "UTF-8");
    if (nuls)
        chooser.views.items[chooser.views.count++] = (struct view){.converts = true};
    return chooser.views;
}

bool view_open(const struct view *view, const struct region *source, struct arena *arena,
               struct region *text) {
    *text = region_slice(source, 0, source->bytes.len);
    if (!view->converts)
        return true;
    if (view->charset == browsers_iso2022)
        return view_of_iso2022(arena, source, text);
    return view->charset ? charset_view(arena, view->charset, source, text)
                         : view_without(arena, source, SPAN("\0"), text);
}

span view_name(const struct view *view) {
    return view->charset ? span_cstr(view->charset) : SPAN("without NULs");
}
