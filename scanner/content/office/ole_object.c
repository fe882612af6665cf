/* Embedded and linked objects (MS-OLEDS): their classes, the monikers of links, and Packages. */
#include "scanner/content/office/office.h"
#include "scanner/content/url.h"

#include <stdio.h>

#define URL_MONIKER SPAN("\xE0\xC9\xEA\x79\xF9\xBA\xCE\x11\x8C\x82\x00\xAA\x00\x4B\xA9\x0B")
#define FILE_MONIKER SPAN("\x03\x03\0\0\0\0\0\0\xC0\0\0\0\0\0\0\x46")
#define COMPOSITE_MONIKER SPAN("\x09\x03\0\0\0\0\0\0\xC0\0\0\0\0\0\0\x46")
#define ITEM_MONIKER SPAN("\x04\x03\0\0\0\0\0\0\xC0\0\0\0\0\0\0\x46")
#define NEW_MONIKER SPAN("\xC6\xAF\xAB\xEC\x19\x7F\xD2\x11\x97\x8E\0\0\xF8\x75\x7E\x2A")

enum { CLASS_ID_SIZE = 16 };

static void emit_class(const struct analysis *analysis, const struct compound_entry *storage,
                       span id, span carrier, bool sound_equation) {
    if (id.len < CLASS_ID_SIZE || !(span_le64(id, 0) | span_le64(id, 8)))
        return;
    char text[40];
    snprintf(text, sizeof text, "%08X-%04X-%04X-%04X-%04X%08X", span_le32(id, 0), span_le16(id, 4),
             span_le16(id, 6), span_be16(id, 8), span_be16(id, 10), span_be32(id, 12));
    struct fact_ole_object object = {
        .fact = {.kind = FACT_OLE_OBJECT, .offset = storage->offset, .evidence = span_cstr(text)},
        .class_id = span_cstr(text),
        .carrier = carrier,
        .name = storage->name,
        .sound_equation = sound_equation,
    };
    analysis_emit(analysis, &object.fact);
}

/* MS-OSHARED 2.3.7. Gives what follows the moniker, or nothing if its length is unknown. */
static span read_moniker(const struct analysis *analysis, const struct compound_entry *storage,
                         span moniker) {
    emit_class(analysis, storage, moniker, SPAN("moniker"), false);
    span data = span_from(moniker, CLASS_ID_SIZE), rest = NO_SPAN;
    struct url_use link = {
        .offset = storage->offset, .role = ROLE_LOADED, .element = SPAN("moniker")};
    if (span_starts(moniker, COMPOSITE_MONIKER)) {
        rest = span_from(data, 4);
    } else if (span_starts(moniker, NEW_MONIKER)) {
        emit_class(analysis, storage, data, SPAN("moniker"), false);
        rest = span_from(data, CLASS_ID_SIZE);
    } else if (span_starts(moniker, ITEM_MONIKER)) {
        rest = span_from(data, 4 + (size_t)span_le32(data, 0));
        rest = span_from(rest, 4 + (size_t)span_le32(rest, 0));
    } else if (span_starts(moniker, URL_MONIKER)) {
        link.text = code_page_string(analysis->arena, CODE_PAGE_UTF16,
                                     span_sub(data, 4, span_le32(data, 0)));
        rest = span_from(data, 4 + (size_t)span_le32(data, 0));
    } else if (span_starts(moniker, FILE_MONIKER)) {
        link.role = ROLE_LINK; /* Office asks before it follows one */
        link.text = code_page_string(analysis->arena, CODE_PAGE_WESTERN,
                                     span_sub(data, 6, span_le32(data, 2)));
        rest = span_from(data, 30 + (size_t)span_le32(data, 2));
        rest = span_from(rest, 4 + (size_t)span_le32(rest, 0));
    }
    if (link.text.len)
        url_analyse(analysis, &link);
    return rest;
}

/* MS-OLEDS 2.3.3: after a header come a reserved, a relative and an absolute moniker, each with
 * its size. Office does not check the sizes, so they only say where the next one starts. */
static void read_links(const struct analysis *analysis, const struct compound_entry *storage,
                       span stream) {
    enum { LINKED = 1 };
    if (!(span_le32(stream, 4) & LINKED))
        return;
    span rest = span_from(stream, 16);
    for (int i = 0; i < 3; i++) {
        size_t size = span_le32(rest, 0);
        span moniker = size ? span_from(rest, 4) : NO_SPAN;
        span own = span_sub(moniker, 0, size);
        while (own.len >= CLASS_ID_SIZE)
            own = read_moniker(analysis, storage, own);
        /* Writers differ on whether the size counts its own field. */
        rest = span_from(rest, size ? size : 4);
        if (size && span_le32(rest, 0) > rest.len)
            rest = span_from(rest, 4);
    }
}

static span take_sized(span *rest, size_t unit) {
    span value = span_sub(*rest, 4, size_mul(span_le32(*rest, 0), unit));
    *rest = span_from(*rest, 4 + value.len);
    return value;
}

/* The Packager's own data, which has no published specification: a label, the source path, a kind,
 * and for a file its temporary path and content. Newer writers repeat the names in UTF-16. */
static bool read_package(struct compound *file, const struct compound_entry *entry, span data) {
    enum { PACKAGE = 2, LINK = 1, EMBEDDED = 3 };
    const struct analysis *analysis = file->unpacker->analysis;
    struct arena *arena = analysis->arena;
    span rest = span_from(data, 2);
    span label = span_cut(&rest, '\0'), path = span_cut(&rest, '\0');
    unsigned kind = span_le16(rest, 2);
    if (span_le16(data, 0) != PACKAGE || (kind != LINK && kind != EMBEDDED))
        return false;
    rest = span_from(rest, 4);
    struct fact_ole_package package = {
        .fact = {.kind = FACT_OLE_PACKAGE, .offset = entry->offset},
        .label = code_page_string(arena, CODE_PAGE_WESTERN, label),
        .path =
            code_page_string(arena, CODE_PAGE_WESTERN, kind == LINK ? span_from(rest, 2) : path),
        .linked = kind == LINK};
    package.fact.evidence = package.linked ? package.path : package.label;
    analysis_emit(analysis, &package.fact);
    if (package.linked)
        return true;
    span saved_as = code_page_string(arena, CODE_PAGE_WESTERN, take_sized(&rest, 1));
    if (span_le32(rest, 0) > rest.len - size_min(rest.len, 4))
        UNPACK_GAP(file->unpacker, GAP_DAMAGED, entry->offset,
                   "The file in the Package %s is cut short.", QUOTE(package.label));
    span content = take_sized(&rest, 1),
         wide_path = code_page_string(arena, CODE_PAGE_UTF16, take_sized(&rest, 2));
    span name = span_last_step(wide_path.len ? wide_path : saved_as);
    unpack_child(file->unpacker,
                 (struct child){.origin = "ole-package",
                                .bytes = content,
                                .offset = entry->offset,
                                .filename = name.len ? name : package.label,
                                .other_filename = name.len ? package.label : NO_SPAN,
                                .steps = SPAN("package")});
    return true;
}

/* The data of an OLE 1 object, after its size. */
static void read_native(struct compound *file, struct compound_entry *entry, span stream) {
    span data = span_from(stream, 4);
    entry->taken = true;
    if (!read_package(file, entry, data) && data.len)
        unpack_child(file->unpacker, (struct child){.origin = "ole-stream",
                                                    .bytes = data,
                                                    .offset = entry->offset,
                                                    .steps = SPAN("compound-file")});
}

void ole_object_analyse(struct compound *file, struct compound_entry *storage) {
    const struct analysis *analysis = file->unpacker->analysis;
    struct buf scratch = buf_on(analysis->arena);
    struct compound_entry *native = compound_find(file, storage, SPAN("\1Ole10Native"));
    struct compound_entry *equation = compound_find(file, storage, SPAN("Equation Native"));
    bool sound = equation && !native && equation_is_sound(compound_read(file, equation, &scratch));
    emit_class(analysis, storage, storage->class_id, SPAN("storage"), sound);
    read_links(analysis, storage,
               compound_read(file, compound_find(file, storage, SPAN("\1Ole")), &scratch));
    if (native)
        read_native(file, native, compound_read(file, native, &scratch));
    buf_free(&scratch);
}
