/* Recording deviations. Past a few entries of one check, further ones are only counted, so that a
 * report stays short and its counts stay true. */
#include "reports/report.h"

enum { MOST_PER_PART = 10, MOST_PER_CHECK = 100 };

static_assert(MOST_PER_CHECK <= UINT8_MAX, "report.entry_counts holds bytes");

static enum level level_in(const struct check_info *info, enum profile profile) {
    unsigned lowered = profile == PROFILE_MAIL ? CHECK_NOTE_IN_MAIL : CHECK_NOTE_IN_ARCHIVE;
    return info->flags & lowered ? LEVEL_NOTE : info->level;
}

/* The entry that must take in a new occurrence, or NULL if it may have its own. */
static struct deviation *full_entry(const struct report *report, enum check check, enum level level,
                                    const struct part *part) {
    size_t room = check_info(check)->flags & CHECK_MERGED ? 1 : MOST_PER_PART;
    struct deviation *newest = NULL;
    for (struct deviation *entry = part->newest_deviation; entry; entry = entry->older_in_part) {
        if (entry->check != check)
            continue;
        newest = newest ? newest : entry;
        if (--room == 0)
            return newest;
    }
    if (report->entry_counts[check] < MOST_PER_CHECK ||
        report->newest_entries[check]->level < level)
        return NULL;
    return newest ? newest : report->newest_entries[check];
}

static void count_entry(struct report *report, struct deviation *entry) {
    unsigned char *count = &report->entry_counts[entry->check];
    if (*count + 1 < MOST_PER_CHECK) {
        ++*count;
        return;
    }
    if (!report->newest_entries)
        report->newest_entries = ARENA_ARRAY(report->arena, struct deviation *, CHECK_COUNT + 1);
    if (report->newest_entries) {
        *count = MOST_PER_CHECK;
        report->newest_entries[entry->check] = entry;
    }
}

bool report_count(struct report *report, enum check check, struct site site, size_t count) {
    const struct check_info *info = check_info(check);
    if (count == 0 || report->muted ||
        (info->flags & CHECK_MAIL_ONLY && site.part->profile != PROFILE_MAIL))
        return false;
    site.part->checks[check / 64] |= (uint64_t)1 << check % 64;
    enum level level = level_in(info, site.part->profile);
    struct deviation *entry = full_entry(report, check, level, site.part);
    if (entry) {
        entry->count = size_add(entry->count, count);
        if (entry->more_offset_count < DEVIATION_MORE_OFFSETS)
            entry->more_offsets[entry->more_offset_count++] =
                region_place(site.region, site.offset).offset;
        return false;
    }
    entry = ARENA_NEW(report->arena, struct deviation);
    struct deviation **slot = entry ? BUF_PUSH(&report->deviations, struct deviation *) : NULL;
    if (!slot)
        return false;
    entry->check = check;
    entry->level = level;
    entry->part = site.part;
    entry->place = region_place(site.region, site.offset);
    entry->count = count;
    entry->older_in_part = site.part->newest_deviation;
    count_entry(report, entry);
    *slot = site.part->newest_deviation = report->described = entry;
    return true;
}

bool report_clash(struct report *report, enum check check, struct site site, struct site earlier) {
    if (!report_count(report, check, site, 1))
        return false;
    report->described->related_part = earlier.part;
    report->described->related_offset = region_place(earlier.region, earlier.offset).offset;
    return true;
}

void report_describe(struct report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report->described->message = arena_vprintf(report->arena, format, arguments);
    va_end(arguments);
}
