#include "scanner/limits.h"

#include "scanner/base/utf8.h"

bool size_parse(span text, size_t *size) {
    static const char *const units[] = {"b", "k kb kib", "m mb mib", "g gb gib"};
    text = span_trim(text);
    size_t digits = 0, number;
    while (ascii_is_digit(span_at(text, digits)))
        digits++;
    if (!digits || !span_to_size(span_sub(text, 0, digits), &number))
        return false;
    span unit = span_trim(span_from(text, digits));
    for (size_t power = 0; power < COUNT_OF(units); power++) {
        if (!unit.len || word_index(units[power], unit) >= 0) {
            *size = size_mul(number, (size_t)1 << 10 * power);
            return *size != SIZE_MAX;
        }
    }
    return false;
}

const char *limits_set(struct limits *limits, span name, span value) {
    static const char any_size[] = "a size from 1 to 1024G, such as 500K or 64M";
    const size_t largest = size_min(size_mul(1 << 30, 1024), SIZE_MAX / 16);
    const struct {
        size_t *field, most;
        const char *wanted;
    } fields[] = {
        {&limits->input, largest, any_size},
        {&limits->depth, 256, "a number from 1 to 256"}, /* each level takes stack */
        {&limits->parts, 1 << 30, "a number from 1 to 1G"},
        {&limits->header_field, largest, any_size},
        {&limits->unpacked, largest, any_size},
        {&limits->seconds, 86400, "a whole number of seconds from 1 to 86400"},
    };
    int index = word_index(LIMIT_NAMES, name);
    if (index < 0)
        return "that of a known limit";
    /* "5m" must not pass for five million seconds, nor "1k" for a quarter of an hour. */
    size_t number = 0;
    bool valid = fields[index].field == &limits->seconds ? span_to_size(span_trim(value), &number)
                                                         : size_parse(value, &number);
    if (!valid || !number || number > fields[index].most)
        return fields[index].wanted;
    *fields[index].field = number;
    return NULL;
}

void limits_load(struct limits *limits, struct tree_file *file, const struct tree *config) {
    const struct tree *section = tree_get(config, "limits");
    if (!tree_check_keys(file, section, LIMIT_NAMES))
        return;
    for (size_t i = 0; i < section->count; i++) {
        const struct tree_entry *entry = &section->entries[i];
        span value = tree_text(file, entry->value);
        const char *wanted = value.ptr && word_index(LIMIT_NAMES, entry->key) >= 0
                                 ? limits_set(limits, entry->key, value)
                                 : NULL;
        if (wanted)
            tree_error(file, entry->line, "the limit %s must be %s, not %s", QUOTE(entry->key),
                       wanted, QUOTE(value));
    }
}
