/* URLs in attributes: which of them are references (RFC 2557 §8.2), and what each is used for. */
#include "scanner/content/page/parts.h"

enum { LINK_TEXT_LIMIT = 512 };

struct purpose {
    enum reference_kind kind;
    enum indicator_role role;
};

static const struct purpose embedded = {REFERENCE_EMBEDS, ROLE_LOADED};
static const struct purpose followed = {REFERENCE_NAVIGATES, ROLE_LINK};
static const struct purpose fetched = {REFERENCE_NAVIGATES, ROLE_LOADED};
static const struct purpose listed = {REFERENCE_LISTS, ROLE_LOADED};

static void pass_reference(struct page *page, enum reference_kind kind, const struct url_use *use) {
    if (!page->analysis->host->reference || page->references == REFERENCES_REPEAT)
        return;
    if (page->references == REFERENCES_LIST) {
        if (kind == REFERENCE_BASE)
            return;
        kind = REFERENCE_LISTS;
    }
    struct content_reference reference = {
        .kind = kind, .uri = use->text, .element = use->element, .offset = use->offset};
    page->analysis->host->reference(page->analysis, &reference);
}

static bool leaves_document(span url) {
    return url.len && url.ptr[0] != '#';
}

static void add_setting(const struct page *page, struct url_use *use) {
    use->text = span_trim(use->text);
    use->base = page->base;
    use->in_svg = page->svg_depth;
}

void links_refer(struct page *page, enum reference_kind kind, struct url_use *use) {
    add_setting(page, use);
    if (!leaves_document(use->text))
        return;
    pass_reference(page, kind, use);
    if (page->scanning)
        url_analyse(page->analysis, use);
}

void page_load(struct page *page, span url, span source, span element, span attribute) {
    links_refer(page, REFERENCE_LISTS,
                &(struct url_use){.text = url,
                                  .offset = page_offset(page, source),
                                  .role = ROLE_LOADED,
                                  .element = element,
                                  .attribute = attribute});
}

void links_text(struct page *page, span text, bool verbatim) {
    struct buf *collected = &page->link.text;
    if (!collected->len)
        while (text.len && ascii_is_space(text.ptr[0]))
            text = span_from(text, 1);
    if (collected->len < LINK_TEXT_LIMIT)
        page_add_text(page, collected, utf8_prefix(text, 8 * LINK_TEXT_LIMIT), verbatim);
}

void links_close(struct page *page) {
    struct open_link *link = &page->link;
    if (!link->open)
        return;
    link->open = false;
    link->use.link_text = utf8_prefix(span_trim(buf_span(&link->text)), LINK_TEXT_LIMIT);
    url_analyse(page->analysis, &link->use);
    link->text.len = 0;
}

static void open_link(struct page *page, const struct token *tag, struct url_use *use) {
    links_close(page);
    add_setting(page, use);
    if (!leaves_document(use->text))
        return;
    pass_reference(page, REFERENCE_NAVIGATES, use);
    if (!page->scanning)
        return;
    if (tag_has(tag, ATTRIBUTE_DOWNLOAD))
        use->download = page_value(page, tag->attributes[ATTRIBUTE_DOWNLOAD].value);
    page->link.use = *use;
    page->link.open = true;
    if (tag->element == ELEMENT_AREA)
        links_close(page);
}

static void set_base(struct page *page, struct url_use *use) {
    add_setting(page, use);
    pass_reference(page, REFERENCE_BASE, use);
    if (!page->scanning || !use->text.len)
        return;
    url_analyse(page->analysis, use);
    /* One that names no place may be a decoy, standing where browsers ignore it. */
    if (!page->base_names_place)
        page_set_base(page, use->text);
}

static struct purpose link_purpose(struct page *page, const struct token *tag) {
    static const span fetching[] = {
        SPAN_INIT("preload"),       SPAN_INIT("prefetch"),       SPAN_INIT("prerender"),
        SPAN_INIT("modulepreload"), SPAN_INIT("manifest"),       SPAN_INIT("import"),
        SPAN_INIT("file-list"),     SPAN_INIT("edit-time-data"), SPAN_INIT("ole-object-data"),
        SPAN_INIT("themedata"),     SPAN_INIT("datastoreitem"),  SPAN_INIT("colorschememapping"),
    };
    struct purpose purpose = followed;
    span relations = TAG_VALUE(page, tag, "rel");
    for (span word; (word = next_word(&relations)).len;) {
        if (span_ieq(word, SPAN("stylesheet")) || span_ieq(word, SPAN("icon")))
            return embedded;
        if (span_in(word, fetching, COUNT_OF(fetching)) || span_icontains(word, SPAN("-icon")))
            purpose = fetched;
    }
    return purpose;
}

static struct purpose href_purpose(struct page *page, const struct token *tag) {
    switch (tag->element) {
    case ELEMENT_LINK:
        return link_purpose(page, tag);
    case ELEMENT_IMAGE:
    case ELEMENT_USE:
    case ELEMENT_SCRIPT:
        return page->svg_depth ? embedded : followed;
    case ELEMENT_FEIMAGE:
    case ELEMENT_ATTACHEDTEMPLATE:
    case ELEMENT_OLEOBJECT:
        return fetched;
    default:
        return followed;
    }
}

/* Candidates are a URL and its descriptors, parted by commas (HTML §4.8.4.3.10). */
static void read_srcset(struct page *page, enum reference_kind kind, struct url_use use) {
    span list = use.text, rest = list;
    size_t offset = use.offset;
    bool in_place = !use.raw.ptr;
    use.raw = NO_SPAN;
    while (rest.len) {
        while (span_at(rest, 0) == ',' || ascii_is_space(span_at(rest, 0)))
            rest = span_from(rest, 1);
        use.text = next_word(&rest);
        bool described = !span_ends(use.text, SPAN(","));
        while (span_ends(use.text, SPAN(",")))
            use.text.len--;
        use.offset = offset + (in_place ? span_offset(list, use.text) : 0);
        links_refer(page, kind, &use);
        for (bool nested = false; described && rest.len; rest = span_from(rest, 1)) {
            if (rest.ptr[0] == ',' && !nested)
                break;
            nested = rest.ptr[0] == '(' || (nested && rest.ptr[0] != ')');
        }
    }
}

static struct purpose attribute_purpose(enum attribute kind) {
    switch (kind) {
    case ATTRIBUTE_SRC:
    case ATTRIBUTE_POSTER:
    case ATTRIBUTE_BACKGROUND:
    case ATTRIBUTE_DATA:
        return embedded;
    case ATTRIBUTE_ACTION:
        return (struct purpose){REFERENCE_NAVIGATES, ROLE_FORM};
    case ATTRIBUTE_FORMACTION:
        return (struct purpose){REFERENCE_LISTS, ROLE_FORM};
    case ATTRIBUTE_LONGDESC:
    case ATTRIBUTE_PING:
    case ATTRIBUTE_FOLDER:
        return (struct purpose){REFERENCE_LISTS, ROLE_LINK};
    default:
        return listed;
    }
}

/* Other elements use these names for values that are no URL. */
static bool holds_url(const struct token *tag, enum attribute kind) {
    switch (kind) {
    case ATTRIBUTE_DATA:
        return tag->element == ELEMENT_OBJECT;
    case ATTRIBUTE_ACTION:
        return tag->element == ELEMENT_FORM;
    case ATTRIBUTE_FOLDER:
        return tag->element == ELEMENT_A;
    case ATTRIBUTE_ARCHIVE:
        return tag->element == ELEMENT_OBJECT || tag->element == ELEMENT_APPLET;
    default:
        return true;
    }
}

static struct url_use use_of(struct page *page, const struct token *tag, span name, span raw) {
    span text = page_value(page, raw);
    size_t blanks = span_skip_space(raw, 0);
    return (struct url_use){.text = text.ptr == raw.ptr ? span_from(raw, blanks) : text,
                            .raw = text.ptr == raw.ptr ? NO_SPAN : raw,
                            .offset = page_offset(page, span_from(raw, blanks)),
                            .role = ROLE_LOADED,
                            .element = page_element(page, tag),
                            .attribute = name};
}

void links_attribute(struct page *page, const struct token *tag, enum attribute kind,
                     const struct tag_attribute *attribute) {
    if (!holds_url(tag, kind))
        return;
    /* Only XML can bind XLink to another prefix. */
    if (kind == ATTRIBUTE_PREFIX_HREF)
        kind = page->xml ? ATTRIBUTE_XLINK_HREF : ATTRIBUTE_O_HREF;
    struct url_use use = use_of(page, tag, attribute_name(kind), attribute->value);
    bool href = kind == ATTRIBUTE_HREF || kind == ATTRIBUTE_XLINK_HREF;
    if (kind == ATTRIBUTE_SRCSET || kind == ATTRIBUTE_IMAGESRCSET) {
        read_srcset(page, kind == ATTRIBUTE_SRCSET ? REFERENCE_EMBEDS : REFERENCE_LISTS, use);
    } else if (kind == ATTRIBUTE_HREF && tag->element == ELEMENT_BASE) {
        set_base(page, &use);
    } else if (href && (tag->element == ELEMENT_A || tag->element == ELEMENT_AREA)) {
        use.role = ROLE_LINK;
        open_link(page, tag, &use);
    } else {
        struct purpose purpose = href ? href_purpose(page, tag) : attribute_purpose(kind);
        use.role = purpose.role;
        links_refer(page, purpose.kind, &use);
        if (kind == ATTRIBUTE_FORMACTION && page->scanning)
            forms_add_target(page, tag, attribute->value);
    }
}

/* The URL in the rest of a refresh's content, after its delay (HTML §4.2.5.3). */
static span refresh_url(span rest) {
    rest = span_trim(rest);
    if (span_at(rest, 0) == ';' || span_at(rest, 0) == ',')
        rest = span_trim(span_from(rest, 1));
    if (span_istarts(rest, SPAN("url"))) {
        span value = span_trim(span_from(rest, 3));
        if (span_at(value, 0) != '=')
            return rest;
        rest = span_trim(span_from(value, 1));
    }
    unsigned char quote = span_at(rest, 0);
    return quote == '"' || quote == '\'' ? span_between(rest, 1, span_find_byte(rest, 1, quote))
                                         : rest;
}

static void read_refresh(struct page *page, const struct token *tag) {
    span content = span_trim(TAG_VALUE(page, tag, "content"));
    size_t digits = 0, delay = 0;
    while (ascii_is_digit(span_at(content, digits)))
        digits++;
    span_to_size(span_sub(content, 0, digits), &delay);
    while (ascii_is_digit(span_at(content, digits)) || span_at(content, digits) == '.')
        digits++;
    span url = refresh_url(span_from(content, digits));
    bool in_place = span_offset(tag->source, url) != NO_OFFSET;
    links_refer(page, REFERENCE_NAVIGATES,
                &(struct url_use){.text = url,
                                  .offset = page_offset(page, in_place ? url : tag->source),
                                  .role = ROLE_LOADED,
                                  .element = SPAN("meta"),
                                  .attribute = SPAN("content")});
    if (!page->scanning)
        return;
    span own = page->analysis->document.part->location;
    struct target target = page_target(page, url);
    struct fact_refresh fact = {.fact = page_fact(page, FACT_REFRESH, tag->source),
                                .delay = delay,
                                .in_noscript = page->in_noscript,
                                .self = !leaves_document(url) || span_eq(url, own),
                                TARGET_VALUES(target)};
    if (target.remote)
        fact.fact.subject = target.target;
    page->has_refresh = true;
    analysis_emit(page->analysis, &fact.fact);
}

static void read_param(struct page *page, const struct token *tag) {
    static const span sources[] = {SPAN_INIT("movie"),    SPAN_INIT("src"),  SPAN_INIT("url"),
                                   SPAN_INIT("filename"), SPAN_INIT("data"), SPAN_INIT("dataurl"),
                                   SPAN_INIT("location"), SPAN_INIT("code")};
    if (span_in(TAG_VALUE(page, tag, "name"), sources, COUNT_OF(sources)))
        page_load(page, TAG_VALUE(page, tag, "value"), tag->source, SPAN("param"), SPAN("value"));
}

void links_element(struct page *page, const struct token *tag) {
    if (tag->element == ELEMENT_PARAM)
        read_param(page, tag);
    else if (tag->element == ELEMENT_APPLET)
        page_load(page, TAG_VALUE(page, tag, "code"), tag->source, SPAN("applet"), SPAN("code"));
    else if (tag->element == ELEMENT_META &&
             span_ieq(span_trim(TAG_VALUE(page, tag, "http-equiv")), SPAN("refresh")))
        read_refresh(page, tag);
}
