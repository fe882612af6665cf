/* Named data lists, and the sets of texts that conditions compare with. */
#include "rules/engine/compile.h"

struct rule_list ruleset_list(const struct ruleset *rules, span name) {
    const struct data_list *list = table_get(&rules->lists, name);
    if (!list)
        return (struct rule_list){0};
    return (struct rule_list){BUF_ITEMS(&list->items, span), BUF_COUNT(&list->items, span)};
}

size_t ruleset_list_count(const struct ruleset *rules) {
    return BUF_COUNT(&rules->list_names, span);
}

struct list_info ruleset_list_info(const struct ruleset *rules, size_t index) {
    span name = BUF_ITEMS(&rules->list_names, span)[index];
    const struct data_list *list = table_get(&rules->lists, name);
    return (struct list_info){name, list->summary, ruleset_list(rules, name)};
}

static void add_text(struct compiler *compiler, struct buf *items, const struct tree *node) {
    span text = arena_copy(compiler->arena, tree_text(compiler->file, node));
    if (text.ptr)
        buf_add(items, span_of(&text, sizeof text));
}

void compile_list(struct compiler *compiler, span name, span summary, const struct tree *items) {
    name = arena_lower(compiler->arena, name);
    struct table_entry *entry = name.ptr ? table_put(&compiler->rules->lists, name) : NULL;
    if (!entry)
        return;
    struct data_list *list = entry->value;
    if (!list) {
        list = entry->value = ARENA_NEW(compiler->arena, struct data_list);
        if (!list)
            return;
        list->items = buf_on(compiler->arena);
        buf_add(&compiler->rules->list_names, span_of(&name, sizeof name));
    }
    if (!list->summary.ptr)
        list->summary = arena_copy(compiler->arena, summary);
    for (size_t i = 0; i < tree_count(items); i++)
        add_text(compiler, &list->items, tree_item(items, i));
}

struct data_list *find_list(struct compiler *compiler, span name, size_t line) {
    const struct ruleset *rules = compiler->rules;
    struct data_list *list = table_get(&rules->lists, arena_lower(compiler->file->arena, name));
    if (list || !name.ptr)
        return list;
    struct suggestion suggestion = {.given = name};
    for (size_t i = 0; i < BUF_COUNT(&rules->list_names, span); i++)
        suggestion_offer(&suggestion, BUF_ITEMS(&rules->list_names, span)[i]);
    tree_unknown(compiler->file, line, "list", &suggestion);
    return NULL;
}

static bool fill_set(struct compiler *compiler, struct text_set *set, const struct buf *items) {
    return text_set_build(set, compiler->arena, BUF_ITEMS(items, span), BUF_COUNT(items, span));
}

static struct data_list *named_list(struct compiler *compiler, const struct tree *name) {
    return find_list(compiler, tree_text(compiler->file, name), name->line);
}

static void add_items(struct compiler *compiler, struct buf *items, const struct tree *node) {
    if (node->kind != TREE_MAP) {
        add_text(compiler, items, node);
        return;
    }
    const struct tree *names = tree_get(node, "list");
    if (!names)
        tree_error(compiler->file, node->line, "expected text, or {list: NAME}");
    for (size_t i = 0; i < tree_count(names); i++) {
        const struct data_list *list = named_list(compiler, tree_item(names, i));
        if (list)
            buf_add(items, buf_span(&list->items));
    }
}

const struct text_set *compile_set(struct compiler *compiler, const struct tree *node) {
    const struct tree *name = tree_get(node, "list");
    if (name && name->kind == TREE_SCALAR) {
        struct data_list *list = named_list(compiler, name);
        bool built = list && (list->set.slots || fill_set(compiler, &list->set, &list->items));
        return built ? &list->set : NULL;
    }
    struct buf items = buf_on(compiler->arena);
    if (tree_count(node) == 0)
        tree_error(compiler->file, node->line, "a value is missing; write '' for empty text");
    for (size_t i = 0; i < tree_count(node); i++)
        add_items(compiler, &items, tree_item(node, i));
    struct text_set *set = ARENA_NEW(compiler->arena, struct text_set);
    return set && fill_set(compiler, set, &items) ? set : NULL;
}
