#include "scanner/conformance/match.h"

#include "scanner/base/codec.h"
#include "scanner/conformance/index.h"
#include "scanner/conformance/label.h"

bool match_is_by_id(span uri) {
    return span_at(uri, 3) == ':' &&
           (span_istarts(uri, SPAN("cid")) || span_istarts(uri, SPAN("mid")));
}

span match_absolute(struct conformance *conformance, const struct node *source, enum basis basis,
                    span base_element, span reference) {
    if (match_is_by_id(reference))
        return reference;
    span base = source->bases[basis];
    if (base_element.ptr && !uri_scheme(reference).ptr) {
        if (!label_afford(conformance, source, base_element))
            return NO_SPAN;
        base = label_resolve(conformance, source, base, base_element);
        /* The next resolution overwrites this one. */
        if (base.ptr && base.ptr == conformance->resolved.ptr) {
            conformance->spelling.len = 0;
            buf_add(&conformance->spelling, base);
            base = buf_span(&conformance->spelling);
        }
    }
    return label_resolve(conformance, source, base, reference);
}

struct search {
    struct conformance *conformance;
    struct node *source;
    enum label_kind kind;
    struct table_key key;
    span written; /* the key before an id's escapes were undone */
};

static struct match noted(enum check note, struct node *other, enum label_kind label) {
    return (struct match){.note = note, .other = other, .other_label = label};
}

static bool find_in_reach(const struct search *search, struct match *match) {
    struct node *target = scope_find(search->source->scope, search->kind, &search->key);
    if (!target)
        return false;
    *match = (struct match){.target = target, .note = CHECK_COUNT};
    for (const struct node *outer = target;
         (outer = match->other = scope_find(outer->scope->outer, search->kind, &search->key));) {
        if (node_bodies_differ(search->conformance, target, match->other)) {
            match->note = CHECK_REF_AMBIGUOUS;
            match->other_label = search->kind;
            break;
        }
    }
    return true;
}

static bool share_a_related(const struct node *a, const struct node *b) {
    return a->scope && b->scope && a->scope->outermost == b->scope->outermost;
}

/* The entities of one outermost multipart/related are neighbours in the file, so if any bearer lies
 * outside it, the first or the last does. */
static struct match find_out_of_reach(const struct search *search) {
    const struct node *source = search->source;
    const struct index *indexes[] = {&source->message->entities, &search->conformance->file};
    struct match match = noted(CHECK_COUNT, NULL, search->kind);
    for (size_t i = 0; i < 2 * COUNT_OF(indexes); i++) {
        const struct bearers *bearers =
            index_find_hashed(indexes[i / 2], search->kind, &search->key);
        struct node *other = !bearers ? NULL : i % 2 ? bearers->last : bearers->first;
        if (!other || node_encloses(other, source))
            continue;
        if (other->message == source->message && !share_a_related(source, other))
            return noted(CHECK_RELATED_ABSENT, other, search->kind);
        if (!match.other)
            match = noted(CHECK_REF_OUT_OF_SCOPE, other, search->kind);
    }
    return match;
}

static struct match find(const struct search *search) {
    struct match match = noted(CHECK_COUNT, NULL, search->kind);
    struct node *source = search->source, *other;
    bool by_id = search->kind == LABEL_ID;
    if (find_in_reach(search, &match))
        return match;
    /* A page that is sent by itself may still link to its own label. */
    if (source->keys[search->kind].ptr && span_eq(source->keys[search->kind], search->key.text))
        return (struct match){.target = source, .note = CHECK_COUNT};
    if (by_id && (other = scope_find(source->scope, LABEL_CID_LOCATION, &search->key)))
        return noted(CHECK_REF_CID_VIA_LOCATION, other, LABEL_CID_LOCATION);
    /* Most references that get here are hyperlinks which resemble no label at all. */
    if (!by_id && !search->conformance->file.labels[LABEL_LOCATION].count)
        return match;
    span spelling = label_near_key(search->conformance, search->kind, search->written);
    struct table_key near = span_eq(spelling, search->key.text)
                                ? search->key
                                : table_key(search->conformance->arena, spelling);
    if (!by_id && !index_find_hashed(&search->conformance->file, LABEL_NEAR_LOCATION, &near))
        return match;
    match = find_out_of_reach(search);
    other = scope_find(source->scope, by_id ? LABEL_NEAR_ID : LABEL_NEAR_LOCATION, &near);
    return match.other || !other ? match : noted(CHECK_REF_NEAR_MATCH, other, search->kind);
}

static span unescaped(struct conformance *conformance, span text) {
    conformance->resolved.len = 0;
    percent_decode(&conformance->resolved, text);
    return buf_span(&conformance->resolved);
}

static struct match settled(struct match match, enum reference_status status, enum check note) {
    match.status = match.target ? REFERENCE_RESOLVED : status;
    if (!match.target && match.note == CHECK_COUNT)
        match.note = note;
    return match;
}

static struct match leaving(struct match match, bool embedding) {
    return settled(match, REFERENCE_EXTERNAL, embedding ? CHECK_REF_EXTERNAL : CHECK_COUNT);
}

static struct match find_by_id(struct conformance *conformance, struct node *source, span uri,
                               bool embedding) {
    span id = span_from(uri, strlen("cid:"));
    if (ascii_lower(uri.ptr[0]) == 'm') {
        bool whole_message = span_find_byte(id, 0, '/') == NO_OFFSET;
        const struct message *message = source->message;
        if (!message->id.len || !span_eq(unescaped(conformance, span_cut(&id, '/')), message->id))
            return leaving(noted(CHECK_COUNT, NULL, LABEL_ID), embedding);
        if (whole_message)
            return (struct match){.target = message->node, .note = CHECK_COUNT};
    }
    struct search search = {conformance, source, LABEL_ID,
                            table_key(conformance->arena, unescaped(conformance, id)), id};
    return settled(find(&search), REFERENCE_UNRESOLVED, CHECK_REF_CID_UNRESOLVED);
}

struct match match_find(struct conformance *conformance, struct node *source,
                        const struct table_key *absolute, bool embedding) {
    span uri = absolute->text;
    if (match_is_by_id(uri))
        return find_by_id(conformance, source, uri, embedding);
    struct search search = {conformance, source, LABEL_LOCATION, *absolute, uri};
    struct match match = find(&search);
    if (span_istarts(uri, SPAN("thismessage:")))
        return settled(match, REFERENCE_UNRESOLVED, CHECK_REF_UNRESOLVED);
    return leaving(match, embedding && !scheme_is_inline(uri_scheme(uri)));
}

static const char *explain(enum check note) {
    switch (note) {
    case CHECK_REF_AMBIGUOUS:
        return "also matches, further out and with a different body,";
    case CHECK_REF_CID_VIA_LOCATION:
        return "matches no Content-ID, only the Content-Location of";
    case CHECK_RELATED_ABSENT:
        return "would match if one multipart/related held both this part and";
    case CHECK_REF_OUT_OF_SCOPE:
        return "matches nothing in reach, only a label in another scope, that of";
    case CHECK_REF_NEAR_MATCH:
        return "matches nothing, but differs only in spelling from the label of";
    case CHECK_REF_CID_UNRESOLVED:
        return "matches no Content-ID";
    case CHECK_REF_UNRESOLVED:
        return "matches no part, and has no base from which it could be fetched";
    default:
        return "matches no part, so it would be loaded from outside the file";
    }
}

void match_report(struct conformance *conformance, const struct match *match, struct site site,
                  span absolute) {
    const struct node *other = match->other;
    if (match->note == CHECK_COUNT)
        return;
    if (other)
        DEVIATE_CLASH(conformance->report, match->note, site, label_site(other, match->other_label),
                      "The reference %s %s part %s (%s).", QUOTE(absolute), explain(match->note),
                      node_path(other), QUOTE(other->keys[match->other_label]));
    else
        DEVIATE(conformance->report, match->note, site, "The reference %s %s.", QUOTE(absolute),
                explain(match->note));
}
