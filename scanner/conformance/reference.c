#include "scanner/conformance/reference.h"

#include "scanner/base/charset.h"
#include "scanner/base/simd.h"
#include "scanner/conformance/index.h"
#include "scanner/conformance/label.h"
#include "scanner/conformance/match.h"
#include "scanner/conformance/reach.h"
#include "scanner/conformance/reference_syntax.h"

enum {
    /* A base element that comes later than this does not apply to the references before it. */
    MOST_WAITING = 1 << 14,
    /* Of each kind. Further references that match nothing are still checked and counted, but the
     * graph merges them into one entry for each part. */
    MOST_UNMATCHED_EDGES = 10000,
    USUAL_URI = 256, /* a longer one counts as several */
};

struct waiting_reference {
    struct site site;
    size_t start, len; /* in the waiting text */
    unsigned uses;
};

struct edge {
    struct match match;
    size_t index; /* in the report's references */
};

static unsigned uses_of(const struct content_reference *reference) {
    static const struct {
        span element;
        enum use use;
    } loaders[] = {
        {SPAN_INIT("img"), USE_IMAGE},       {SPAN_INIT("css"), USE_STYLE},
        {SPAN_INIT("link"), USE_STYLE},      {SPAN_INIT("script"), USE_SCRIPT},
        {SPAN_INIT("iframe"), USE_DOCUMENT}, {SPAN_INIT("frame"), USE_DOCUMENT},
        {SPAN_INIT("object"), USE_DOCUMENT}, {SPAN_INIT("embed"), USE_DOCUMENT},
        {SPAN_INIT("image"), USE_IMAGE},     {SPAN_INIT("input"), USE_IMAGE},
        {SPAN_INIT("source"), USE_IMAGE},    {SPAN_INIT("video"), USE_IMAGE},
    };
    if (reference->kind != REFERENCE_EMBEDS)
        return reference->kind == REFERENCE_LISTS ? USE_LISTED : USE_LINKED;
    for (size_t i = 0; i < COUNT_OF(loaders); i++)
        if (span_eq(reference->element, loaders[i].element))
            return USE_EMBEDDED | loaders[i].use;
    return USE_EMBEDDED;
}

static struct reference *add_to_graph(struct conformance *conformance, struct reference reference) {
    struct reference *added = BUF_PUSH(&conformance->report->references, struct reference);
    if (added) {
        *added = reference;
        added->from = conformance->waiting.source->entity->part;
    }
    return added;
}

/* NULL in a flood, or without memory. */
static const struct edge *add_edge(struct conformance *conformance, const struct match *match,
                                   struct table_key key, bool embedding) {
    struct waiting *waiting = &conformance->waiting;
    span uri = key.text;
    const struct node *target = match->target;
    size_t *listed = &conformance->unmatched_edges[embedding];
    size_t weight = target ? 0 : 1 + uri.len / USUAL_URI;
    if (*listed + weight > MOST_UNMATCHED_EDGES) {
        waiting->unlisted[embedding][match->status]++;
        return NULL;
    }
    *listed += weight;
    bool is_key = target && span_eq(target->keys[LABEL_LOCATION], uri);
    key.text = uri = is_key ? target->keys[LABEL_LOCATION] : arena_copy(conformance->arena, uri);
    struct edge *edge = ARENA_NEW(conformance->arena, struct edge);
    struct table_entry *entry =
        edge && uri.ptr ? table_put_hashed(&waiting->edges[embedding], &key) : NULL;
    if (!entry)
        return NULL;
    *edge = (struct edge){*match, BUF_COUNT(&conformance->report->references, struct reference)};
    struct reference reference = {.to = target ? target->entity->part : NULL,
                                  .status = match->status,
                                  .embedding = embedding,
                                  .uri = uri,
                                  .count = 1};
    if (add_to_graph(conformance, reference))
        entry->value = edge;
    return entry->value;
}

/* Where a reference leads. */
struct course {
    span uri; /* absent if it could not be resolved */
    struct match match;
    const struct edge *edge; /* may be NULL */
    bool name_tried;         /* an earlier reference has reached all that its file name can */
};

static void follow_again(struct conformance *conformance, unsigned uses, struct course *course) {
    struct reference *listed =
        BUF_ITEMS(&conformance->report->references, struct reference) + course->edge->index;
    listed->count += !(uses & USE_LISTED);
    course->uri = listed->uri;
    course->match = course->edge->match;
    course->name_tried = true;
}

/* Matches each distinct URI of a part once. */
static void follow(struct conformance *conformance, span reference, unsigned uses,
                   struct course *course) {
    struct waiting *waiting = &conformance->waiting;
    bool embedding = uses & USE_EMBEDDED;
    span uri = course->uri = match_absolute(conformance, waiting->source, BASIS_RFC,
                                            waiting->source->base_element, reference);
    struct table_key key = table_key(conformance->arena, uri);
    course->edge = uri.ptr ? table_get_hashed(&waiting->edges[embedding], &key) : NULL;
    bool name_tried = course->edge && embedding;
    if (course->edge) {
        follow_again(conformance, uses, course);
    } else if (uri.ptr) {
        course->match = match_find(conformance, waiting->source, &key, embedding);
        if (!(uses & USE_LISTED) && (course->match.target || !scheme_is_inline(uri_scheme(uri))))
            course->edge = add_edge(conformance, &course->match, key, embedding);
    }
    course->name_tried = name_tried;
}

static void compare_basis(struct conformance *conformance, const struct waiting_reference *item,
                          span reference, const struct node *target, enum basis basis) {
    struct node *source = conformance->waiting.source;
    span uri = match_absolute(conformance, source, basis, source->base_element, reference);
    struct table_key key = table_key(conformance->arena, uri);
    struct node *found = scope_find(source->scope, LABEL_LOCATION + (unsigned)basis, &key);
    if (found == target || !uri.ptr)
        return;
    reach_add(conformance, source, found, item->uses, REACH_LENIENT);
    if (item->uses & USE_LISTED)
        return;
    bool content_base = basis == BASIS_CONTENT_BASE;
    DEVIATE(conformance->report, content_base ? CHECK_BASE_CHANGES_MATCH : CHECK_REF_BASE_AMBIGUOUS,
            item->site, "The reference %s finds %s%s, but would find %s%s if %s.", QUOTE(reference),
            target ? "part " : "nothing", target ? node_path(target) : "",
            found ? "part " : "nothing", found ? node_path(found) : "",
            content_base ? "Content-Base were honoured" : "a relative location were a base");
}

/* Writers often get a URL's folder or host wrong in one of the two places that hold it. That is
 * no match in any reader, but it explains why a part is there. */
static void reach_by_file_name(struct conformance *conformance, struct node *source, span uri) {
    span name = uri_file_name(label_near_key(conformance, LABEL_LOCATION, uri));
    const struct bearers *bearers = index_find(&source->scope->members, LABEL_FILE_NAME, name);
    if (bearers) {
        reach_add(conformance, source, bearers->first, 0, REACH_LENIENT);
        reach_add(conformance, source, bearers->last, 0, REACH_LENIENT);
    }
}

static void settle(struct conformance *conformance, const struct waiting_reference *item,
                   span reference, const struct course *course) {
    struct node *source = conformance->waiting.source;
    const struct match *match = &course->match;
    if (!(item->uses & USE_LISTED))
        match_report(conformance, match, item->site, course->uri);
    reach_add(conformance, source, match->target, item->uses, REACH_SURE);
    bool sure = match->note == CHECK_REF_CID_VIA_LOCATION || item->uses & USE_LISTED;
    reach_add(conformance, source, match->other, item->uses, sure ? REACH_SURE : REACH_LENIENT);
    if (!source->scope || match_is_by_id(reference))
        return;
    if (!match->target && !match->other && item->uses != USE_LINKED && !course->name_tried)
        reach_by_file_name(conformance, source, course->uri);
    for (enum basis basis = BASIS_RFC + 1; basis < BASES; basis++)
        if (conformance->uses_basis[basis])
            compare_basis(conformance, item, reference, match->target, basis);
}

static void settle_waiting(struct conformance *conformance) {
    struct waiting *waiting = &conformance->waiting;
    struct course course = {0};
    span previous = NO_SPAN;
    FOR_EACH(const struct waiting_reference, item, &waiting->items) {
        if (waiting->text.failed)
            break;
        span reference = span_sub(buf_span(&waiting->text), item->start, item->len);
        /* Style sheets name one sheet of icons many times in a row. */
        if (course.edge && item->uses == item[-1].uses && span_eq(reference, previous))
            follow_again(conformance, item->uses, &course);
        else
            follow(conformance, reference, item->uses, &course);
        if (course.uri.ptr)
            settle(conformance, item, reference, &course);
        previous = reference;
    }
    waiting->items.len = waiting->text.len = 0;
}

void references_close(struct conformance *conformance) {
    struct waiting *waiting = &conformance->waiting;
    settle_waiting(conformance);
    for (size_t embedding = 0; embedding < 2; embedding++) {
        for (enum reference_status status = 0; status <= REFERENCE_EXTERNAL; status++) {
            size_t *count = &waiting->unlisted[embedding][status];
            if (*count)
                add_to_graph(conformance, (struct reference){.status = status,
                                                             .embedding = embedding,
                                                             .uri = SPAN(""),
                                                             .count = *count});
            *count = 0;
        }
        table_free(&waiting->edges[embedding]);
    }
}

/* A place in a charset view or other passing region, as one in the leaf's decoded body. */
static inline struct site lasting_site(const struct node *source, const struct region *region,
                                       size_t offset) {
    for (; region != source->decoded && region->outer; region = region->outer)
        offset = region_outer_offset(region, offset);
    return (struct site){source->entity->part, region, offset};
}

/* RFC 2557 matches the octets that the document has, so the text goes back into its charset. */
static void add_octets(struct buf *out, span text, const char *charset) {
    if (span_skip_ascii(text, 0) < text.len && charset && strcmp(charset, "UTF-8") != 0 &&
        strcmp(charset, "US-ASCII") != 0 && charset_has_crlf(charset))
        charset_encode(out, charset, text);
    else
        buf_add(out, text);
}

static void take_base(struct conformance *conformance, struct node *source, span uri,
                      struct site site, const char *charset) {
    if (source->base_element.ptr) {
        DEVIATE_CLASH(conformance->report, CHECK_REF_BASE_ELEMENT, site, source->base_site,
                      "The base element with %s has no effect after the one with %s.", QUOTE(uri),
                      QUOTE(source->base_element));
        return;
    }
    struct buf octets = buf_on(conformance->arena);
    add_octets(&octets, uri, charset);
    source->base_element = buf_span(&octets);
    source->base_site = lasting_site(source, site.region, site.offset);
    if (!uri_scheme(uri).ptr)
        DEVIATE(conformance->report, CHECK_REF_BASE_ELEMENT, site,
                "The base element has the relative URI %s.", QUOTE(uri));
}

void conformance_add_reference(struct conformance *conformance, const struct mime_entity *leaf,
                               const struct content_reference *reference, struct site site,
                               const char *charset) {
    struct waiting *waiting = &conformance->waiting;
    struct node *source = node_of(conformance, leaf);
    if (waiting->source != source)
        references_close(conformance);
    waiting->source = source;
    site.part = leaf->part;
    span uri = uri_without_fragment(reference->uri);
    if (reference->kind == REFERENCE_BASE) {
        take_base(conformance, source, uri, site, charset);
        return;
    }
    if (reference->kind != REFERENCE_LISTS)
        check_reference_syntax(conformance->report, site, reference->uri,
                               !node_has_type(source, SPAN("text/css")), &conformance->spelling);
    if (!uri.len || (!conformance->has_inline_labels && scheme_is_inline(uri_scheme(uri))))
        return;
    size_t start = waiting->text.len;
    add_octets(&waiting->text, uri, charset);
    struct waiting_reference *item = BUF_PUSH(&waiting->items, struct waiting_reference);
    if (item)
        *item = (struct waiting_reference){lasting_site(source, site.region, site.offset), start,
                                           waiting->text.len - start, uses_of(reference)};
    if (BUF_COUNT(&waiting->items, struct waiting_reference) >= MOST_WAITING)
        settle_waiting(conformance);
}

bool conformance_resolves(struct conformance *conformance, const struct mime_entity *leaf,
                          span reference, span base_element) {
    struct node *source = node_of(conformance, leaf);
    if (!label_afford(conformance, source, base_element))
        return false;
    span base = base_element.len ? uri_without_fragment(base_element) : NO_SPAN;
    span uri =
        match_absolute(conformance, source, BASIS_RFC, base, uri_without_fragment(reference));
    if (!uri.ptr)
        return false;
    struct table_key key = table_key(conformance->arena, uri);
    struct match match = match_find(conformance, source, &key, true);
    return match.target || (match.other && match_is_by_id(uri));
}
