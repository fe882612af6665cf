/* From a VBA project's storage to the source of its modules (MS-OVBA). */
#include "scanner/base/charset.h"
#include "scanner/content/office/office.h"

enum { CHUNK_SIZE = 4096 };

/* 2.4.1.3.4. Gives the size of the output, or NO_OFFSET if a token points outside the chunk. */
static size_t expand_chunk(span chunk, unsigned char *out) {
    size_t size = 0;
    for (size_t at = 0; at < chunk.len;) {
        unsigned flags = chunk.ptr[at++];
        for (unsigned bit = 1; bit < 0x100 && at < chunk.len; bit <<= 1) {
            if (!(flags & bit) && size < CHUNK_SIZE) {
                out[size++] = chunk.ptr[at++];
                continue;
            }
            unsigned distance_bits =
                size <= 16 ? 4 : 32U - (unsigned)__builtin_clz((unsigned)size - 1);
            size_t token = span_le16(chunk, at), distance = (token >> (16 - distance_bits)) + 1;
            size_t length = (token & (0xFFFFU >> distance_bits)) + 3;
            at += 2;
            if (distance > size || length > CHUNK_SIZE - size)
                return NO_OFFSET;
            for (; length; length--, size++)
                out[size] = out[size - distance];
        }
    }
    return size;
}

/* 2.4.1. Replaces the content of `out`. False if the data is damaged. */
static bool decompress(struct unpacker *unpacker, span data, struct buf *out) {
    enum { SIZE_BITS = 0x0FFF, SIGNATURE_BITS = 0x7000, SIGNATURE = 0x3000, COMPRESSED = 0x8000 };
    out->len = 0;
    if (span_at(data, 0) != 1)
        return false;
    for (span rest = span_from(data, 1); rest.len > 2;) {
        unsigned header = span_le16(rest, 0);
        span chunk = span_sub(rest, 2, (header & SIZE_BITS) + 1);
        unsigned char *room = buf_reserve(out, CHUNK_SIZE);
        if (!room || (header & SIGNATURE_BITS) != SIGNATURE)
            return !header; /* zeros are padding */
        size_t size = header & COMPRESSED ? expand_chunk(chunk, room) : chunk.len;
        if (size == NO_OFFSET || !unpack_charge(unpacker, size))
            return false;
        if (!(header & COMPRESSED))
            memcpy(room, chunk.ptr, size);
        out->len += size;
        rest = span_from(rest, 2 + chunk.len);
    }
    return true;
}

/* The compiled form has a table of lines after this mark, with each line's size. It has no
 * published specification. */
static size_t count_compiled_lines(span cache) {
    enum { LINE_ENTRY_SIZE = 12 };
    size_t at = span_find(cache, 0, SPAN("\xFE\xCA\x01\0")), count = 0;
    if (at == NO_OFFSET)
        return 0;
    span table = span_sub(cache, at + 6, (size_t)span_le16(cache, at + 4) * LINE_ENTRY_SIZE);
    for (at = 0; at < table.len; at += LINE_ENTRY_SIZE)
        count += span_le16(table, at + 4) != 0;
    return count;
}

struct project {
    struct compound *file;
    struct compound_entry *storage;
    unsigned code_page;
    struct buf stream, source, text;
};

struct module {
    span name;
    struct compound_entry *entry;
    size_t source_offset;
    bool procedural, listed;
};

static void pass_source(struct project *project, const struct module *module, span stream) {
    struct unpacker *unpacker = project->file->unpacker;
    const struct analysis *analysis = unpacker->analysis;
    span compressed = span_from(stream, module->source_offset);
    bool misplaced = stream.len && module->source_offset > stream.len;
    if (!decompress(unpacker, compressed, &project->source) && (compressed.len || misplaced) &&
        unpack_continues(unpacker))
        report_gap(analysis->report, GAP_DAMAGED, "vba",
                   analysis_site(analysis, module->entry->offset),
                   "The source of the VBA module %s is damaged.", QUOTE(module->name));
    project->text.len = 0;
    charset_decode(&project->text, code_page_charset(project->code_page),
                   buf_span(&project->source));
    span text = buf_span(&project->text);
    struct vba_line_counts lines = vba_count_lines(analysis->arena, text);
    size_t compiled = count_compiled_lines(span_sub(stream, 0, module->source_offset));
    struct fact_vba_module fact = {
        .fact = {.kind = FACT_VBA_MODULE,
                 .offset = module->entry->offset,
                 .evidence = module->name},
        .name = module->name,
        .code_lines = lines.code,
        .missing_lines = compiled - size_min(compiled, lines.typed),
        .listed = module->listed,
    };
    analysis_emit(analysis, &fact.fact);
    module->entry->taken = true;
    unpack_child(unpacker,
                 (struct child){.origin = "vba-source",
                                .bytes = text,
                                .offset = module->entry->offset,
                                .declared_type = VBA_TYPE,
                                .charset = SPAN("utf-8"),
                                .filename = arena_printf(
                                    analysis->arena, "%s.%s",
                                    module->name.len ? (const char *)module->name.ptr : "",
                                    module->procedural ? "bas" : "cls"),
                                .steps = SPAN("vba"),
                                .hidden = !module->listed});
}

static void finish_module(struct project *project, const struct module *module) {
    const struct analysis *analysis = project->file->unpacker->analysis;
    if (module->entry && !module->entry->taken)
        pass_source(project, module, compound_read(project->file, module->entry, &project->stream));
    else
        report_gap(analysis->report, GAP_DAMAGED, "vba",
                   analysis_site(analysis, project->storage->offset),
                   "The VBA module %s has no stream of its own.", QUOTE(module->name));
}

/* 2.3.4.2. Gives whether the list came to its end. */
static bool read_directory(struct project *project, span records) {
    enum {
        CODE_PAGE = 0x03,
        VERSION = 0x09,
        END = 0x10,
        NAME = 0x19,
        STREAM = 0x1A,
        PROCEDURAL = 0x21,
        END_OF_MODULE = 0x2B,
        SOURCE_OFFSET = 0x31,
        WIDE_STREAM = 0x32,
        LONGEST_NAME = 512
    };
    struct unpacker *unpacker = project->file->unpacker;
    struct arena *arena = unpacker->analysis->arena;
    struct module module = {.listed = true};
    while (records.len && unpack_continues(unpacker)) {
        unsigned id = span_le16(records, 0);
        span data = span_sub(records, 6, id == VERSION ? 6 : span_le32(records, 2)); /* it says 4 */
        records = span_from(records, 6 + data.len);
        data = span_sub(data, 0, LONGEST_NAME);
        if (id == CODE_PAGE) {
            project->code_page = span_le16(data, 0);
        } else if (id == NAME) {
            module.name = code_page_string(arena, project->code_page, data);
        } else if (id == STREAM || (id == WIDE_STREAM && !module.entry)) {
            span name =
                code_page_string(arena, id == STREAM ? project->code_page : CODE_PAGE_UTF16, data);
            module.entry = compound_find(project->file, project->storage, name);
        } else if (id == SOURCE_OFFSET) {
            module.source_offset = span_le32(data, 0);
        } else if (id == PROCEDURAL) {
            module.procedural = true;
        } else if (id == END_OF_MODULE) {
            finish_module(project, &module);
            module = (struct module){.listed = true};
        } else if (id == END) {
            return true;
        }
    }
    return false;
}

/* Source opens with "Attribute", whose first eight letters follow a flag byte of zero. */
static void search_stream(struct project *project, struct compound_entry *entry) {
    span stream = compound_read(project->file, entry, &project->stream);
    for (size_t at = 2; (at = span_find(stream, at + 1, SPAN("\0Attribut"))) != NO_OFFSET;)
        if (stream.ptr[at - 3] == 1 && (stream.ptr[at - 1] & 0xF0) == 0xB0) {
            pass_source(project, &(struct module){entry->name, entry, at - 3, true, false}, stream);
            return;
        }
}

static void open_project(struct project *project, struct compound_entry *directory) {
    struct unpacker *unpacker = project->file->unpacker;
    const struct analysis *analysis = unpacker->analysis;
    struct buf records = buf_on(analysis->arena);
    decompress(unpacker, compound_read(project->file, directory, &project->stream), &records);
    if (!read_directory(project, buf_span(&records)) && unpack_continues(unpacker))
        report_gap(analysis->report, GAP_DAMAGED, "vba",
                   analysis_site(analysis, project->storage->offset),
                   "The directory of a VBA project is missing or damaged.");
    buf_free(&records);
}

void vba_open_projects(struct compound *file) {
    struct buf empty = buf_on(file->unpacker->analysis->arena);
    struct project project = {.file = file, .stream = empty, .source = empty, .text = empty};
    for (struct compound_entry *storage = file->entries; storage < file->entries + file->count;
         storage++) {
        if (!storage->first_child)
            continue;
        struct compound_entry *directory = compound_find(file, storage, SPAN("dir"));
        bool is_project = compound_find(file, storage, SPAN("_VBA_PROJECT")) ||
                          (directory && span_ieq(storage->name, SPAN("VBA")));
        project.storage = storage;
        project.code_page = CODE_PAGE_WESTERN;
        if (is_project)
            open_project(&project, directory);
        for (struct compound_entry *entry = storage->first_child;
             entry && unpack_continues(file->unpacker); entry = entry->next_sibling)
            if (entry->stream && !entry->taken && (is_project || !entry->reachable))
                search_stream(&project, entry);
    }
    buf_free(&project.stream);
    buf_free(&project.source);
    buf_free(&project.text);
}
