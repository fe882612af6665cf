/* Whether a write runs, when, and into which document is unknown. So where earlier writes would
 * make a comment, a value or raw text of a later one's markup, the stream is read from there too.
 */
#include "scanner/content/script/written.h"

#include "scanner/content/file/format.h"
#include "scanner/content/html/tokenizer.h"
#include "scanner/content/script/looks.h"

/* The first markup of a write. */
struct opening {
    size_t offset; /* in the stream */
    size_t at;     /* of the call, in the script */
    bool read;     /* some reading has taken it for markup */
};

static bool may_act(span markup) {
    return has_active_markup(markup) || may_link_or_run(markup);
}

void written_alone(struct inspection *inspection, span markup, size_t at) {
    bool active = has_active_markup(markup);
    inspection->writes_active_markup |= active;
    if (active || may_link_or_run(markup))
        analysis_child(inspection->analysis,
                       &(struct child){.origin = "script-markup",
                                       .bytes = markup,
                                       .offset = inspection_offset(inspection, at),
                                       .declared_type = format_type(FILE_HTML).name,
                                       .steps = SPAN("write")});
}

void written_add(struct inspection *inspection, span markup, size_t at) {
    size_t start = inspection->written.len, open = span_find_byte(markup, 0, '<');
    if (!start)
        inspection->written_offset = at;
    struct opening *opening =
        open == NO_OFFSET ? NULL : BUF_PUSH(&inspection->openings, struct opening);
    if (opening)
        *opening = (struct opening){.offset = start + open, .at = at};
    buf_add(&inspection->written, markup);
}

/* Reads on from the first opening and marks those that it takes for markup. Gives the offset at
 * which it joins an earlier reading, or the end. */
static size_t read_from(struct inspection *inspection, struct opening *next,
                        const struct opening *end) {
    struct tokenizer tokenizer = {.text = buf_span(&inspection->written), .at = next->offset};
    struct token token;
    for (size_t from = tokenizer.at; next < end; from = tokenizer.at) {
        tokenizer_next(&tokenizer, &token);
        for (size_t start = from + token.text.len; next < end && next->offset <= start; next++) {
            if (next->read)
                return next->offset;
            next->read = true;
        }
        if (token.kind == TOKEN_START_TAG && token.traits & RAW)
            tokenizer.at = tag_content_end(&tokenizer, &token);
        while (next < end && next->offset < tokenizer.at)
            next++;
        if (!inspection_spend(inspection, tokenizer.at - from))
            break;
    }
    return tokenizer.text.len;
}

void written_finish(struct inspection *inspection) {
    span stream = buf_span(&inspection->written);
    written_alone(inspection, stream, inspection->written_offset);
    size_t count = BUF_COUNT(&inspection->openings, struct opening);
    if (count < 2 || inspection->written.failed)
        return;
    struct opening *openings = BUF_ITEMS(&inspection->openings, struct opening);
    read_from(inspection, openings, openings + count);
    for (size_t i = 1; i < count && *inspection->fuel; i++) {
        if (openings[i].read)
            continue;
        size_t start = openings[i].offset;
        size_t end = read_from(inspection, openings + i, openings + count);
        /* What follows the new stretch goes with it, since a form needs its fields. */
        if (inspection_spend(inspection, end - start) &&
            may_act(span_between(stream, start, end)) &&
            inspection_spend(inspection, stream.len - start))
            written_alone(inspection, span_from(stream, start), openings[i].at);
    }
}
