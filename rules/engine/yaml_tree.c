/* Reads values from a tree, and words the errors. */
#include "rules/engine/yaml_tree.h"

#include "scanner/base/utf8.h"

void tree_error(struct tree_file *file, size_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    span cause = arena_vprintf(file->arena, format, arguments);
    va_end(arguments);
    utf8_add_visible(file->errors, span_cstr(file->name));
    if (line)
        buf_printf(file->errors, ":%zu", line);
    buf_printf(file->errors, ": %s\n", cause.ptr ? (const char *)cause.ptr : "out of memory");
    file->failed = true;
}

void tree_unknown(struct tree_file *file, size_t line, const char *what,
                  const struct suggestion *suggestion) {
    if (suggestion->best.ptr)
        tree_error(file, line, "unknown %s %s; did you mean %s?", what, QUOTE(suggestion->given),
                   QUOTE(suggestion->best));
    else
        tree_error(file, line, "unknown %s %s", what, QUOTE(suggestion->given));
}

int word_index(const char *words, span word) {
    int index = 0;
    for (span rest = span_cstr(words); rest.len; index++)
        if (span_ieq(span_cut(&rest, ' '), word))
            return index;
    return -1;
}

int tree_word(struct tree_file *file, size_t line, span word, const char *what, const char *words) {
    int index = word_index(words, word);
    if (index >= 0)
        return index;
    struct suggestion suggestion = {.given = word};
    suggestion_offer_words(&suggestion, words);
    if (suggestion.best.ptr)
        tree_unknown(file, line, what, &suggestion);
    else
        tree_error(file, line, "unknown %s %s; expected one of: %s", what, QUOTE(word), words);
    return -1;
}

bool tree_check_keys(struct tree_file *file, const struct tree *node, const char *keys) {
    if (!node)
        return false;
    if (node->kind != TREE_MAP) {
        tree_error(file, node->line, "expected \"key: value\" entries, with keys among: %s", keys);
        return false;
    }
    for (size_t i = 0; i < node->count; i++)
        tree_word(file, node->entries[i].line, node->entries[i].key, "key", keys);
    return true;
}

const struct tree *tree_get(const struct tree *map, const char *key) {
    span name = span_cstr(key);
    for (size_t i = 0; map && map->kind == TREE_MAP && i < map->count; i++)
        if (span_ieq(map->entries[i].key, name))
            return map->entries[i].value;
    return NULL;
}

const struct tree *tree_need(struct tree_file *file, const struct tree *map, const char *key) {
    const struct tree *value = tree_get(map, key);
    if (map && !value)
        tree_error(file, map->line, "\"%s\" is missing", key);
    return value;
}

size_t tree_count(const struct tree *node) {
    if (!node || (node->kind == TREE_SCALAR && !node->text.ptr))
        return 0;
    return node->kind == TREE_LIST ? node->count : 1;
}

const struct tree *tree_item(const struct tree *node, size_t index) {
    return node->kind == TREE_LIST ? node->entries[index].value : node;
}

span tree_text(struct tree_file *file, const struct tree *node) {
    if (!node)
        return NO_SPAN;
    if (node->kind != TREE_SCALAR)
        tree_error(file, node->line,
                   "expected one value; quote text that has brackets, braces or \": \"");
    else if (!node->text.ptr)
        tree_error(file, node->line, "a value is missing; quote text that starts with # or !");
    return node->text;
}

int tree_choice(struct tree_file *file, const struct tree *node, const char *what,
                const char *words) {
    span word = tree_text(file, node);
    return word.ptr ? tree_word(file, node->line, word, what, words) : -1;
}

bool tree_flag(struct tree_file *file, const struct tree *node, bool *value) {
    int choice = tree_choice(file, node, "truth value", "false true no yes off on");
    if (choice >= 0)
        *value = choice % 2;
    return choice >= 0;
}

bool tree_number(struct tree_file *file, const struct tree *node, size_t *value) {
    span text = tree_text(file, node);
    size_t number = 0;
    if (!text.ptr)
        return false;
    if (!span_to_size(text, &number)) {
        tree_error(file, node->line, "expected a whole number, not %s", QUOTE(text));
        return false;
    }
    *value = number;
    return true;
}

const struct tree *tree_read_config(struct tree_file *file) {
    const struct tree *root = tree_parse(file, tree_read(file));
    if (!tree_check_keys(file, root, "rules severity disable allow lists daemon limits"))
        return NULL;
    /* A section whose lines are all commented out is as good as absent. */
    struct tree *used = ARENA_NEW(file->arena, struct tree);
    struct tree_entry *sections = ARENA_ARRAY(file->arena, struct tree_entry, root->count);
    if (!used || !sections)
        return root;
    *used = (struct tree){.kind = TREE_MAP, .line = root->line, .entries = sections};
    for (size_t i = 0; i < root->count; i++)
        if (tree_count(root->entries[i].value))
            sections[used->count++] = root->entries[i];
    return used;
}
