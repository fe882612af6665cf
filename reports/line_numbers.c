/* One pass over the input serves every place in the report. */
#include "reports/line_numbers.h"

#include "scanner/base/simd.h"

struct counted {
    size_t start, end, breaks;
};

void report_counted_lines(struct report *report, const struct region *region, size_t start,
                          size_t end, size_t breaks) {
    enum { WORTH_KEEPING = 4096 };
    if (end - start < WORTH_KEEPING || !report->bytes.ptr)
        return;
    size_t offset = span_offset(report->bytes, span_from(region->bytes, start));
    size_t count = BUF_COUNT(&report->counted_lines, struct counted);
    if (offset == NO_OFFSET ||
        (count && offset < BUF_ITEMS(&report->counted_lines, struct counted)[count - 1].end))
        return;
    struct counted counted = {offset, offset + (end - start), breaks};
    buf_add(&report->counted_lines, span_of(&counted, sizeof counted));
}

struct counter {
    span input;
    const struct counted *known; /* the first whose end has not been passed */
    size_t known_left;
    size_t at, line;
    size_t line_at_known; /* at its start, once that has been reached */
};

static void count_plainly_to(struct counter *counter, size_t offset) {
    counter->line += span_count_byte(span_between(counter->input, counter->at, offset), '\n');
    counter->at = offset;
}

static void count_to(struct counter *counter, size_t offset) {
    for (; counter->known_left && counter->known->start <= offset; counter->known_left--) {
        const struct counted *known = counter->known;
        if (counter->at <= known->start) {
            count_plainly_to(counter, known->start);
            counter->line_at_known = counter->line;
        }
        if (offset < known->end)
            break;
        counter->line = counter->line_at_known + known->breaks;
        counter->at = known->end;
        counter->known++;
    }
    count_plainly_to(counter, offset);
}

struct query {
    size_t offset;
    size_t *line, *column;
};

static int by_offset(const void *a, const void *b) {
    return size_compare(((const struct query *)a)->offset, ((const struct query *)b)->offset);
}

static void ask(struct buf *queries, struct query query) {
    buf_add(queries, span_of(&query, sizeof query));
}

void report_number_lines(struct report *report) {
    struct buf queries = buf_with_room(report->arena, 32 * sizeof(struct query));
    FOR_EACH(struct deviation *, each, &report->deviations) {
        struct deviation *entry = *each;
        if (entry->related_part)
            ask(&queries, (struct query){entry->related_offset, &entry->related_line, NULL});
        ask(&queries, (struct query){entry->place.offset, &entry->line, &entry->column});
    }
    FOR_EACH(struct finding, finding, &report->findings)
        ask(&queries, (struct query){finding->place.offset, &finding->line, &finding->column});
    buf_sort(&queries, sizeof(struct query), by_offset);
    struct counter counter = {.input = report->bytes,
                              .known = BUF_ITEMS(&report->counted_lines, struct counted),
                              .known_left = BUF_COUNT(&report->counted_lines, struct counted),
                              .line = 1};
    size_t line_start = 0;
    FOR_EACH(const struct query, query, &queries) {
        size_t line_before = counter.line;
        count_to(&counter, size_min(query->offset, report->bytes.len));
        if (counter.line > line_before)
            line_start = span_rfind_byte(span_sub(report->bytes, 0, counter.at), '\n') + 1;
        *query->line = counter.line;
        if (query->column)
            *query->column = counter.at - line_start + 1;
    }
    buf_free(&queries);
}
