/* What a file name or location does when Windows shows it, saves it or opens it. */
#include "scanner/base/codec.h"
#include "scanner/base/lanes.h"
#include "scanner/base/simd.h"
#include "scanner/content/file/file.h"

#include <unicode/ubidi.h>
#include <unicode/uchar.h>
#include <unicode/ustring.h>

enum { BRAILLE_BLANK = 0x2800 };

static bool starts_with_drive(span path) {
    return ascii_is_alpha(span_at(path, 0)) &&
           (span_at(path, 1) == ':' || span_at(path, 1) == '|') &&
           (path.len == 2 || ascii_is_slash(path.ptr[2]));
}

static bool looks_blank(int32_t c) {
    if (c < 0x80)
        return c == ' ' || c == '\t';
    return c == BRAILLE_BLANK || u_isUWhiteSpace(c) ||
           u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT);
}

static size_t longest_blank_run(span text) {
    size_t longest = 0, run = 0;
    bool ascii = span_skip_ascii(text, 0) == text.len;
    for (size_t at = ascii ? span_skip_to(text, 0, ' ', '\t', ' ', ' ') : 0; at < text.len;) {
        run = looks_blank(utf8_next(text, &at)) ? run + 1 : 0;
        longest = size_max(longest, run);
    }
    return longest;
}

/* The last extension of `stem`, if only padding follows it. */
static span inner_extension(span stem) {
    size_t end = 0;
    for (size_t at = 0; at < stem.len;) {
        int32_t c = utf8_next(stem, &at);
        if (c != '_' && c != '.' && !looks_blank(c))
            end = at;
    }
    return name_extension(span_sub(stem, 0, end));
}

/* The name as a left-to-right list of files draws it, without its direction controls. */
static span as_displayed(struct arena *arena, span name) {
    int32_t capacity = (int32_t)name.len, length = 0;
    UChar *logical = ARENA_ARRAY(arena, UChar, name.len),
          *visual = ARENA_ARRAY(arena, UChar, name.len);
    if (!logical || !visual)
        return NO_SPAN;
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8WithSub(logical, capacity, &length, (const char *)name.ptr, capacity, 0xFFFD, NULL,
                         &status);
    UBiDi *bidi = ubidi_openSized(length, 0, &status);
    ubidi_setPara(bidi, logical, length, UBIDI_LTR, NULL, &status);
    length = ubidi_writeReordered(bidi, visual, capacity, UBIDI_REMOVE_BIDI_CONTROLS, &status);
    ubidi_close(bidi);
    if (status == U_MEMORY_ALLOCATION_ERROR)
        arena->budget->allocation_failed = true;
    struct buf shown = buf_on(arena);
    for (int32_t i = 0; U_SUCCESS(status) && i < length; i++)
        buf_add_code_point(&shown, visual[i]);
    return buf_span(&shown);
}

static bool is_reordered(struct arena *arena, span name, span extension) {
    enum { LONGEST_NAME = 1024 }; /* no file system keeps more, and the end holds the extension */
    if (!extension.len || span_find_byte(name, 0, 0xE2) == NO_OFFSET)
        return false;
    span shown = name_extension(
        as_displayed(arena, span_from(name, name.len - size_min(name.len, LONGEST_NAME))));
    if (span_istarts(extension, shown) && shown.len)
        return false;
    /* Without an override, right-to-left words move the extension honestly. */
    static const unsigned char override[] = {0xE2, 0x80, 0xAE}; /* U+202E */
    bool overridden = span_find(name, 0, span_of(override, sizeof override)) != NO_OFFSET;
    return overridden || format_of_extension(shown) != FILE_UNKNOWN;
}

static bool is_device(span step) {
    static const span devices[] = {SPAN_INIT("con"), SPAN_INIT("prn"),    SPAN_INIT("aux"),
                                   SPAN_INIT("nul"), SPAN_INIT("conin$"), SPAN_INIT("conout$")};
    span stem = span_trim(span_sub(step, 0, span_skip_to(step, 0, '.', ':', '.', '.')));
    if (stem.len == 4 && ascii_is_digit(stem.ptr[3]))
        return span_istarts(stem, SPAN("com")) || span_istarts(stem, SPAN("lpt"));
    return span_in(stem, devices, COUNT_OF(devices));
}

/* "a.txt:b.exe" names a stream. "Re: minutes.eml" and "at 10.30:15" are subjects and times. */
static bool names_stream(span step) {
    size_t colon = span_find_byte(step, 0, ':');
    if (colon == NO_OFFSET || colon + 1 == step.len || step.ptr[colon + 1] == ' ')
        return false;
    return format_of_extension(name_extension(span_sub(step, 0, colon))) != FILE_UNKNOWN;
}

LANES_INLINE lane_mask is_unusual(lanes bytes, lanes) {
    return ~lanes_between(bytes, '!', '~') | (bytes == '/') | (bytes == '\\') | (bytes == ':') |
           (bytes == '|') | (bytes == '%');
}

/* Most names have no step, escape, blank or mark of direction to look for. */
static bool is_plain(span name) {
    return lanes_find(name, 0, is_unusual) == name.len;
}

static void describe_path(struct fact_file_name *fact, span name) {
    for (size_t at = 0, end; at < name.len; at = end + 1) {
        end = span_skip_to(name, at, '/', '\\', '/', '/');
        fact->parent_step |= span_eq(span_between(name, at, end), SPAN(".."));
    }
    for (size_t i = 0; i < name.len; i++)
        fact->control |= (name.ptr[i] < ' ' && name.ptr[i] != '\t') || name.ptr[i] == 0x7F;
    fact->absolute = ascii_is_slash(span_at(name, 0)) || starts_with_drive(name);
    fact->stream = names_stream(span_last_step(name));
}

static void describe_name(struct fact_file_name *fact, struct arena *arena, span name,
                          bool is_location) {
    bool plain = is_plain(name);
    span step = plain ? name : span_last_step(name), extension = name_extension(name);
    size_t extension_at = extension.len ? span_offset(step, extension) : NO_OFFSET;
    span stem = extension_at == NO_OFFSET ? SPAN("") : span_sub(step, 0, extension_at - 1);
    stem = plain ? stem : percent_decoded(arena, stem);
    bool dotted = span_find_byte(stem, 0, '.') != NO_OFFSET;
    *fact = (struct fact_file_name){
        .fact = {.kind = FACT_FILE_NAME, .evidence = name},
        .name = name,
        .source = is_location ? SPAN("location") : SPAN("name"),
        .extension = arena_lower(arena, extension),
        .inner_extension = dotted ? arena_lower(arena, inner_extension(stem)) : SPAN(""),
        .reordered = !plain && is_reordered(arena, step, extension),
        .padding = plain ? 0 : longest_blank_run(stem),
        .device = !is_location && is_device(step),
    };
    if (!is_location && (!plain || span_eq(name, SPAN(".."))))
        describe_path(fact, name);
}

static void emit_conflict(const struct analysis *analysis, span name, span extension,
                          const struct fact_file_name *other) {
    enum file_format format = format_of_extension(extension);
    struct fact_name_conflict conflict = {
        .fact = {.kind = FACT_NAME_CONFLICT, .evidence = other->name},
        .name = name,
        .extension = extension,
        .other_name = other->name,
        .other_extension = other->extension,
        .same_type = format != FILE_UNKNOWN && format == format_of_extension(other->extension),
    };
    analysis_emit(analysis, &conflict.fact);
}

/* What a reader of tokens keeps of an unquoted name is no second name. */
static bool is_cut_short(span name, span whole) {
    unsigned char next = span_at(whole, name.len);
    return span_starts(whole, name) && next && next != '.' && !ascii_is_alnum(next);
}

void names_analyse(const struct analysis *analysis, const span *names, size_t count) {
    span first = NO_SPAN, extension = NO_SPAN;
    for (size_t i = 0; i < count; i++) {
        if (!names[i].len || (i && span_eq(names[i], names[i - 1])))
            continue;
        struct fact_file_name name;
        describe_name(&name, analysis->arena, names[i], false);
        analysis_emit(analysis, &name.fact);
        if (!extension.len) {
            first = name.name;
            extension = name.extension;
        } else if (name.extension.len && !span_eq(name.extension, extension) &&
                   !is_cut_short(name.name, first)) {
            emit_conflict(analysis, first, extension, &name);
        }
    }
}

/* `text` is what follows "file:", or a Windows path. Four slashes name a host as two do. */
static void emit_local_location(const struct analysis *analysis, span text) {
    struct buf path = buf_on(analysis->arena);
    percent_decode(&path, text);
    for (size_t i = 0; i < path.len; i++)
        path.ptr[i] = ascii_is_slash(path.ptr[i]) ? '/' : path.ptr[i];
    size_t slashes = 0;
    while (slashes < path.len && path.ptr[slashes] == '/')
        slashes++;
    span rest = span_from(buf_span(&path), slashes);
    bool has_host = (slashes == 2 || slashes > 3) && !starts_with_drive(rest);
    span host = has_host ? span_cut(&rest, '/') : SPAN("");
    struct fact_local_location location = {
        .fact = {.kind = FACT_LOCAL_LOCATION, .evidence = analysis->document.part->location},
        .host = span_ieq(host, SPAN("localhost")) ? SPAN("") : host,
        .path = rest,
        .extension = arena_lower(analysis->arena, name_extension(rest)),
    };
    analysis_emit(analysis, &location.fact);
}

void location_analyse(const struct analysis *analysis) {
    span location = analysis->document.part->location;
    if (!location.len || span_istarts(location, SPAN("data:")) ||
        span_istarts(location, SPAN("cid:")))
        return;
    location.len = span_skip_to(location, 0, '?', '#', '?', '?');
    if (span_istarts(location, SPAN("file:")))
        emit_local_location(analysis, span_from(location, strlen("file:")));
    else if (span_starts(location, SPAN("\\\\")) || starts_with_drive(location))
        emit_local_location(analysis, location);
    struct fact_file_name name;
    describe_name(&name, analysis->arena,
                  percent_decoded(analysis->arena, span_last_step(location)), true);
    if (name.extension.len)
        analysis_emit(analysis, &name.fact);
}
