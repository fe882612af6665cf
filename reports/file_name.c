/* Names for extracted parts. A name is unique because it starts with the part's path, holds only
 * letters, digits and ".-_", and ends in ".bin", so that no desktop runs or renders the file. */
#include "reports/render.h"

enum { PATH_KEPT = 160, NAME_KEPT = 64 };

static span last_component(const struct part *part) {
    span name = part->filename;
    if (!name.len && !span_istarts(part->location, SPAN("data:"))) {
        name = part->location;
        name = span_cut(&name, '#');
        span whole = name;
        name = span_cut(&whole, '?');
    }
    return span_last_step(name);
}

/* Keeps the end of a long name, where the extension is. Dots become "_" too: some servers and
 * programs act on any extension, not only the last. */
static void add_harmless(struct buf *out, span name) {
    size_t start = out->len;
    bool separate = false;
    for (size_t at = name.len - size_min(name.len, NAME_KEPT); at < name.len; at++) {
        bool kept = ascii_is_alnum(name.ptr[at]) || name.ptr[at] == '-';
        if (kept && separate && out->len > start)
            buf_add_byte(out, '_');
        if (kept)
            buf_add_byte(out, name.ptr[at]);
        separate = !kept;
    }
}

void part_file_name(struct buf *out, const struct part *part) {
    buf_add(out, span_sub(part->path, 0, PATH_KEPT));
    if (part->path.len > PATH_KEPT)
        buf_printf(out, "-%zu", part->index);
    buf_add_byte(out, '_');
    size_t start = out->len;
    add_harmless(out, last_component(part));
    if (out->len == start && part->origin && strcmp(part->origin, "mime") != 0)
        add_harmless(out, span_cstr(part->origin));
    if (out->len == start)
        add_harmless(out, part->declared_type.len ? part->declared_type : SPAN("body"));
    buf_add(out, SPAN(".bin"));
}
