#include "scanner/mime/readings/fingerprint.h"

#include "scanner/base/loose_line.h"
#include "scanner/base/table.h"

enum { MAGIC_LENGTH = 4 };

uint64_t content_fingerprint(uint64_t secret, span bytes) {
    while (bytes.len && ascii_is_space(bytes.ptr[bytes.len - 1]))
        bytes.len--;
    uint64_t hash = 0;
    for (size_t at = 0; at < bytes.len;) {
        span line = loose_line(bytes, &at);
        while (line.len && ascii_is_wsp(line.ptr[line.len - 1]))
            line.len--;
        hash = table_hash(secret + hash, line);
    }
    return hash;
}

uint64_t content_outline(uint64_t secret, span bytes) {
    uint64_t hash = table_hash(secret, span_sub(span_trim(bytes), 0, MAGIC_LENGTH));
    for (size_t at = 0; (at = span_find_byte(bytes, at, '<')) != NO_OFFSET;) {
        size_t start = ++at;
        while (ascii_is_alnum(span_at(bytes, at)))
            at++;
        if (at > start)
            hash = table_hash(secret + hash, span_between(bytes, start, at));
    }
    return hash;
}
