/* Builds a tree from libyaml's events. */
#include "rules/engine/yaml_tree.h"

#include "scanner/base/simd.h"
#include "scanner/base/table.h"
#include "scanner/base/utf8.h"

#include <errno.h>
#include <stdio.h>
#include <yaml.h>

enum { MAX_FILE_MIB = 64, MAX_HEIGHT = 64, MAX_WEIGHT = 1 << 22, READ_STEP = 1 << 16 };

struct parser {
    struct tree_file *file;
    span text;
    yaml_parser_t yaml;
    yaml_event_t event;
    struct table anchors;
    struct buf open_entries; /* of every list and map that is still open */
};

span tree_read(struct tree_file *file) {
    FILE *stream = fopen(file->name, "rbe");
    if (!stream) {
        tree_error(file, 0, "cannot be read: %s", strerror(errno));
        return NO_SPAN;
    }
    struct buf text = buf_on(file->arena);
    unsigned char *room = NULL;
    while (text.len <= (size_t)MAX_FILE_MIB << 20 && !feof(stream) && !ferror(stream) &&
           (room = buf_reserve(&text, READ_STEP)))
        text.len += fread(room, 1, READ_STEP, stream);
    bool whole = room && feof(stream);
    if (!room || ferror(stream))
        tree_error(file, 0, "cannot be read: %s", strerror(room ? errno : ENOMEM));
    else if (!whole)
        tree_error(file, 0, "is larger than %d MiB", MAX_FILE_MIB);
    fclose(stream);
    return whole ? buf_span(&text) : NO_SPAN;
}

static size_t event_line(const struct parser *parser) {
    return parser->event.start_mark.line + 1;
}

static void report_syntax(struct parser *parser) {
    const yaml_parser_t *yaml = &parser->yaml;
    size_t line = yaml->problem_mark.line + 1;
    if (yaml->error == YAML_READER_ERROR)
        line = 1 + span_count_byte(span_sub(parser->text, 0, yaml->problem_offset), '\n');
    if (!yaml->problem)
        tree_error(parser->file, 0, "out of memory");
    else if (yaml->context)
        tree_error(parser->file, line, "not valid YAML: %s %s that starts on line %zu",
                   yaml->problem, yaml->context, yaml->context_mark.line + 1);
    else
        tree_error(parser->file, line, "not valid YAML: %s", yaml->problem);
}

static bool advance(struct parser *parser) {
    yaml_event_delete(&parser->event);
    if (yaml_parser_parse(&parser->yaml, &parser->event))
        return true;
    report_syntax(parser);
    return false;
}

static const struct tree *read_node(struct parser *parser, size_t depth);

static const struct tree_entry *find_open_key(const struct parser *parser, size_t first, span key) {
    const struct tree_entry *entries = BUF_ITEMS(&parser->open_entries, struct tree_entry);
    for (size_t i = first; i < BUF_COUNT(&parser->open_entries, struct tree_entry); i++)
        if (span_ieq(entries[i].key, key))
            return &entries[i];
    return NULL;
}

static bool read_key(struct parser *parser, size_t first, size_t depth, span *key) {
    const struct tree *node = read_node(parser, depth);
    if (!node)
        return false;
    if (!node->text.ptr) {
        tree_error(parser->file, node->line, "a key must be a word; quote text that has braces");
        return false;
    }
    const struct tree_entry *earlier = find_open_key(parser, first, node->text);
    if (earlier)
        tree_error(parser->file, node->line, "the key %s was already given on line %zu",
                   QUOTE(node->text), earlier->line);
    *key = node->text;
    return advance(parser);
}

static bool read_entries(struct parser *parser, struct tree *node, size_t depth) {
    struct buf *open = &parser->open_entries;
    size_t first = BUF_COUNT(open, struct tree_entry);
    yaml_event_type_t end =
        node->kind == TREE_MAP ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT;
    while (advance(parser) && parser->event.type != end) {
        struct tree_entry entry = {.line = event_line(parser)};
        if (node->kind == TREE_MAP && !read_key(parser, first, depth + 1, &entry.key))
            return false;
        entry.value = read_node(parser, depth + 1);
        if (!entry.value)
            return false;
        node->weight += entry.value->weight;
        node->height = size_max(node->height, entry.value->height + 1);
        buf_add(open, span_of(&entry, sizeof entry));
    }
    span own = span_from(buf_span(open), first * sizeof(struct tree_entry));
    void *entries = arena_alloc(parser->file->arena, own.len + 1);
    if (parser->event.type != end || !entries || open->failed)
        return false;
    node->entries = memcpy(entries, own.ptr, own.len);
    node->count = own.len / sizeof(struct tree_entry);
    open->len -= own.len;
    return true;
}

static const struct tree *read_alias(struct parser *parser) {
    span name = span_cstr((const char *)parser->event.data.alias.anchor);
    const struct tree *node = table_get(&parser->anchors, name);
    if (!node)
        tree_error(parser->file, event_line(parser), "no anchor %s comes before this alias",
                   QUOTE(name));
    return node;
}

static span event_anchor(const yaml_event_t *event) {
    const yaml_char_t *name = event->type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                              : event->type == YAML_MAPPING_START_EVENT
                                  ? event->data.mapping_start.anchor
                                  : event->data.sequence_start.anchor;
    return span_cstr((const char *)name);
}

static const struct tree *read_node(struct parser *parser, size_t depth) {
    const yaml_event_t *event = &parser->event;
    struct arena *arena = parser->file->arena;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(parser);
    struct tree *node = ARENA_NEW(arena, struct tree);
    if (!node)
        return NULL;
    *node = (struct tree){.line = event_line(parser), .weight = 1};
    span anchor = arena_copy(arena, event_anchor(event));
    if (event->type != YAML_SCALAR_EVENT) {
        node->kind = event->type == YAML_MAPPING_START_EVENT ? TREE_MAP : TREE_LIST;
        if (depth < MAX_HEIGHT && !read_entries(parser, node, depth))
            return NULL;
    } else if (event->data.scalar.length || event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE) {
        node->text =
            arena_copy(arena, span_of(event->data.scalar.value, event->data.scalar.length));
    }
    if (depth + node->height >= MAX_HEIGHT || node->weight > MAX_WEIGHT) {
        tree_error(parser->file, node->line, "more than %d levels or %d values, counting aliases",
                   MAX_HEIGHT, MAX_WEIGHT);
        return NULL;
    }
    struct table_entry *entry = anchor.ptr ? table_put(&parser->anchors, anchor) : NULL;
    if (entry)
        entry->value = node;
    return node;
}

static bool is_blank(const struct tree *node) {
    return node->kind == TREE_SCALAR && !node->text.ptr;
}

static const struct tree *read_stream(struct parser *parser) {
    const struct tree *root = NULL;
    while (advance(parser) && parser->event.type != YAML_STREAM_END_EVENT) {
        if (parser->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const struct tree *node = advance(parser) ? read_node(parser, 0) : NULL;
        if (!node)
            return NULL;
        if (is_blank(node))
            continue;
        if (root)
            tree_error(parser->file, node->line, "a file holds one YAML document; remove \"---\"");
        root = node;
    }
    return root;
}

const struct tree *tree_parse(struct tree_file *file, span text) {
    struct parser parser = {.file = file,
                            .text = text,
                            .anchors = table_on(file->arena),
                            .open_entries = buf_on(file->arena)};
    if (!text.ptr)
        return NULL;
    if (!yaml_parser_initialize(&parser.yaml)) {
        tree_error(file, 0, "out of memory");
        return NULL;
    }
    yaml_parser_set_input_string(&parser.yaml, text.ptr, text.len);
    const struct tree *root = read_stream(&parser);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    buf_free(&parser.open_entries);
    if (file->arena->budget->allocation_failed)
        tree_error(file, 0, "out of memory");
    return file->failed ? NULL : root;
}
