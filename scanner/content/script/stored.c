#include "scanner/content/script/stored.h"

#include "scanner/content/html/tokenizer.h"
#include "scanner/content/script/peel.h"
#include "scanner/content/script/reveal.h"

/* Only one byte in this many is tried, so shorter data may be passed over. */
enum { SHORTEST_STORED = 128 };

/* Character references may stand among the digits. */
static bool is_stored_byte(unsigned char c) {
    return is_base64_byte(c) || c == '&' || c == '#' || c == ';';
}

/* Office's drawings have a reader of their own. */
static bool opens_value(span text, size_t start) {
    span before = span_sub(text, 0, script_skip_back(text, start));
    unsigned char last = span_at(before, before.len - 1);
    return (last == '"' || last == '\'' || last == '>' || last == '=') &&
           !span_iends(before, SPAN(" o:gfxdata=\""));
}

static void reveal_run(struct inspection *inspection, size_t start, size_t end) {
    struct value value = {.text = span_trim(span_between(inspection->text, start, end)),
                          .start = start,
                          .end = end,
                          .source_size = end - start};
    if (span_find_byte(value.text, 0, '&') != NO_OFFSET) {
        struct buf decoded = buf_on(inspection->arena);
        html_decode(&decoded, value.text, DECODE_REFERENCES);
        value.text = buf_span(&decoded);
    }
    reveal_file(inspection, &value, start);
}

void stored_reveal(struct inspection *inspection) {
    span text = inspection->text;
    inspection->revealed = table_on(inspection->arena);
    for (size_t end = SHORTEST_STORED; end < text.len && *inspection->fuel;
         end += SHORTEST_STORED) {
        size_t start = end;
        while (start && is_stored_byte(text.ptr[start - 1]) && text.ptr[start - 1] != '=')
            start--;
        while (is_stored_byte(span_at(text, end)))
            end++;
        if (end - start >= SHORTEST_STORED && opens_value(text, start))
            reveal_run(inspection, start, end);
    }
}
