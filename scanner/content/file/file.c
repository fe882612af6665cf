/* Sets what a part's bytes are beside what it claims to be. */
#include "scanner/content/file/file.h"

#define CLASS(upper, name) [CLASS_##upper] = SPAN_INIT(name)
static const span class_names[] = {
    CLASS(EMPTY, "empty"),
    CLASS(TEXT, "text"),
    CLASS(HTML, "html"),
    CLASS(XML, "xml"),
    CLASS(CSS, "css"),
    CLASS(JAVASCRIPT, "javascript"),
    CLASS(VBSCRIPT, "vbscript"),
    CLASS(MIME, "mime"),
    CLASS(CONTAINER, "container"),
    CLASS(EXECUTABLE, "executable"),
    CLASS(IMAGE, "image"),
    CLASS(OPAQUE, "opaque"),
    CLASS(UNKNOWN, "unknown"),
};

static bool contradicts(enum file_format actual, enum file_format claimed) {
    if (actual == FILE_EMPTY || actual == FILE_UNKNOWN || claimed == FILE_UNKNOWN)
        return false;
    enum file_format is = format_family(actual), claim = format_family(claimed);
    /* Markup need not begin with a tag, and XHTML is both kinds of it. */
    if (claim == FILE_HTML || claim == FILE_XML)
        return is != FILE_TEXT && is != FILE_HTML && is != FILE_XML;
    return is != claim;
}

static void emit_type(const struct analysis *analysis, struct content_type detected,
                      enum file_format actual, span name) {
    span declared_type = analysis->document.part->declared_type;
    span extension = arena_lower(analysis->arena, name_extension(name));
    enum file_format named = format_of_extension(extension);
    struct fact_file file = {
        .fact = {.kind = FACT_FILE, .evidence = detected.name},
        .type = detected.name,
        .class = class_names[detected.class],
        .declared_class = class_names[sniff_declared(declared_type).class],
        .extension = extension,
        .extension_type = named == FILE_UNKNOWN ? NO_SPAN : format_type(named).name,
        .extension_class = class_names[format_type(named).class],
        .declared_differs = contradicts(actual, format_of_type(declared_type)),
        .extension_differs = contradicts(actual, named),
    };
    analysis_emit(analysis, &file.fact);
}

/* Cameras put further images after the first, which are no trailing data. */
static size_t end_of_images(span bytes, enum file_format format) {
    size_t end = image_end(bytes, format);
    while (end < bytes.len && format == FILE_JPEG &&
           span_starts(span_from(bytes, end), SPAN("\xFF\xD8\xFF"))) {
        size_t length = image_end(span_from(bytes, end), format);
        if (length == NO_OFFSET)
            break;
        end += length;
    }
    return end;
}

void trailing_data_analyse(const struct analysis *analysis, size_t end) {
    enum { STRAY_BYTES = 8 };
    span bytes = analysis_bytes(analysis);
    while (end < bytes.len && (!bytes.ptr[end] || ascii_is_space(bytes.ptr[end])))
        end++;
    struct child child = {
        .origin = "trailing-data", .bytes = span_from(bytes, end), .offset = end, .hidden = true};
    if (child.bytes.len <= STRAY_BYTES)
        return;
    /* Script hosts read markup after any amount of junk. */
    if (span_icontains(child.bytes, SPAN("<script")))
        child.declared_type = format_type(FILE_HTML).name;
    analysis_child(analysis, &child);
}

void file_analyse(const struct analysis *analysis, struct content_type detected, const span *names,
                  size_t name_count) {
    analysis->document.part->detected_type = detected.name;
    if (!analysis->facts)
        return;
    enum file_format format =
        detected.class == CLASS_MIME ? FILE_MESSAGE : format_of_type(detected.name);
    emit_type(analysis, detected, format, name_count ? names[0] : NO_SPAN);
    names_analyse(analysis, names, name_count);
    location_analyse(analysis);
    if (detected.class == CLASS_IMAGE)
        trailing_data_analyse(analysis, end_of_images(analysis_bytes(analysis), format));
}
