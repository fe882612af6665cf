/* gzip (RFC 1952). Office web archives hold hundreds of tiny ones, so zlib reads them directly. */
#include "scanner/content/container/readers.h"
#include "scanner/content/file/file.h"

span unpacked_name(const struct analysis *analysis) {
    static const struct {
        span packed;
        const char *unpacked;
    } extensions[] = {
        {SPAN_INIT("tgz"), ".tar"},  {SPAN_INIT("emz"), ".emf"}, {SPAN_INIT("wmz"), ".wmf"},
        {SPAN_INIT("svgz"), ".svg"}, {SPAN_INIT("gz"), ""},      {SPAN_INIT("bz2"), ""},
        {SPAN_INIT("xz"), ""},       {SPAN_INIT("lz"), ""},      {SPAN_INIT("zst"), ""},
        {SPAN_INIT("z"), ""},        {SPAN_INIT("lzma"), ""},    {SPAN_INIT("p7m"), ""}};
    span name = analysis->name, extension = name_extension(name);
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (span_ieq(extension, extensions[i].packed))
            return arena_printf(analysis->arena, "%.*s%s", (int)span_offset(name, extension) - 1,
                                name.ptr, extensions[i].unpacked);
    return NO_SPAN;
}

static span stored_name(struct arena *arena, span bytes) {
    enum { HEADER_SIZE = 10, HAS_EXTRA = 4, HAS_NAME = 8, LONGEST_NAME = 4096 };
    unsigned flags = span_at(bytes, 3);
    if (!(flags & HAS_NAME))
        return NO_SPAN;
    size_t extra = flags & HAS_EXTRA ? 2U + span_le16(bytes, HEADER_SIZE) : 0;
    span rest = span_sub(bytes, HEADER_SIZE + extra, LONGEST_NAME);
    return member_name(arena, span_cut(&rest, '\0'));
}

void gzip_open(struct unpacker *unpacker) {
    const struct analysis *analysis = unpacker->analysis;
    span bytes = analysis_bytes(analysis);
    struct buf content = buf_on(analysis->arena);
    struct inflated member;
    size_t at = 0;
    do {
        member = unpack_gzip(unpacker, span_from(bytes, at), &content);
        at += member.used;
    } while (member.whole && span_starts(span_from(bytes, at), SPAN("\x1F\x8B")));
    if (!member.whole && !unpacker->stopped)
        UNPACK_GAP(unpacker, GAP_DAMAGED, at, "This gzip data is cut short or damaged.");

    /* 7-Zip and WinRAR take the stored name, gunzip the file's own. */
    span stored = stored_name(analysis->arena, bytes), own = unpacked_name(analysis);
    bool own_has_type = name_extension(own).len;
    unpack_child(unpacker,
                 (struct child){.origin = "decompressed",
                                .bytes = buf_span(&content),
                                .filename = stored.len ? stored : own,
                                .other_filename = stored.len && own_has_type ? own : NO_SPAN,
                                .steps = SPAN("gzip")});
    buf_free(&content);
    if (member.whole)
        trailing_data_analyse(analysis, at);
}
