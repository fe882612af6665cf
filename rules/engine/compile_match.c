/* Compiles `match` and `when`. */
#include "rules/engine/compile.h"

#define OPERATOR_WORDS                                                                             \
    "all any not equals same_as gt ge lt le "                                                      \
    "list prefix suffix domain word contains regex empty length"
enum operation {
    OP_ALL,
    OP_ANY,
    OP_NOT,
    OP_EQUALS,
    OP_SAME_AS,
    OP_GT,
    OP_GE,
    OP_LT,
    OP_LE,
    OP_LIST, /* from here on, for text only */
    OP_PREFIX,
    OP_SUFFIX,
    OP_DOMAIN,
    OP_WORD,
    OP_CONTAINS,
    OP_REGEX,
    OP_EMPTY,
    OP_LENGTH,
};

/* More are looked for in one pass. */
enum { FEW_TEXTS = 6 };

/* What a node of the YAML is about. */
struct target {
    enum fact_kind kind;
    const struct field *field; /* NULL where the keys name fields */
    enum field_type type;      /* a number under `length` */
};

typedef const struct condition *compile_step(struct compiler *compiler, struct target target,
                                             const struct tree *node);
static compile_step compile_node;

static bool reads_fact(const struct field *field) {
    return field->owner == OWNER_FACT || field->owner == OWNER_DOCUMENT;
}

static const struct field *field_named(const struct field *fields, span name) {
    for (; fields->name; fields++)
        if (span_ieq(span_cstr(fields->name), name))
            return fields;
    return NULL;
}

static void offer_fields(struct suggestion *suggestion, const struct field *fields) {
    for (; fields->name; fields++)
        suggestion_offer(suggestion, span_cstr(fields->name));
}

const struct field *find_field(struct compiler *compiler, enum fact_kind kind, span name,
                               size_t line) {
    static const struct field none[] = {{0}};
    const struct field *own = kind == NO_FACT ? none : fact_info(kind)->fields;
    const struct field *field = field_named(own, name);
    field = field ? field : field_named(context_fields(), name);
    if (field && (kind != NO_FACT || !reads_fact(field)))
        return field;
    if (field) {
        tree_error(compiler->file, line, "%s needs a fact, and there is none here", field->name);
        return NULL;
    }
    struct suggestion suggestion = {.given = name};
    offer_fields(&suggestion, own);
    offer_fields(&suggestion, context_fields());
    span what = arena_printf(compiler->file->arena, "%s field",
                             kind == NO_FACT ? "context" : fact_info(kind)->name);
    if (name.ptr && what.ptr)
        tree_unknown(compiler->file, line, (const char *)what.ptr, &suggestion);
    return NULL;
}

static const struct condition *leaf(struct compiler *compiler, struct condition model) {
    struct condition *condition = ARENA_NEW(compiler->arena, struct condition);
    if (!condition)
        return NULL;
    const struct field *other = model.test == TEST_SAME ? model.other : model.field;
    *condition = model;
    condition->cost = model.test;
    condition->needs_fact = reads_fact(model.field) || reads_fact(other);
    condition->late = model.field->late || other->late;
    return condition;
}

static void adopt(struct condition *group, const struct condition *child) {
    size_t at = group->count++;
    for (; at > 0 && group->children[at - 1]->cost > child->cost; at--)
        group->children[at] = group->children[at - 1];
    group->children[at] = child;
    group->cost = child->cost > group->cost ? child->cost : group->cost;
    group->needs_fact |= child->needs_fact;
    group->late |= child->late;
}

const struct condition *combine_conditions(struct compiler *compiler, enum test test,
                                           const struct condition *const *parts, size_t count) {
    size_t room = 0;
    const struct condition *only = NULL;
    for (size_t i = 0; i < count; i++)
        if (parts[i]) {
            only = room ? NULL : parts[i];
            room += parts[i]->test == test ? parts[i]->count : 1;
        }
    if (room == 0 || (only && test != TEST_NOT))
        return only;
    struct condition *group = ARENA_NEW(compiler->arena, struct condition);
    if (!group || !(group->children = ARENA_ARRAY(compiler->arena, const struct condition *, room)))
        return NULL;
    group->test = test;
    for (size_t i = 0; i < count; i++) {
        bool flatten = parts[i] && parts[i]->test == test && test != TEST_NOT;
        for (size_t j = 0; flatten && j < parts[i]->count; j++)
            adopt(group, parts[i]->children[j]);
        if (parts[i] && !flatten)
            adopt(group, parts[i]);
    }
    return group;
}

static const struct condition *negate(struct compiler *compiler, const struct condition *inner) {
    return combine_conditions(compiler, TEST_NOT, &inner, 1);
}

static const struct condition *compile_each(struct compiler *compiler, struct target target,
                                            const struct tree *node, enum test test,
                                            compile_step *step) {
    size_t count = tree_count(node);
    if (count == 0) {
        tree_error(compiler->file, node->line, "a value is missing");
        return NULL;
    }
    const struct condition **parts =
        ARENA_ARRAY(compiler->file->arena, const struct condition *, count);
    for (size_t i = 0; parts && i < count; i++)
        parts[i] = step(compiler, target, tree_item(node, i));
    return parts ? combine_conditions(compiler, test, parts, count) : NULL;
}

static const struct condition *range(struct compiler *compiler, const struct field *field,
                                     uint64_t least, uint64_t most) {
    return leaf(compiler, (struct condition){
                              .test = TEST_RANGE, .field = field, .least = least, .most = most});
}

static const struct condition *compile_number(struct compiler *compiler, struct target target,
                                              const struct tree *node) {
    size_t value = 0;
    bool flag = false;
    if (target.type == FIELD_NUMBER)
        tree_number(compiler->file, node, &value);
    else if (tree_flag(compiler->file, node, &flag))
        value = flag;
    return range(compiler, target.field, value, value);
}

static const struct condition *compile_bound(struct compiler *compiler, struct target target,
                                             enum operation operation, const struct tree *node) {
    size_t value = 0;
    tree_number(compiler->file, node, &value);
    if (operation == OP_GE || operation == OP_LT) {
        const struct condition *at_least = range(compiler, target.field, value, UINT64_MAX);
        return operation == OP_GE ? at_least : negate(compiler, at_least);
    }
    return operation == OP_LE ? range(compiler, target.field, 0, value)
                              : range(compiler, target.field, size_add(value, 1), UINT64_MAX);
}

static const struct condition *compile_texts(struct compiler *compiler, struct target target,
                                             enum test test, const struct tree *node) {
    const struct text_set *set = compile_set(compiler, node);
    if (!set)
        return NULL;
    if (test != TEST_EQUALS && text_set_find(set, SPAN("")) != NO_OFFSET)
        tree_error(compiler->file, node->line, "empty text cannot be searched for");
    struct condition model = {.test = test, .field = target.field, .set = set};
    if (test == TEST_CONTAINS && set->count > FEW_TEXTS)
        model.search = literal_search_build(compiler->arena, set->items, set->count);
    return leaf(compiler, model);
}

static const struct condition *compile_regex(struct compiler *compiler, struct target target,
                                             const struct tree *node) {
    span source = arena_copy(compiler->arena, tree_text(compiler->file, node));
    if (!source.ptr)
        return NULL;
    if (!compiler->trusted)
        pattern_check(compiler->file, node->line, source);
    struct pattern pattern = {.source = source,
                              .literals = pattern_literals(compiler->arena, source),
                              .index = compiler->rules->pattern_count++};
    return leaf(compiler,
                (struct condition){.test = TEST_REGEX, .field = target.field, .pattern = pattern});
}

static const struct condition *compile_same(struct compiler *compiler, struct target target,
                                            const struct tree *node) {
    const struct field *other =
        find_field(compiler, target.kind, tree_text(compiler->file, node), node->line);
    if (!other)
        return NULL;
    if (other->type != target.type || other->type != target.field->type)
        tree_error(compiler->file, node->line, "%s and %s are of different types",
                   target.field->name, other->name);
    return leaf(compiler,
                (struct condition){.test = TEST_SAME, .field = target.field, .other = other});
}

static const struct condition *compile_equals(struct compiler *compiler, struct target target,
                                              const struct tree *node) {
    return target.type == FIELD_TEXT
               ? compile_texts(compiler, target, TEST_EQUALS, node)
               : compile_each(compiler, target, node, TEST_ANY, compile_number);
}

static const struct condition *compile_text_test(struct compiler *compiler, struct target target,
                                                 enum operation operation,
                                                 const struct tree_entry *entry) {
    const struct tree *node = entry->value;
    bool empty = true;
    switch (operation) {
    case OP_LIST: {
        struct tree alone = {.kind = TREE_MAP, .line = entry->line, .entries = entry, .count = 1};
        return compile_texts(compiler, target, TEST_EQUALS, &alone);
    }
    case OP_REGEX:
        return compile_each(compiler, target, node, TEST_ANY, compile_regex);
    case OP_EMPTY:
        tree_flag(compiler->file, node, &empty);
        return range(compiler, target.field, !empty, empty ? 0 : UINT64_MAX);
    case OP_LENGTH:
        target.type = FIELD_NUMBER;
        return compile_node(compiler, target, node);
    default:
        return compile_texts(compiler, target, TEST_PREFIX + (operation - OP_PREFIX), node);
    }
}

static bool suits(enum operation operation, enum field_type type) {
    if (operation <= OP_SAME_AS)
        return true;
    return type == (operation <= OP_LE ? FIELD_NUMBER : FIELD_TEXT);
}

static const struct condition *compile_entry(struct compiler *compiler, struct target target,
                                             const struct tree_entry *entry) {
    const struct tree *node = entry->value;
    int operation = word_index("all any not", entry->key);
    if (operation == OP_ALL || operation == OP_ANY)
        return compile_each(compiler, target, node, operation == OP_ALL ? TEST_ALL : TEST_ANY,
                            compile_node);
    if (operation == OP_NOT)
        return negate(compiler, target.field
                                    ? compile_node(compiler, target, node)
                                    : compile_each(compiler, target, node, TEST_ANY, compile_node));
    if (!target.field) {
        target.field = find_field(compiler, target.kind, entry->key, entry->line);
        if (!target.field)
            return NULL;
        target.type = target.field->type;
        return compile_node(compiler, target, node);
    }
    operation = tree_word(compiler->file, entry->line, entry->key, "test", OPERATOR_WORDS);
    if (operation < 0)
        return NULL;
    if (!suits((enum operation)operation, target.type)) {
        tree_error(compiler->file, entry->line, "%s does not apply to the %s field %s",
                   QUOTE(entry->key), field_type_name(target.type), target.field->name);
        return NULL;
    }
    if (operation == OP_EQUALS)
        return compile_equals(compiler, target, node);
    if (operation == OP_SAME_AS)
        return compile_same(compiler, target, node);
    if (operation <= OP_LE)
        return compile_bound(compiler, target, (enum operation)operation, node);
    return compile_text_test(compiler, target, (enum operation)operation, entry);
}

static const struct condition *compile_node(struct compiler *compiler, struct target target,
                                            const struct tree *node) {
    if (node->kind != TREE_MAP && target.field)
        return compile_equals(compiler, target, node);
    if (node->kind != TREE_MAP || node->count == 0) {
        tree_error(compiler->file, node->line, "expected entries of the form \"%s: value\"",
                   target.field ? "test" : "field");
        return NULL;
    }
    const struct condition **parts =
        ARENA_ARRAY(compiler->file->arena, const struct condition *, node->count);
    for (size_t i = 0; parts && i < node->count; i++)
        parts[i] = compile_entry(compiler, target, &node->entries[i]);
    return parts ? combine_conditions(compiler, TEST_ALL, parts, node->count) : NULL;
}

const struct condition *compile_match(struct compiler *compiler, enum fact_kind kind,
                                      const struct tree *node) {
    if (!node || (node->kind == TREE_MAP && node->count == 0))
        return NULL;
    return compile_node(compiler, (struct target){.kind = kind}, node);
}
