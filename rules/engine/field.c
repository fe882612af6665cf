/* The tables of fields, made from the declarations in facts/. */
#include "rules/engine/field.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FIELD(kind, value_type, member, text)                                                      \
    {.name = #member,                                                                              \
     .summary = text,                                                                              \
     .offset = offsetof(struct fact_##kind, member),                                               \
     .type = FIELD_##value_type},
#define FACT(upper, lower, text, members) {#lower, text, (const struct field[]){members{0}}},
// NOLINTEND(bugprone-macro-parentheses)
static const struct fact_info facts[] = {
#include "rules/engine/facts/all.def"
};
#undef FACT
#undef FIELD

static span last_component(span path) {
    size_t slash = span_rfind_byte(path, '/');
    return slash == NO_OFFSET ? path : span_from(path, slash + 1);
}

/* Windows drops the dots and spaces that end a name. */
static span extension_of(span name) {
    while (name.len && (name.ptr[name.len - 1] == '.' || name.ptr[name.len - 1] == ' '))
        name.len--;
    size_t dot = span_rfind_byte(name, '.');
    return dot == NO_OFFSET ? NO_SPAN : span_from(name, dot + 1);
}

static span part_origin(const void *part) {
    return span_cstr(((const struct part *)part)->origin);
}

static span part_reading(const void *part) {
    return span_cstr(reading_name(((const struct part *)part)->reading));
}

static span part_extension(const void *part) {
    return extension_of(((const struct part *)part)->filename);
}

static span input_name(const void *report) {
    return last_component(((const struct report *)report)->path);
}

static span input_extension(const void *report) {
    return extension_of(input_name(report));
}

static span input_kind(const void *report) {
    return span_cstr(((const struct report *)report)->kind);
}

static span input_profile(const void *report) {
    return span_cstr(profile_name(((const struct report *)report)->profile));
}

#define STORED(label, from, holder, member, value_type, text)                                      \
    {.name = (label),                                                                              \
     .summary = (text),                                                                            \
     .offset = offsetof(struct holder, member),                                                    \
     .type = FIELD_##value_type,                                                                   \
     .owner = (from)}
#define COMPUTED(label, from, function, text)                                                      \
    {.name = (label), .summary = (text), .compute = (function), .owner = (from)}

// clang-format off
#define PART_FIELDS(p, from)                                                                       \
    STORED(p "path", from, part, path, TEXT, "Its place in the tree, such as `1.2`."),             \
    STORED(p "declared_type", from, part, declared_type, TEXT, "The type that it claims."),        \
    STORED(p "detected_type", from, part, detected_type, TEXT, "The type that its bytes show."),   \
    STORED(p "encoding", from, part, encoding, TEXT, "Its transfer encoding."),                    \
    STORED(p "charset", from, part, charset, TEXT, "Its charset."),                                \
    STORED(p "location", from, part, location, TEXT, "Its Content-Location."),                     \
    STORED(p "content_id", from, part, content_id, TEXT, "Its Content-ID."),                       \
    STORED(p "filename", from, part, filename, TEXT, "Its file name."),                            \
    COMPUTED(p "extension", from, part_extension, "What follows the last dot of its file name."),  \
    COMPUTED(p "origin", from, part_origin,                                                        \
             "What made it a part: `input`, `mime`, `archive-member`, `data-url` and so on."),     \
    COMPUTED(p "reading", from, part_reading, "`rfc`, `chromium` or `salvage`."),                  \
    STORED(p "steps", from, part, steps, TEXT, "How it was unwrapped from its parent."),           \
    STORED(p "size", from, part, size, NUMBER, "Its bytes after transfer decoding."),              \
    STORED(p "depth", from, part, depth, NUMBER, "How deeply it is nested."),                      \
    STORED(p "root", from, part, root, FLAG, "It is the page that an archive shows."),             \
    STORED(p "composite", from, part, composite, FLAG, "It is a multipart or a message."),         \
    STORED(p "hidden", from, part, hidden, FLAG, "No viewer shows its bytes.")

static const struct field context[] = {
    PART_FIELDS("part.", OWNER_PART),
    PART_FIELDS("parent.", OWNER_PARENT),
    STORED("document.type", OWNER_DOCUMENT, document, type, TEXT,
           "The type that the text is being read as."),
    STORED("document.view", OWNER_DOCUMENT, document, view, TEXT,
           "The charset view, unless it is the usual one."),
    STORED("document.steps", OWNER_DOCUMENT, document, steps, TEXT,
           "The unwrapping inside the part that led here."),
    STORED("document.ie_only", OWNER_DOCUMENT, document, ie_only, FLAG,
           "It stands in a conditional comment."),
    COMPUTED("input.name", OWNER_INPUT, input_name, "The input's file name, without folders."),
    COMPUTED("input.extension", OWNER_INPUT, input_extension, "What follows its last dot."),
    COMPUTED("input.kind", OWNER_INPUT, input_kind, "`mhtml`, `mail`, `mime` or `file`."),
    COMPUTED("input.profile", OWNER_INPUT, input_profile, "`archive` or `mail`."),
    STORED("input.size", OWNER_INPUT, report, size, NUMBER, "Its bytes."),
    {.name = "input.writer", .summary = "The program that wrote it. An author can forge this.",
     .offset = offsetof(struct report, provenance.writer), .owner = OWNER_INPUT, .late = true},
    {0},
};
// clang-format on

const struct fact_info *fact_info(enum fact_kind kind) {
    return &facts[kind];
}

const struct field *context_fields(void) {
    return context;
}

const char *field_type_name(enum field_type type) {
    return type == FIELD_TEXT ? "text" : type == FIELD_NUMBER ? "number" : "flag";
}

/* NULL for the parent of the input. */
static const char *owner_of(const struct field *field, const struct observation *seen) {
    switch (field->owner) {
    case OWNER_FACT:
        return (const char *)seen->fact;
    case OWNER_DOCUMENT:
        return (const char *)seen->document;
    case OWNER_PART:
        return (const char *)seen->part;
    case OWNER_PARENT:
        return seen->part ? (const char *)seen->part->parent : NULL;
    default:
        return (const char *)seen->report;
    }
}

span context_text(const struct field *field, const struct observation *seen) {
    const char *owner = owner_of(field, seen);
    if (!owner)
        return NO_SPAN;
    return field->compute ? field->compute(owner)
                          : *(const span *)(const void *)(owner + field->offset);
}

uint64_t context_number(const struct field *field, const struct observation *seen) {
    const char *owner = owner_of(field, seen);
    if (!owner)
        return 0;
    const void *value = owner + field->offset;
    return field->type == FIELD_FLAG ? *(const bool *)value : *(const size_t *)value;
}
