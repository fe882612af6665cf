/* Building a report: parts, findings, gaps and indicators. */
#include "reports/report.h"

/* Further gaps only add their reason, unless it is of a new kind. */
enum { MOST_GAPS = 100 };
/* Room for the indicators of one type, to which a share of the input is added, and what an entry
 * takes besides its value. */
enum { INDICATOR_ROOM = 2 << 20, INDICATOR_SHARE = 16, INDICATOR_COST = 100, LINK_COST = 16 };

void report_start(struct report *report, struct arena *arena, enum scan_mode mode, span path) {
    *report = (struct report){
        .arena = arena, .mode = mode, .path = path, .kind = "file", .profile = PROFILE_ARCHIVE};
    report->parts = buf_with_room(arena, 16 * sizeof(struct part *));
    report->deviations = buf_with_room(arena, 32 * sizeof(struct deviation *));
    report->indicators = buf_with_room(arena, 16 * sizeof(struct indicator *));
    report->findings.arena = report->gaps.arena = report->omissions.arena = arena;
    report->references.arena = report->counted_lines.arena = arena;
    for (size_t type = 0; type < INDICATOR_TYPES; type++)
        report->indicator_index[type] = table_on(arena);
}

static bool within_limits(struct report *report, struct part *parent) {
    const struct limits *limits = &report->arena->budget->limits;
    struct site site = {parent, NULL, parent->offset};
    if (parent->depth >= limits->depth) {
        report_gap(report, GAP_LIMIT, "depth", site,
                   "Content nested more than %zu levels deep was not read.", limits->depth);
        return false;
    }
    if (BUF_COUNT(&report->parts, struct part *) >= limits->parts) {
        report_gap(report, GAP_LIMIT, "parts", site, "Parts beyond the first %zu were not read.",
                   limits->parts);
        return false;
    }
    return true;
}

static span child_path(struct arena *arena, span parent, size_t number) {
    unsigned char room[DECIMAL_SIZE];
    span digits = span_decimal(room, number);
    size_t len = parent.len + 1 + digits.len;
    unsigned char *path = arena_bytes(arena, len + 1);
    if (!path)
        return NO_SPAN;
    memcpy(path, parent.ptr, parent.len);
    path[parent.len] = '.';
    memcpy(path + parent.len + 1, digits.ptr, digits.len);
    path[len] = 0;
    return span_of(path, len);
}

struct part *report_add_part(struct report *report, struct part *parent, const char *origin) {
    if (parent && !within_limits(report, parent))
        return NULL;
    size_t index = BUF_COUNT(&report->parts, struct part *);
    span path =
        parent ? child_path(report->arena, parent->path, parent->child_count + 1) : SPAN("1");
    struct part *part = path.ptr ? ARENA_NEW(report->arena, struct part) : NULL;
    struct part **slot = part ? BUF_PUSH(&report->parts, struct part *) : NULL;
    if (!slot)
        return NULL;
    *slot = part;
    part->index = index;
    part->path = path;
    part->origin = origin;
    part->profile = report->profile;
    if (parent) {
        part->parent = parent;
        part->depth = parent->depth + 1;
        part->reading = parent->reading;
        part->profile = parent->profile;
        part->header_offset = parent->header_offset;
        part->offset = parent->offset;
        part->length = parent->length;
        *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = part;
        parent->last_child = part;
        parent->child_count++;
    }
    return part;
}

void part_locate(struct part *part, const struct region *region, size_t header_offset,
                 size_t offset, size_t length) {
    for (const struct region *level = region; level->outer; level = level->outer)
        if (level->kind == REGION_DECODED)
            return;
    part->in_input = true;
    part->header_offset = region_place(region, header_offset).offset;
    part->offset = region_place(region, offset).offset;
    size_t end = region_place(region, size_add(offset, length)).offset;
    part->length = end > part->offset ? end - part->offset : 0;
}

static bool gap_is_news(const struct report *report, const char *kind, const struct part *part) {
    const struct gap *gaps = BUF_ITEMS(&report->gaps, const struct gap);
    size_t count = BUF_COUNT(&report->gaps, struct gap);
    for (size_t i = count; i-- > 0;)
        if ((gaps[i].part == part || count >= MOST_GAPS) && strcmp(gaps[i].kind, kind) == 0)
            return false;
    return true;
}

void report_gap(struct report *report, enum gap_reason reason, const char *kind, struct site site,
                const char *format, ...) {
    report->gap_reasons |= 1U << reason;
    struct gap *gap =
        gap_is_news(report, kind, site.part) ? BUF_PUSH(&report->gaps, struct gap) : NULL;
    if (!gap)
        return;
    va_list arguments;
    va_start(arguments, format);
    *gap = (struct gap){reason, kind, site.part, region_place(site.region, site.offset),
                        arena_vprintf(report->arena, format, arguments)};
    va_end(arguments);
}

void report_add_finding(struct report *report, const struct finding *finding) {
    struct finding *room = BUF_PUSH(&report->findings, struct finding);
    if (room)
        *room = *finding;
}

void report_omit(struct report *report, span id, span reason, size_t count) {
    struct omission *omissions = BUF_ITEMS(&report->omissions, struct omission);
    for (size_t i = 0; i < BUF_COUNT(&report->omissions, struct omission); i++) {
        if (span_eq(omissions[i].id, id) && span_eq(omissions[i].reason, reason)) {
            omissions[i].count += count;
            return;
        }
    }
    struct omission *room = BUF_PUSH(&report->omissions, struct omission);
    if (room)
        *room = (struct omission){id, reason, count};
}

static struct indicator *add_indicator(struct report *report, enum indicator_type type,
                                       struct table_key key, const struct part *part) {
    key.text = arena_copy(report->arena, key.text);
    struct table_entry *entry =
        key.text.ptr ? table_put_hashed(&report->indicator_index[type], &key) : NULL;
    struct indicator *indicator = entry ? ARENA_NEW(report->arena, struct indicator) : NULL;
    struct indicator **slot = indicator ? BUF_PUSH(&report->indicators, struct indicator *) : NULL;
    if (!slot)
        return NULL;
    *indicator = (struct indicator){
        .type = type, .value = entry->key, .parts.part = part, .last_part = &indicator->parts};
    return entry->value = *slot = indicator;
}

/* A part's sightings are adjacent but for those of its descendants, which are few levels deep. */
static bool lists_part(const struct indicator *indicator, const struct part *part) {
    if (indicator->last_part->part->index <= part->index)
        return indicator->last_part->part == part;
    size_t steps = 64;
    for (const struct part_link *link = &indicator->parts; link && steps--; link = link->next)
        if (link->part == part)
            return true;
    return false;
}

/* Rules have seen what does not fit, so the scan is complete. Hashes are as few as parts. */
static bool has_room(struct report *report, enum indicator_type type, size_t size) {
    size_t bytes = size_add(report->indicator_load[type].bytes, size);
    if (type != INDICATOR_SHA256 && bytes > INDICATOR_ROOM + report->size / INDICATOR_SHARE) {
        report->indicator_load[type].unlisted++;
        return false;
    }
    report->indicator_load[type].bytes = bytes;
    return true;
}

struct indicator *report_indicator(struct report *report, enum indicator_type type, span value,
                                   const struct part *part, enum indicator_role role) {
    struct table_key key = table_key(report->arena, value);
    struct indicator *indicator = table_get_hashed(&report->indicator_index[type], &key);
    if (!indicator && has_room(report, type, value.len + INDICATOR_COST))
        indicator = add_indicator(report, type, key, part);
    if (!indicator)
        return NULL;
    indicator->roles |= 1U << role;
    if (!lists_part(indicator, part) && has_room(report, type, LINK_COST)) {
        struct part_link *link = ARENA_NEW(report->arena, struct part_link);
        if (link) {
            link->part = part;
            indicator->last_part = indicator->last_part->next = link;
        }
    }
    return indicator;
}
