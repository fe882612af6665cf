#include "scanner/known.h"

#include "scanner/base/charset.h"
#include "scanner/mime/readings/fingerprint.h"

/* Records content under one way of reading it, and says whether that is new. */
static bool add_key(struct scan *scan, uint64_t fingerprint, uint64_t way) {
    uint64_t key[] = {fingerprint, way};
    if (table_get(&scan->known, span_of(key, sizeof key)))
        return false;
    span lasting = arena_copy(scan->report->arena, span_of(key, sizeof key));
    struct table_entry *entry = lasting.ptr ? table_put(&scan->known, lasting) : NULL;
    if (entry)
        entry->value = scan;
    return true;
}

static bool add_ways(struct scan *scan, uint64_t fingerprint, const struct claims *claims) {
    uint64_t secret = scan->budget->hash_key;
    bool is_new = add_key(scan, fingerprint, 0);
    for (size_t i = 0; i < BUF_COUNT(&claims->types, span); i++) {
        enum content_class class = sniff_declared(BUF_ITEMS(&claims->types, const span)[i]).class;
        if (class > CLASS_TEXT && class <= CLASS_VBSCRIPT)
            is_new |= add_key(scan, fingerprint, class);
    }
    for (size_t i = 0; i < BUF_COUNT(&claims->charsets, span); i++) {
        const char *charset = charset_canonical(BUF_ITEMS(&claims->charsets, const span)[i]);
        if (charset && !charset_extends_ascii(charset))
            is_new |= add_key(scan, fingerprint, table_hash(secret, span_cstr(charset)));
    }
    for (size_t i = 0; i < BUF_COUNT(&claims->names, span); i++) {
        span name = BUF_ITEMS(&claims->names, const span)[i];
        span extension = span_from(name, span_rfind_byte(name, '.'));
        if (extension.len)
            is_new |= add_key(scan, fingerprint, table_hash(secret, extension));
    }
    return is_new;
}

bool known_add(struct scan *scan, span bytes, const struct claims *claims) {
    uint64_t fingerprint = content_fingerprint(scan->budget->hash_key, bytes);
    return fingerprint && add_ways(scan, fingerprint, claims);
}

bool known_add_multipart(struct scan *scan, span bytes) {
    uint64_t fingerprint = content_fingerprint(~scan->budget->hash_key, bytes);
    return fingerprint && add_key(scan, fingerprint, 0);
}

bool known_add_joined(struct scan *scan, span bytes, const struct claims *claims) {
    return span_find(bytes, 0, SPAN("\r\n")) != NO_OFFSET &&
           add_ways(scan, table_hash(~scan->budget->hash_key, bytes), claims);
}
