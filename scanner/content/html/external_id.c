/* The inside of a DOCTYPE (HTML §13.2.5.53 to §13.2.5.68). XML's entity declarations have the same
 * shape. */
#include "scanner/content/html/tokenizer.h"

/* Takes a quoted identifier off `*rest`, and says whether it was there and whole. */
static bool take_identifier(span *rest, span *identifier) {
    unsigned char quote = span_at(*rest, 0);
    if (quote != '"' && quote != '\'')
        return false;
    size_t close = span_find_byte(*rest, 1, quote);
    *identifier = span_between(*rest, 1, close);
    *rest = span_trim_start(span_from(*rest, size_add(close, 1)));
    return close != NO_OFFSET;
}

static bool take_identifiers(struct external_id *id) {
    bool public = span_istarts(id->rest, SPAN("public"));
    if (!public && !span_istarts(id->rest, SPAN("system")))
        return false;
    id->rest = span_trim_start(span_from(id->rest, 6));
    if (public && !take_identifier(&id->rest, &id->public_id))
        return false;
    return (public && !id->rest.len) || take_identifier(&id->rest, &id->system_id);
}

struct external_id external_id_read(span data, bool closed) {
    struct external_id id = {.faulty = true};
    data = span_trim_start(data);
    size_t len = 0;
    while (len < data.len && !ascii_is_space(data.ptr[len]))
        len++;
    if (!len)
        return id;
    id.name = span_sub(data, 0, len);
    id.rest = span_trim_start(span_from(data, len));
    if (!id.rest.len || take_identifiers(&id))
        id.faulty = !closed && !id.rest.len;
    return id;
}
