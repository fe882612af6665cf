/* The scan of a part's decoded bytes, by each type that they could have. */
#include "scanner/scan.h"

#include "scanner/base/simd.h"
#include "scanner/content/container.h"
#include "scanner/content/file/format.h"
#include "scanner/mime/mbox.h"
#include "scanner/mime/readings/loose.h"
#include "scanner/readings.h"
#include "scanner/structure.h"

static const struct body_host *host_of(const struct analysis *analysis) {
    return (const struct body_host *)analysis->host;
}

static struct part *take_child(const struct analysis *analysis, const struct child *child) {
    return scan_child(host_of(analysis)->scan, analysis->document.part, analysis->document.region,
                      child, analysis->base_url);
}

static void take_reference(const struct analysis *analysis,
                           const struct content_reference *reference) {
    const struct body_host *host = host_of(analysis);
    if (host->charset)
        conformance_add_reference(host->body->conformance, host->body->leaf, reference,
                                  analysis_site(analysis, reference->offset), host->charset);
}

static bool resolves(const struct analysis *analysis, span uri, span base) {
    const struct body *body = host_of(analysis)->body;
    return conformance_resolves(body->conformance, body->leaf, uri, base);
}

static const span *find_list(const struct analysis *analysis, span name, size_t *count) {
    const struct ruleset *rules = host_of(analysis)->scan->rules;
    struct rule_list list = rules ? ruleset_list(rules, name) : (struct rule_list){0};
    *count = list.count;
    return list.items;
}

struct analysis scan_analysis(struct body_host *host, struct scan *scan, const struct body *body,
                              struct arena *arena) {
    *host = (struct body_host){
        .host = {.memo = &scan->memo,
                 .child = take_child,
                 .reference = body->leaf ? take_reference : NULL,
                 .resolves = body->leaf ? resolves : NULL,
                 .list = find_list,
                 .passwords = scan->options->passwords,
                 .password_count = scan->options->password_count,
                 .utf8_locale = scan->utf8_locale,
                 .recipients = BUF_ITEMS(&scan->recipients, const span),
                 .recipient_count = BUF_COUNT(&scan->recipients, span)},
        .scan = scan,
        .body = body,
    };
    return (struct analysis){
        .document = {.part = body->part, .region = body->region, .type = body->part->detected_type},
        .report = scan->report,
        .arena = arena,
        .facts = scan->facts,
        .host = &host->host,
        .base_url = body->base_url,
        .name = claims_first(&body->claims->names),
    };
}

static span media_type(struct arena *arena, span declared) {
    return declared.len ? arena_lower(arena, span_trim(span_cut(&declared, ';'))) : NO_SPAN;
}

struct part *scan_child(struct scan *scan, struct part *parent, const struct region *outer,
                        const struct child *child, span base_url) {
    struct arena *lasting = scan->report->arena;
    struct part *part =
        budget_spent(scan->budget) ? NULL : report_add_part(scan->report, parent, child->origin);
    if (!part)
        return NULL;
    size_t offset = span_offset(outer->bytes, child->bytes);
    bool is_slice = child->hidden && offset != NO_OFFSET;
    struct region region = {.bytes = child->bytes,
                            .outer = outer,
                            .outer_offset = is_slice ? offset : child->offset,
                            .kind = is_slice ? REGION_SLICE : REGION_DECODED};
    part_locate(part, &region, 0, 0, region.bytes.len);
    part->declared_type = media_type(lasting, child->declared_type);
    part->charset = arena_copy(lasting, child->charset);
    part->filename = arena_copy(lasting, child->filename);
    part->location = arena_copy(lasting, child->location);
    part->content_id = arena_copy(lasting, child->content_id);
    part->steps = arena_copy(lasting, child->steps);
    part->hidden = child->hidden;

    SCRATCH_ARENA(scratch, scan->budget);
    struct claims claims = claims_on(&scratch);
    claims_add(&claims.types, part->declared_type);
    claims_add(&claims.charsets, part->charset);
    claims_add(&claims.names, part->filename);
    claims_add(&claims.names, child->other_filename);
    scan_body(scan, &(struct body){part, &region, &claims, base_url, .searched = child->searched});
    arena_free(&scratch);
    return part;
}

static struct content_type type_of_message(struct mime_head head) {
    return format_type(head.is_archive && !head.travelled ? FILE_MHTML : FILE_MESSAGE);
}

static void analyse_file(const struct analysis *analysis, const struct body *body,
                         struct content_type detected) {
    file_analyse(analysis, detected, BUF_ITEMS(&body->claims->names, const span),
                 BUF_COUNT(&body->claims->names, span));
}

static void add_type(span *types, span name, enum content_class class) {
    if (!types[class].ptr)
        types[class] = name;
}

/* Fills `types`, by class, with what the claims and the bytes call for. */
static void gather_types(const struct body *body, struct content_type detected, span *types) {
    const struct claims *claims = body->claims;
    for (size_t i = 0; i < BUF_COUNT(&claims->types, span); i++) {
        span declared = BUF_ITEMS(&claims->types, const span)[i];
        add_type(types, declared, sniff_declared(declared).class);
    }
    add_type(types, detected.name, detected.class);
    for (size_t i = 0; i < BUF_COUNT(&claims->names, span); i++) {
        struct content_type named = sniff_name(BUF_ITEMS(&claims->names, const span)[i]);
        add_type(types, named.name, named.class);
    }
    /* Internet Explorer saves scripts and style sheets under any type. */
    span location = body->part->location;
    location = span_sub(location, 0, span_skip_to(location, 0, '?', '#', ';', ';'));
    struct content_type located =
        detected.class == CLASS_TEXT && location.len ? sniff_name(location) : detected;
    if (located.class >= CLASS_CSS && located.class <= CLASS_VBSCRIPT)
        add_type(types, located.name, located.class);
    if (claims->charsets.len && detected.class == CLASS_UNKNOWN)
        add_type(types, SPAN("text/plain"), CLASS_TEXT);
}

/* A browser or script host that is given a message under such a label does not mind its header. */
static bool is_page_or_script(const span *types) {
    return types[CLASS_HTML].ptr || types[CLASS_XML].ptr || types[CLASS_JAVASCRIPT].ptr ||
           types[CLASS_VBSCRIPT].ptr;
}

void scan_message_file(struct scan *scan, const struct body *body, struct mime_head head) {
    if (!scan->facts)
        return;
    SCRATCH_ARENA(scratch, scan->budget);
    struct body_host host;
    struct analysis analysis = scan_analysis(&host, scan, body, &scratch);
    /* The top entity's labels describe its body, not the file. */
    struct part labelled = *body->part;
    body->part->declared_type = body->part->location = NO_SPAN;
    analyse_file(&analysis, body, type_of_message(head));
    span types[CLASS_UNKNOWN + 1] = {{0}};
    gather_types(body, type_of_message(head), types);
    container_analyse(&analysis, type_of_message(head));
    if (is_page_or_script(types))
        scan_text(&host, &analysis, types);
    body->part->declared_type = labelled.declared_type;
    body->part->location = labelled.location;
    if (!body->part->composite)
        body->part->detected_type = labelled.detected_type;
    arena_free(&scratch);
}

static void scan_nested_message(struct scan *scan, const struct body *body,
                                const struct region *region, struct mime_head head) {
    struct part *part = report_add_part(scan->report, body->part, "mime");
    if (!part)
        return;
    part->profile = head.travelled ? PROFILE_MAIL : PROFILE_ARCHIVE;
    scan_message(scan, part, region, head);
}

static void scan_mailbox(struct scan *scan, const struct body *body, struct arena *scratch) {
    span bytes = body->region->bytes;
    for (size_t at = 0, end; at < bytes.len && !budget_spent(scan->budget); at = end) {
        end = mbox_next(bytes, at);
        struct region message = region_slice(body->region, at, end - at);
        scan_nested_message(scan, body, &message, mime_head_at_start(message.bytes, scratch));
    }
}

/* Text that merely begins like a header, as a quoted mail or a delivery report does, is no message
 * unless its type, its name or a MIME field says so. */
static struct mime_head find_message(const struct body *body, struct content_type detected,
                                     const span *types, struct arena *scratch) {
    span declared = body->part->declared_type;
    if (body->searched || span_ends(declared, SPAN("headers")) ||
        span_ends(declared, SPAN("delivery-status")) ||
        span_eq(declared, SPAN("message/partial")) ||
        span_eq(declared, SPAN("message/external-body")))
        return (struct mime_head){0};
    struct mime_head head = mime_head_at_start(body->region->bytes, scratch);
    bool is_text = detected.class == CLASS_TEXT || detected.class == CLASS_UNKNOWN;
    head.found &=
        head.typed || types[CLASS_MIME].ptr || (is_text && mbox_starts(body->region->bytes));
    return head;
}

static bool is_sent_to_word(const struct scan *scan, const struct part *file) {
    return sniff_name(file ? file->filename : scan->report->path).class == CLASS_CONTAINER ||
           (file && sniff_declared(file->declared_type).class == CLASS_CONTAINER);
}

/* Word finds a message behind anything, even a harmless header. In a body text, such as a bounce's,
 * or in a page's resource, MIME is a quotation. */
static bool may_hide_message(const struct scan *scan, const struct body *body,
                             struct content_type detected, const span *types) {
    if (body->searched)
        return false;
    const struct part *parent = body->part->parent;
    bool is_only_part = body->leaf && body->leaf->is_message;
    bool is_mail_body = is_only_part && strcmp(scan->report->kind, "mail") == 0;
    if ((!parent && !is_mail_body) || (is_only_part && is_sent_to_word(scan, parent)) ||
        types[CLASS_MIME].ptr || types[CLASS_CONTAINER].ptr)
        return true;
    bool is_text = detected.class >= CLASS_TEXT && detected.class <= CLASS_VBSCRIPT;
    if (!is_text)
        return true;
    enum content_class promised = body->part->filename.len
                                      ? sniff_name(body->part->filename).class
                                      : sniff_declared(body->part->declared_type).class;
    return (promised < CLASS_TEXT || promised > CLASS_VBSCRIPT) &&
           (body->part->filename.len || body->part->declared_type.len);
}

/* Outlook keeps the header of the mail that it received, which is no message of its own. */
static bool is_outlook(struct content_type opened) {
    enum file_format family = format_family(format_of_type(opened.name));
    return family == FILE_COMPOUND || family == FILE_TNEF;
}

/* `before` counts what had been scanned when the body was begun: the message may have been found
 * already, as the data after an image. */
static void search_for_message(struct scan *scan, const struct body *body,
                               struct content_type detected, struct scan_counts before) {
    span bytes = body->region->bytes;
    if (!loose_has_type_or_encoding(bytes))
        return;
    struct mime_head head = mime_head_inside(bytes);
    bool is_junk = detected.class == CLASS_TEXT || detected.class == CLASS_UNKNOWN;
    /* Markup and scripts may quote MIME, whose structure is then nobody's fault. */
    bool may_quote = !is_junk && detected.class <= CLASS_VBSCRIPT;
    head.behind_format = !is_junk;
    if (!head.found || may_quote)
        readings_salvage_file(scan, body);
    else if (is_junk || scan->counts.messages == before.messages)
        scan_nested_message(scan, body, body->region, head);
    if (head.found && !is_junk)
        structure_emit_polyglot(scan, body, head.offset,
                                scan->counts.office_pages > before.office_pages);
}

static void hash_and_show(struct scan *scan, const struct body *body) {
    struct part *part = body->part;
    span bytes = body->region->bytes;
    if (!body->region->outer) {
        scan_hash_input(scan);
        part->digests = scan->report->digests;
    } else {
        digest_part(&scan->input_hash, scan->options, bytes, &part->digests);
    }
    if (part->filename.len && bytes.len &&
        (body->leaf || strcmp(part->origin, "archive-member") != 0 ||
         !span_eq(part->parent->detected_type, format_type(FILE_OOXML).name)))
        report_file_indicator(scan->report, part);
    if (scan->observer && scan->observer->part)
        scan->observer->part(scan->observer->context, part, bytes);
}

/* No reader looks for MIME in the text of a body. */
static bool is_text_that_runs_on(const struct scan *scan, const struct part *part) {
    return scan->later_messages.len && !part->filename.len &&
           (!part->declared_type.len || span_starts(part->declared_type, SPAN("text/")));
}

static struct scanned analyse_body(struct scan *scan, const struct body *body,
                                   struct content_type detected, struct arena *scratch) {
    struct part *part = body->part;
    span types[CLASS_UNKNOWN + 1] = {{0}};
    gather_types(body, detected, types);
    struct mime_head head = find_message(body, detected, types, scratch);
    bool is_mailbox = false;
    if (head.found) {
        bool named_message = types[CLASS_MIME].ptr &&
                             !span_ends(part->declared_type, SPAN("mbox")) &&
                             !span_iends(part->filename, SPAN(".mbox"));
        detected = type_of_message(head);
        is_mailbox = !named_message && mbox_starts(body->region->bytes);
        part->detected_type = detected.name;
        memset(types, 0, sizeof types);
        gather_types(body, detected, types);
        types[CLASS_TEXT] = NO_SPAN;
    }
    hash_and_show(scan, body);

    struct body_host host;
    struct analysis analysis = scan_analysis(&host, scan, body, scratch);
    struct scan_counts before = scan->counts;
    analyse_file(&analysis, body, detected);
    bool opened = container_analyse(&analysis, detected) || head.found;
    part->analysed = opened || detected.class <= CLASS_VBSCRIPT;
    /* Bytes of a known binary format are no plain text, whatever they are labelled. */
    if (detected.class > CLASS_MIME && detected.class != CLASS_UNKNOWN)
        types[CLASS_TEXT] = NO_SPAN;
    struct scanned scanned = {.searched = true};
    if (!head.found || is_page_or_script(types))
        scanned.classes = scan_text(&host, &analysis, types);

    if (is_mailbox)
        scan_mailbox(scan, body, scratch);
    else if (head.found)
        scan_nested_message(scan, body, body->region, head);
    else if ((!opened || (scan->counts.messages == before.messages && !is_outlook(detected))) &&
             may_hide_message(scan, body, detected, types))
        search_for_message(scan, body, detected, before);
    else
        scanned.searched = false;
    return scanned;
}

struct scanned scan_body(struct scan *scan, const struct body *body) {
    struct scanned scanned = {0};
    SCRATCH_ARENA(scratch, scan->budget);
    struct content_type detected = sniff_bytes(body->region->bytes);
    body->part->size = body->region->bytes.len;
    body->part->detected_type = detected.name;
    if (scan->facts) {
        struct body read = *body;
        read.searched |= is_text_that_runs_on(scan, body->part);
        scanned = analyse_body(scan, &read, detected, &scratch);
    } else if (body->leaf) {
        span types[CLASS_UNKNOWN + 1] = {{0}};
        struct body_host host;
        struct analysis analysis = scan_analysis(&host, scan, body, &scratch);
        add_type(types, body->leaf->type, sniff_declared(body->leaf->type).class);
        if (types[CLASS_HTML].ptr || types[CLASS_XML].ptr || types[CLASS_CSS].ptr)
            scan_text(&host, &analysis, types);
    }
    arena_free(&scratch);
    return scanned;
}
