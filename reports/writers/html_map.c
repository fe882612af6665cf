/* The byte map: the input from left to right, with findings above it and deviations below. It
 * draws at most a few shapes for each column, so its size is bounded whatever the input holds. */
#include "reports/writers/display.h"
#include "reports/writers/html.h"

enum { SCALE = 10000, COLUMNS = 500, LEAST_WIDTH = 40, AXIS_STEPS = 4 };
enum { PINS = 30, PIN_WIDTH = 220, PIN_ROWS = 3 };

enum shade { SHADE_FRAME, SHADE_PAGE, SHADE_CODE, SHADE_MEDIA, SHADE_FILE, SHADE_HIDDEN, SHADES };

static const struct {
    const char *class, *label;
} shades[SHADES] = {
    [SHADE_FRAME] = {"frame", "headers and boundaries"},
    [SHADE_PAGE] = {"page", "page or text"},
    [SHADE_CODE] = {"code", "script or style"},
    [SHADE_MEDIA] = {"media", "image or font"},
    [SHADE_FILE] = {"file", "other file"},
    [SHADE_HIDDEN] = {"concealed", "hidden"},
};

static enum shade shade_of(const struct part *part) {
    span type = part_type_differs(part) ? part->detected_type : part_type(part);
    if (part->hidden || part->composite)
        return part->hidden ? SHADE_HIDDEN : SHADE_FRAME;
    if (span_icontains(type, SPAN("script")) || span_icontains(type, SPAN("css")) ||
        span_icontains(type, SPAN("vba")))
        return SHADE_CODE;
    if (is_image_or_font(type))
        return SHADE_MEDIA;
    bool text = span_istarts(type, SPAN("text/")) || span_iends(type, SPAN("+xml")) ||
                span_iends(type, SPAN("/xml"));
    return text ? SHADE_PAGE : SHADE_FILE;
}

const char *html_part_class(const struct part *part) {
    return shades[shade_of(part)].class;
}

/* In hundredths of a percent. */
static size_t position(const struct report *report, size_t offset) {
    return (size_t)((uint64_t)size_min(offset, report->size) * SCALE / report->size);
}

static void add_percent(struct buf *out, const char *property, size_t hundredths) {
    buf_printf(out, "%s:%zu.%02zu%%;", property, hundredths / 100, hundredths % 100);
}

/* Whether nothing was drawn yet at this position, which it then claims. */
static bool claim(bool taken[COLUMNS + 1], size_t at) {
    bool *column = &taken[at * COLUMNS / SCALE];
    bool vacant = !*column;
    *column = true;
    return vacant;
}

static void add_block(struct buf *out, const struct report *report, const struct part *part,
                      size_t left, size_t width) {
    buf_printf(out, "<i class=\"%s\" style=\"", html_part_class(part));
    add_percent(out, "left", size_min(left, SCALE - width));
    add_percent(out, "width", width);
    add_string(out, "\" title=\"");
    size_t start = out->len;
    add_visible(out, part->path, WHOLE);
    buf_add_byte(out, ' ');
    add_visible(out, part_type(part), 100);
    buf_printf(out, ", bytes %zu to %zu", part->offset,
               size_min(part->offset + part->length, report->size));
    escape_markup(out, start);
    add_string(out, "\">");
    /* The label needs about a hundredth of the width for each character. */
    if (width > 100 * (part->path.len + 1))
        ESCAPED(out, add_visible(out, part->path, WHOLE));
    add_string(out, "</i>");
}

enum layer { LAYER_SHOWN, LAYER_HIDDEN, LAYER_OTHER_READINGS };

static bool in_layer(const struct part *part, enum layer layer) {
    if (!part->in_input || part->composite || !part->length)
        return false;
    if (part->hidden)
        return layer == LAYER_HIDDEN;
    return layer == (part->reading == READING_RFC ? LAYER_SHOWN : LAYER_OTHER_READINGS);
}

/* Gives the shades that it used, as bits. */
static unsigned add_layer(struct buf *out, const struct report *report, enum layer layer) {
    bool taken[COLUMNS + 1] = {0};
    unsigned used = 0;
    size_t wide = 0;
    FOR_EACH(struct part *const, entry, &report->parts) {
        const struct part *part = *entry;
        if (!in_layer(part, layer))
            continue;
        size_t left = position(report, part->offset);
        size_t width = position(report, size_add(part->offset, part->length)) - left;
        if (width >= SCALE / COLUMNS ? wide++ >= COLUMNS : !claim(taken, left))
            continue;
        add_block(out, report, part, left,
                  size_max(width, part->hidden ? LEAST_WIDTH : SCALE / COLUMNS));
        used |= 1U << shade_of(part);
    }
    return used;
}

/* Findings come worst first, so the worst keep their place; a close neighbour stands taller. */
static void add_pins(struct buf *out, const struct report *report) {
    size_t placed[PINS], rows[PINS], count = 0, tallest = 0;
    size_t findings = size_min(BUF_COUNT(&report->findings, struct finding), PINS);
    for (; count < findings; count++) {
        const struct finding *finding = BUF_ITEMS(&report->findings, const struct finding) + count;
        placed[count] = position(report, finding->place.offset);
        unsigned busy = 0;
        for (size_t i = 0; i < count; i++)
            if (size_max(placed[i], placed[count]) - size_min(placed[i], placed[count]) < PIN_WIDTH)
                busy |= 1U << rows[i];
        rows[count] = size_min((size_t)__builtin_ctz(~busy), PIN_ROWS);
        tallest = size_max(tallest, size_min(rows[count] + 1, PIN_ROWS));
    }
    buf_printf(out, "<div class=\"pins\" style=\"--rows:%zu\">", tallest);
    while (count--) {
        const struct finding *finding = BUF_ITEMS(&report->findings, const struct finding) + count;
        if (rows[count] == PIN_ROWS)
            continue;
        buf_printf(out, "<span class=\"pin %s\" style=\"--row:%zu;z-index:%zu;",
                   severity_name(finding->severity), rows[count], PIN_ROWS - rows[count]);
        add_percent(out, "left", placed[count]);
        add_string(out, "\" title=\"");
        ESCAPED(out, add_visible(out, finding->id, WHOLE));
        buf_printf(out, "\"><span class=\"number\">%zu</span></span>", count + 1);
    }
    add_string(out, "</div>\n");
}

static void add_ticks(struct buf *out, const struct report *report) {
    bool taken[COLUMNS + 1] = {0};
    add_string(out, "<div class=\"ticks\">");
    for (int level = LEVEL_ERROR; level >= LEVEL_NOTE; level--) {
        FOR_EACH(struct deviation *const, entry, &report->deviations) {
            const struct deviation *deviation = *entry;
            size_t at = position(report, deviation->place.offset);
            if ((int)deviation->level != level || !claim(taken, at))
                continue;
            buf_printf(out, "<i class=\"%s\" style=\"", level_name(deviation->level));
            add_percent(out, "left", at);
            buf_printf(out, "\" title=\"%s, line %zu\"></i>", check_info(deviation->check)->id,
                       deviation->line);
        }
    }
    add_string(out, "</div>\n");
}

static void add_axis(struct buf *out, const struct report *report) {
    add_string(out, "<div class=\"axis\"><span>0</span>");
    for (size_t step = 1; step <= AXIS_STEPS; step++) {
        add_string(out, "<span>");
        add_size(out, report->size * step / AXIS_STEPS);
        add_string(out, "</span>");
    }
    add_string(out, "</div>\n");
}

static void add_legend(struct buf *out, const struct report *report, unsigned used, bool readings) {
    add_string(out, "<p class=\"legend\">");
    for (enum shade shade = 0; shade < SHADES; shade++)
        if (used & 1U << shade)
            buf_printf(out, "<span><i class=\"swatch %s\"></i>%s</span>", shades[shade].class,
                       shades[shade].label);
    struct level_counts counts = count_levels(report);
    for (int level = LEVEL_ERROR; level >= LEVEL_NOTE; level--)
        if (counts.of[level])
            buf_printf(out, "<span><i class=\"tick %s\"></i>%s</span>",
                       level_name((enum level)level), level_name((enum level)level));
    if (readings)
        add_string(out, "<span>thin bar: parts that only other readers see</span>");
    add_string(out, "</p>\n");
}

void html_byte_map(struct buf *out, const struct report *report) {
    add_string(out, "<figure class=\"map\">");
    add_pins(out, report);
    add_string(out, "<div class=\"bar\">");
    unsigned used = BUF_ITEMS(&report->parts, struct part *)[0]->composite ? 1U << SHADE_FRAME : 0;
    used |= add_layer(out, report, LAYER_SHOWN);
    used |= add_layer(out, report, LAYER_HIDDEN);
    add_string(out, "</div>\n");

    size_t start = out->len;
    add_string(out, "<div class=\"bar thin\">");
    unsigned others = add_layer(out, report, LAYER_OTHER_READINGS);
    add_string(out, "</div>\n");
    if (!others)
        out->len = start;
    add_ticks(out, report);
    add_axis(out, report);
    add_legend(out, report, used | others, others);
    add_string(out, "</figure>\n");
}
