/* Reads the site policy into a ruleset. */
#include "rules/engine/compile.h"

static const struct tree *section_map(struct compiler *compiler, const struct tree *config,
                                      const char *key, const char *form) {
    const struct tree *section = tree_get(config, key);
    if (tree_count(section) == 0)
        return NULL;
    if (section->kind == TREE_MAP)
        return section;
    tree_error(compiler->file, section->line, "expected entries of the form \"%s\"", form);
    return NULL;
}

void policy_extend_lists(struct compiler *compiler, const struct tree *config) {
    const struct tree *lists = section_map(compiler, config, "lists", "name: [item, ...]");
    for (size_t i = 0; lists && i < lists->count; i++) {
        const struct tree_entry *entry = &lists->entries[i];
        if (find_list(compiler, entry->key, entry->line))
            compile_list(compiler, entry->key, NO_SPAN, entry->value);
    }
}

/* Whole ids go last, so that they win over prefixes. */
static void apply_severities(struct compiler *compiler, const struct tree *severities) {
    size_t count = severities ? severities->count : 0;
    for (size_t turn = 0; count && turn < 2 * count; turn++) {
        const struct tree_entry *entry = &severities->entries[turn % count];
        if ((ruleset_find(compiler->rules, entry->key) != NULL) != (turn >= count))
            continue;
        struct tree name = {.line = entry->line, .text = entry->key};
        struct selection chosen = compile_selection(compiler, &name, NULL);
        enum severity severity = compile_severity(compiler, entry->value);
        for (size_t i = 0; i < chosen.count; i++) {
            chosen.rules[i]->info.severity = severity;
            chosen.rules[i]->fixed_severity = true;
        }
    }
}

static bool is_sha256(span text) {
    for (size_t i = 0; i < text.len; i++)
        if (ascii_hex_value(text.ptr[i]) < 0)
            return false;
    return text.len == 64;
}

static bool is_host_name(span text) {
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = text.ptr[i];
        if (!ascii_is_alnum(byte) && byte != '-' && byte != '_' && byte != '.')
            return false;
    }
    return text.len && text.ptr[0] != '.' && text.ptr[text.len - 1] != '.';
}

static const struct text_set *checked_set(struct compiler *compiler, const struct tree *node,
                                          bool (*valid)(span), const char *expected) {
    const struct text_set *set = node ? compile_set(compiler, node) : NULL;
    for (size_t i = 0; set && i < set->count; i++)
        if (!valid(set->items[i]))
            tree_error(compiler->file, node->line, "%s is not %s", QUOTE(set->items[i]), expected);
    return set;
}

static void compile_allowance(struct compiler *compiler, const struct tree *node,
                              struct allowance *allowance) {
    struct tree_file *file = compiler->file;
    if (!tree_check_keys(file, node, "rule sha256 domain reason"))
        return;
    const struct tree *names = tree_get(node, "rule");
    if (!tree_count(names) && !tree_get(node, "sha256") && !tree_get(node, "domain"))
        tree_error(file, node->line, "say what is allowed, with rule, sha256 or domain");
    span reason = tree_text(file, tree_need(file, node, "reason"));
    allowance->reason = arena_copy(compiler->arena, span_trim(reason));
    if (reason.ptr && span_trim(reason).len == 0)
        tree_error(file, node->line, "the reason is empty");
    allowance->hashes =
        checked_set(compiler, tree_get(node, "sha256"), is_sha256, "a SHA-256 of 64 hex digits");
    allowance->domains =
        checked_set(compiler, tree_get(node, "domain"), is_host_name,
                    "a domain in ASCII, such as example.com, which also covers its subdomains");
    if (!names)
        return;
    struct selection chosen = compile_selection(compiler, names, NULL);
    bool *rules = ARENA_ARRAY(compiler->arena, bool, compiler->rules->rule_count + 1);
    for (size_t i = 0; rules && i < chosen.count; i++)
        rules[chosen.rules[i]->index] = true;
    allowance->rules = rules;
}

void policy_apply(struct compiler *compiler, const struct tree *config) {
    apply_severities(compiler, section_map(compiler, config, "severity", "rule: severity"));
    struct selection disabled = compile_selection(compiler, tree_get(config, "disable"), NULL);
    for (size_t i = 0; i < disabled.count; i++)
        disabled.rules[i]->info.disabled = true;
    const struct tree *allow = tree_get(config, "allow");
    size_t count = tree_count(allow);
    struct allowance *all = count ? ARENA_ARRAY(compiler->arena, struct allowance, count) : NULL;
    for (size_t i = 0; all && i < count; i++)
        compile_allowance(compiler, tree_item(allow, i), &all[i]);
    compiler->rules->allowances = all;
    compiler->rules->allowance_count = count;
}
