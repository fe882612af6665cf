/* The scan of one MIME tree: its checks, its leaves, the bytes between them, and other readings. */
#include "scanner/scan.h"

#include "scanner/content/url/address.h"
#include "scanner/readings.h"
#include "scanner/structure.h"

enum { MOST_RECIPIENTS = 16, LONGEST_NOTICE = 1024 };

/* The newest are kept, since an attached mail's own recipients are those that its pages know. */
static void note_recipient(struct scan *scan, span address) {
    if (!scan->recipients.ptr && !buf_reserve(&scan->recipients, MOST_RECIPIENTS * sizeof address))
        return;
    if (BUF_COUNT(&scan->recipients, span) < MOST_RECIPIENTS)
        claims_add(&scan->recipients, address);
    else if (address.len)
        BUF_ITEMS(&scan->recipients, span)[scan->recipients_replaced++ % MOST_RECIPIENTS] = address;
}

static void note_addresses(struct scan *scan, const struct mime_entity *message, span value,
                           bool are_recipients) {
    size_t room = are_recipients ? MOST_RECIPIENTS / 2 : SIZE_MAX;
    for (size_t at = 0; room-- && (at = span_find_byte(value, at, '@')) != NO_OFFSET;) {
        size_t start = at, end = ++at;
        while (start > 0 && is_address_byte(value.ptr[start - 1]))
            start--;
        while (is_address_byte(span_at(value, end)))
            end++;
        if (start + 1 == at || end == at)
            continue;
        span address = arena_lower(scan->report->arena, span_between(value, start, end));
        if (!are_recipients)
            report_indicator(scan->report, INDICATOR_EMAIL, address, message->part, ROLE_HEADER);
        else
            note_recipient(scan, address);
    }
}

/* Senders are indicators. Recipients are not, but a page that knows them is a sign of phishing. */
static void note_correspondents(struct scan *scan, const struct mime_entity *message) {
    const uint64_t senders = FIELD_RANGE(FROM, REPLY_TO) | FIELD_BIT(RETURN_PATH);
    const uint64_t recipients = FIELD_BIT(TO) | FIELD_BIT(CC) | FIELD_BIT(DELIVERED_TO);
    for (size_t i = 0; i < message->field_count; i++) {
        const struct mime_field *field = &message->fields[i];
        if (field_is_in(field->kind, senders | recipients))
            note_addresses(scan, message, field->value, field_is_in(field->kind, recipients));
    }
}

static void scan_leaf(struct scan *scan, const struct mime_tree *tree, struct mime_entity *leaf,
                      struct conformance *conformance, struct entity_readings *readings) {
    SCRATCH_ARENA(scratch, scan->budget);
    const struct region *decoded = mime_decode(scan->report, tree, leaf, &scratch);
    if (decoded) {
        conformance_check_body(conformance, leaf, decoded);
        struct claims claims = claims_on(&scratch);
        if (scan->facts)
            claims_add_entity(&claims, leaf);
        else
            claims_add(&claims.charsets, leaf->part->charset);
        readings->scanned = scan_body(
            scan, &(struct body){
                      .part = leaf->part,
                      .region = decoded,
                      .claims = &claims,
                      .base_url = conformance_base(conformance, leaf),
                      .joins_lines = readings->joins_lines,
                      /* The salvage reading goes over a multipart that could not be split. */
                      .searched = span_starts(leaf->type, SPAN("multipart/")) &&
                                  leaf->encoding <= ENCODING_BINARY,
                      .conformance = conformance,
                      .leaf = leaf,
                  });
    }
    arena_free(&scratch);
}

/* Old readers take a part for whatever the element that loads it expects, whatever its type. */
static void scan_as_loaded(struct scan *scan, const struct mime_entity *leaf,
                           const struct conformance *conformance,
                           const struct entity_readings *readings) {
    unsigned scripts = 1U << CLASS_JAVASCRIPT | 1U << CLASS_VBSCRIPT,
             read = readings->scanned.classes;
    struct loaded_as loaded = conformance_loaded_as(conformance, leaf);
    loaded.script &= !(read & scripts);
    /* What is no text, or is XML, is an icon, or a sheet's own image or font. */
    loaded.style_sheet &= read && !(read & (1U << CLASS_CSS | 1U << CLASS_XML));
    if ((!loaded.script && !loaded.style_sheet) || budget_spent(scan->budget))
        return;
    SCRATCH_ARENA(scratch, scan->budget);
    struct claims claims = claims_on(&scratch);
    claims_add_entity(&claims, leaf);
    struct region decoded = {.bytes = mime_decoded_bytes(leaf, &scratch),
                             .outer = leaf->region,
                             .outer_offset = leaf->body_offset,
                             .kind =
                                 leaf->encoding <= ENCODING_BINARY ? REGION_SLICE : REGION_DECODED};
    struct body body = {.part = leaf->part,
                        .region = &decoded,
                        .claims = &claims,
                        .base_url = conformance_base(conformance, leaf)};
    struct body_host host;
    struct analysis analysis = scan_analysis(&host, scan, &body, &scratch);
    scan_text(&host, &analysis,
              (span[CLASS_UNKNOWN + 1]){
                  [CLASS_CSS] = loaded.style_sheet ? SPAN("text/css") : NO_SPAN,
                  [CLASS_JAVASCRIPT] = loaded.script ? SPAN("text/javascript") : NO_SPAN});
    arena_free(&scratch);
}

/* An attached message is saved under its name, or taken for its second type, and that decides what
 * opens it. */
static void scan_composite_as_file(struct scan *scan, const struct mime_entity *entity) {
    SCRATCH_ARENA(scratch, scan->budget);
    struct claims claims = claims_on(&scratch);
    struct region body = region_slice(entity->region, entity->body_offset, entity->body.len);
    const struct region *decoded =
        entity->inner_region != entity->region ? entity->inner_region : &body;
    claims_add_entity(&claims, entity);
    if (claims.names.len || BUF_COUNT(&claims.types, span) > 1)
        scan_message_file(
            scan, &(struct body){.part = entity->part, .region = decoded, .claims = &claims},
            (struct mime_head){0});
    if (!claims.names.len)
        entity->part->detected_type = NO_SPAN;
    arena_free(&scratch);
}

/* The sentence that writers put before the first part is not worth a part of its own. */
static bool is_notice(const struct fact_filler *filler) {
    span text = filler->fact.evidence;
    return span_eq(filler->place, SPAN("preamble")) && text.len <= LONGEST_NOTICE &&
           !filler->markup && !filler->headers && !filler->encoded && !filler->binary &&
           (span_icontains(text, SPAN("mime")) || span_icontains(text, SPAN("web")));
}

/* `readings` may be NULL. */
static void scan_filler(struct scan *scan, struct readings *readings, struct part *parent,
                        const struct region *region, span bytes, const char *place) {
    size_t offset = span_offset(region->bytes, bytes);
    if (!span_trim(bytes).len || offset == NO_OFFSET)
        return;
    struct fact_filler filler = structure_describe_filler(bytes, place);
    struct region slice = region_slice(region, offset, bytes.len);
    struct part *part = parent;
    if (is_notice(&filler)) {
        structure_emit_content(scan, parent, &slice);
    } else {
        if (readings)
            readings_record(readings);
        part = scan_child(
            scan, parent, region,
            &(struct child){.origin = place, .bytes = bytes, .hidden = true, .searched = true},
            NO_SPAN);
    }
    scan_emit(scan, part ? part : parent, &slice, &filler.fact);
}

static void scan_framing(struct scan *scan, const struct mime_tree *tree,
                         struct readings *readings) {
    for (const struct mime_entity *entity = tree->top; entity && !budget_spent(scan->budget);
         entity = entity->next) {
        const struct region *region = entity->inner_region ? entity->inner_region : entity->region;
        scan_filler(scan, readings, entity->part, region, entity->preamble, "preamble");
        scan_filler(scan, readings, entity->part, region, entity->epilogue, "epilogue");
        structure_emit(scan, entity, readings_of(readings, entity));
    }
}

static void scan_tree(struct scan *scan, const struct mime_tree *tree, const struct region *file,
                      bool is_input) {
    SCRATCH_ARENA(scratch, scan->budget);
    struct conformance *conformance =
        conformance_start(scan->report, tree, is_input ? scan->options->base_url : NO_SPAN);
    struct readings *readings = conformance ? readings_start(scan, tree, file, &scratch) : NULL;
    if (readings) {
        for (struct mime_entity *entity = tree->top; entity && !budget_spent(scan->budget);
             entity = entity->next) {
            if (entity->is_message && scan->facts)
                note_correspondents(scan, entity);
            if (entity->is_leaf) {
                scan_leaf(scan, tree, entity, conformance, readings_of(readings, entity));
            } else {
                entity->part->size = entity->body.len;
                entity->part->analysed = true;
                if (scan->facts)
                    scan_composite_as_file(scan, entity);
            }
        }
        conformance_finish(conformance, scan->facts);
        for (const struct mime_entity *entity = tree->top; entity && scan->facts;
             entity = entity->next)
            if (entity->is_leaf)
                scan_as_loaded(scan, entity, conformance, readings_of(readings, entity));
        readings_finish(readings, is_input);
        if (scan->facts && !(is_input && scan->later_messages.len))
            scan_framing(scan, tree, readings);
        if (!is_input || tree->top->region->bytes.ptr != file->bytes.ptr)
            readings_record(readings);
    }
    arena_free(&scratch);
}

/* The parser borrows labels from the bytes, which for a nested message are about to be freed. */
static void keep_label(struct report *report, span *label, span bytes) {
    if (span_offset(bytes, *label) != NO_OFFSET)
        *label = arena_copy(report->arena, *label);
}

static void keep_labels(struct report *report, const struct part *top, size_t first_reference,
                        span bytes) {
    for (size_t i = first_reference; i < BUF_COUNT(&report->references, struct reference); i++)
        keep_label(report, &BUF_ITEMS(&report->references, struct reference)[i].uri, bytes);
    for (size_t i = top->index; i < BUF_COUNT(&report->parts, struct part *); i++) {
        struct part *part = BUF_ITEMS(&report->parts, struct part *)[i];
        span *labels[] = {&part->declared_type, &part->encoding,   &part->charset,
                          &part->location,      &part->content_id, &part->filename};
        for (size_t j = 0; j < COUNT_OF(labels); j++)
            keep_label(report, labels[j], bytes);
    }
}

void scan_message(struct scan *scan, struct part *part, const struct region *region,
                  struct mime_head head) {
    bool is_input = !region->outer;
    struct region message = region_slice(region, head.offset, SIZE_MAX);
    span leading = span_sub(region->bytes, 0, head.offset);
    scan->counts.messages++;
    if (leading.len) {
        part->reading = READING_SALVAGE;
        DEVIATE(scan->report, CHECK_HEADER_SEPARATOR_MISSING, ((struct site){part, region, 0}),
                "The header starts at offset %zu, after %s. A strict reader takes it all for plain "
                "text.",
                head.offset, QUOTE(leading));
    }
    struct mime_tree tree;
    size_t first_reference = BUF_COUNT(&scan->report->references, struct reference);
    if (mime_parse(scan->report, part, &message, is_input && scan->report->rebuilt, &tree))
        scan_tree(scan, &tree, region, is_input);
    if (!is_input)
        keep_labels(scan->report, part, first_reference, region->bytes);
    if (scan->facts && !head.behind_format)
        scan_filler(scan, NULL, part, region, leading, "leading-data");
}
