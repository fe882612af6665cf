#include "scanner/content/container/unpack.h"

#include "scanner/base/charset.h"

#include <stdio.h>
#define ZLIB_CONST
#include <zlib.h>

enum { BOMB_RATIO = 200, SMALL_CONTAINER = 4096, START_OF_CUT_CHILD = 1 << 20 };

bool unpack_continues(struct unpacker *unpacker) {
    unpacker->stopped |= budget_spent(unpacker->analysis->arena->budget);
    return !unpacker->stopped;
}

/* A bomb shows in the ratio of one container, or, if it is nested or split, of the whole input. */
static bool is_bomb(const struct unpacker *unpacker) {
    const struct analysis *analysis = unpacker->analysis;
    const struct budget *budget = analysis->arena->budget;
    size_t packed = size_max(unpacker->consumed ? unpacker->consumed : analysis_bytes(analysis).len,
                             SMALL_CONTAINER);
    return unpacker->produced / BOMB_RATIO > packed ||
           budget->limits.unpacked / BOMB_RATIO > size_max(analysis->report->size, SMALL_CONTAINER);
}

bool unpack_charge(struct unpacker *unpacker, size_t size) {
    const struct analysis *analysis = unpacker->analysis;
    struct budget *budget = analysis->arena->budget;
    unpacker->produced += size;
    if (budget_unpack(budget, size))
        return unpack_continues(unpacker);
    unpacker->stopped = true;
    bool bomb = is_bomb(unpacker);
    report_gap(analysis->report, GAP_LIMIT, bomb ? "decompression" : "unpacked",
               analysis_site(analysis, 0),
               "Unpacking passed the limit of %zu bytes%s. The rest of this %s data was not read.",
               budget->limits.unpacked, bomb ? ", at more than 200 times the packed size" : "",
               unpacker->format);
    return false;
}

struct part *unpack_child(struct unpacker *unpacker, struct child child) {
    if (unpacker->stopped) {
        child.bytes.len = size_min(child.bytes.len, START_OF_CUT_CHILD);
        child.steps = SPAN("cut short");
        if (!child.bytes.len)
            return NULL;
    }
    struct part *part = analysis_child(unpacker->analysis, &child);
    unpacker->stopped |= !part;
    return part;
}

bool is_zlib_header(span bytes) {
    uint16_t header = span_be16(bytes, 0);
    return (header & 0x8F20) == Z_DEFLATED << 8 && header % 31 == 0;
}

static struct inflated inflate_all(struct unpacker *unpacker, span bytes, int window_bits,
                                   struct buf *out) {
    enum { FIRST_STEP = 16 << 10, LARGEST_STEP = 1 << 20 };
    z_stream stream = {.next_in = bytes.ptr, .avail_in = (uInt)size_min(bytes.len, UINT32_MAX)};
    int status = inflateInit2(&stream, window_bits);
    for (uInt step = FIRST_STEP; status == Z_OK; step = (uInt)size_min(2 * step, LARGEST_STEP)) {
        stream.next_out = buf_reserve(out, step);
        stream.avail_out = step;
        size_t used_before = stream.total_in;
        status = inflate(&stream, Z_NO_FLUSH);
        unpacker->consumed += stream.total_in - used_before;
        out->len += step - stream.avail_out;
        if (!unpack_charge(unpacker, step - stream.avail_out))
            status = Z_BUF_ERROR;
    }
    inflateEnd(&stream);
    if (status == Z_MEM_ERROR)
        unpacker->analysis->arena->budget->allocation_failed = unpacker->stopped = true;
    return (struct inflated){.whole = status == Z_STREAM_END, .used = stream.total_in};
}

struct inflated unpack_zlib(struct unpacker *unpacker, span bytes, struct buf *out) {
    return inflate_all(unpacker, bytes, MAX_WBITS, out);
}

struct inflated unpack_gzip(struct unpacker *unpacker, span bytes, struct buf *out) {
    return inflate_all(unpacker, bytes, MAX_WBITS + 16, out);
}

const char *code_page_charset(unsigned code_page) {
    /* Those that ICU does not know as "windows-" or "cp" and the number. */
    static const struct {
        unsigned code_page;
        const char *name;
    } names[] = {{CODE_PAGE_UTF16, "UTF-16LE"},
                 {CODE_PAGE_UTF8, "UTF-8"},
                 {10000, "macintosh"},
                 {20866, "KOI8-R"},
                 {21866, "KOI8-U"},
                 {50220, "ISO-2022-JP"},
                 {50221, "ISO-2022-JP"},
                 {51932, "EUC-JP"},
                 {51949, "EUC-KR"}};
    char label[32];
    snprintf(label, sizeof label, code_page < 874 ? "cp%u" : "windows-%u", code_page);
    const char *name = label;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].code_page == code_page)
            name = names[i].name;
    const char *canonical = charset_canonical(span_cstr(name));
    return canonical ? canonical : charset_canonical(SPAN("windows-1252"));
}

span code_page_string(struct arena *arena, unsigned code_page, span bytes) {
    struct buf text = buf_on(arena);
    /* Readers drop half a code unit. As U+FFFD it would change a name's extension. */
    if (code_page == CODE_PAGE_UTF16)
        bytes.len &= ~(size_t)1;
    charset_decode(&text, code_page_charset(code_page), bytes);
    span copy =
        arena_copy(arena, span_sub(buf_span(&text), 0, span_find_byte(buf_span(&text), 0, '\0')));
    buf_free(&text);
    return copy;
}
