/* Loads a ruleset: reads the packs and the policy, gathers lists and ids, then compiles. */
#include "rules/engine/compile.h"
#include "rules/engine/index.h"
#include "rules/engine/packs.h"
#include "scanner/base/sha256.h"

#include <stdlib.h>

enum { LONGEST_ID = 100 };

struct declaration {
    span id;
    size_t order;
    const struct tree *node;
    struct pack *pack;
};

struct loader {
    struct ruleset *rules;
    struct arena scratch;
    bool documented, for_tests;
    struct pack_list list;
    struct pack config;
    struct buf declarations;
};

static struct compiler compiler_for(struct loader *loader, struct pack *pack) {
    return (struct compiler){.rules = loader->rules,
                             .arena = &loader->rules->arena,
                             .file = &pack->file,
                             .trusted = pack->built_in && !loader->documented};
}

/* The packs that the policy names, which are relative to its folder. */
static void add_policy_packs(struct loader *loader) {
    struct tree_file *file = &loader->config.file;
    const struct tree *paths = tree_get(loader->config.root, "rules");
    for (size_t i = 0; i < tree_count(paths); i++) {
        span name = tree_text(file, tree_item(paths, i));
        if (!name.ptr)
            continue;
        size_t slash = span_rfind_byte(span_cstr(file->name), '/');
        int folder = slash == NO_OFFSET || name.ptr[0] == '/' ? 0 : (int)slash + 1;
        span path = arena_printf(file->arena, "%.*s%s", folder, file->name, name.ptr);
        if (path.ptr)
            packs_add_path(&loader->list, (const char *)path.ptr);
    }
}

static void read_sources(struct loader *loader, const struct rule_sources *sources) {
    packs_add_built_in(&loader->list);
    if (sources->config) {
        loader->config.root = tree_read_config(&loader->config.file);
        add_policy_packs(loader);
    }
    for (size_t i = 0; i < sources->path_count; i++)
        packs_add_path(&loader->list, sources->paths[i]);
    bool any_given = !sources->path_count;
    FOR_EACH(const struct pack, pack, &loader->list.packs)
        any_given |= !pack->built_in && (pack->root || pack->file.failed);
    if (!any_given)
        buf_printf(loader->list.errors,
                   "%s: warning: it is empty, or a folder with no *.yaml or *.yml file\n",
                   sources->paths[0]);
}

/* Ids travel in mail headers, SMTP replies and metric labels, so they are kept plain. */
static bool is_valid_id(span id) {
    size_t dot = span_find_byte(id, 0, '.');
    for (size_t i = 0; i < id.len; i++)
        if (!ascii_is_alnum(id.ptr[i]) && id.ptr[i] != '.' && id.ptr[i] != '-' && id.ptr[i] != '_')
            return false;
    return dot != NO_OFFSET && dot > 0 && id.ptr[id.len - 1] != '.' && id.len <= LONGEST_ID;
}

static void declare_rule(struct loader *loader, struct pack *pack, const struct tree *node) {
    struct tree_file *file = &pack->file;
    span id = arena_lower(&loader->rules->arena, tree_text(file, tree_need(file, node, "id")));
    if (!id.ptr)
        return;
    if (!is_valid_id(id))
        tree_error(file, node->line,
                   "the id %s must have the form family.name, in at most %d letters, digits, "
                   "hyphens, underscores and dots",
                   QUOTE(id), LONGEST_ID);
    else if (check_find(id) != CHECK_COUNT)
        tree_error(file, node->line, "the id %s already names a deviation", QUOTE(id));
    struct declaration declaration = {id, loader->declarations.len, node, pack};
    buf_add(&loader->declarations, span_of(&declaration, sizeof declaration));
}

static void declare_entries(struct loader *loader, struct pack *pack) {
    struct compiler compiler = compiler_for(loader, pack);
    struct tree_file *file = &pack->file;
    for (size_t i = 0; i < tree_count(pack->root); i++) {
        const struct tree *node = tree_item(pack->root, i);
        if (tree_get(node, "list")) {
            tree_check_keys(file, node, "list items summary");
            compile_list(&compiler, tree_text(file, tree_get(node, "list")),
                         tree_text(file, tree_get(node, "summary")),
                         tree_need(file, node, "items"));
        } else if (node->kind == TREE_MAP) {
            declare_rule(loader, pack, node);
        } else {
            tree_error(file, node->line, "expected a rule (\"- id:\") or a list (\"- list:\")");
        }
    }
}

static int by_id(const void *left, const void *right) {
    const struct declaration *a = left;
    const struct declaration *b = right;
    int order = span_compare(a->id, b->id);
    return order ? order : size_compare(a->order, b->order);
}

static void name_rules(struct loader *loader, struct declaration *declared, size_t count) {
    struct ruleset *rules = loader->rules;
    rules->rules = ARENA_ARRAY(&rules->arena, struct rule, count + 1);
    if (!rules->rules || count == 0)
        return;
    qsort(declared, count, sizeof *declared, by_id);
    rules->rule_count = count;
    for (size_t i = 0; i < count; i++) {
        struct pack *pack = declared[i].pack;
        struct rule *rule = &rules->rules[i];
        rule->index = i;
        rule->info = (struct rule_info){
            .id = declared[i].id,
            .built_in = pack->built_in,
            .file = (const char *)arena_copy(&rules->arena, span_cstr(pack->file.name)).ptr,
            .line = declared[i].node->line};
        if (i > 0 && span_eq(declared[i - 1].id, rule->info.id))
            tree_error(&pack->file, rule->info.line, "the id %s is already taken by %s%s:%zu",
                       QUOTE(rule->info.id), rule[-1].info.built_in ? "the built-in " : "",
                       declared[i - 1].pack->file.name, rule[-1].info.line);
    }
}

static bool has_failed(const struct loader *loader) {
    bool failed = loader->config.file.failed || loader->rules->budget.allocation_failed;
    for (size_t i = 0; i < BUF_COUNT(&loader->list.packs, struct pack); i++)
        failed |= BUF_ITEMS(&loader->list.packs, struct pack)[i].file.failed;
    return failed;
}

static void compile_rules(struct loader *loader) {
    struct ruleset *rules = loader->rules;
    struct compiler policy = compiler_for(loader, &loader->config);
    for (size_t i = 0; i < BUF_COUNT(&loader->list.packs, struct pack); i++)
        declare_entries(loader, &BUF_ITEMS(&loader->list.packs, struct pack)[i]);
    policy_extend_lists(&policy, loader->config.root);
    struct declaration *declared = BUF_ITEMS(&loader->declarations, struct declaration);
    name_rules(loader, declared, BUF_COUNT(&loader->declarations, struct declaration));
    for (size_t i = 0; i < rules->rule_count; i++) {
        struct compiler compiler = compiler_for(loader, declared[i].pack);
        compiler.rule = &rules->rules[i];
        compile_rule(&compiler, declared[i].node);
    }
    if (!loader->for_tests)
        policy_apply(&policy, loader->config.root);
    const struct rule *looped = has_failed(loader) ? NULL : order_rules(rules);
    if (looped)
        tree_error(&declared[looped->index].pack->file, looped->info.line,
                   "%s depends on its own findings, directly or through other rules",
                   QUOTE(looped->info.id));
}

static void add_digest(struct buf *out, span text) {
    unsigned char digest[SHA256_DIGEST_LENGTH];
    struct sha256 hash = sha256_start(text);
    sha256_finish(&hash, digest);
    buf_add_hex(out, span_of(digest, sizeof digest));
}

/* A tree in a form that does not depend on layout, comments or the way that the file was saved. */
static void add_outline(struct buf *out, span key, const struct tree *node) {
    buf_printf(out, "%zu %zu %zu:", key.len, node->text.len, node->count);
    buf_add(out, arena_lower(out->arena, key));
    buf_add(out, node->text);
    for (size_t i = 0; i < node->count; i++)
        add_outline(out, node->entries[i].key, node->entries[i].value);
}

static void seal(struct loader *loader) {
    struct buf contents = buf_on(&loader->scratch);
    FOR_EACH(const struct pack, pack, &loader->list.packs) {
        if (pack->built_in)
            add_digest(&contents, pack->text);
        else if (pack->root)
            add_outline(&contents, NO_SPAN, pack->root);
    }
    static const char *const sections[] = {"severity", "disable", "allow", "lists"};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        const struct tree *section = tree_get(loader->config.root, sections[i]);
        if (section)
            add_outline(&contents, span_cstr(sections[i]), section);
    }
    struct buf whole = buf_on(&loader->rules->arena);
    add_digest(&whole, buf_span(&contents));
    loader->rules->sha256 = buf_span(&whole);
    for (enum fact_kind kind = 0; kind < FACT_KINDS; kind++)
        loader->rules->indexes[kind] = index_build(loader->rules, kind, &loader->scratch);
}

struct ruleset *ruleset_load(const struct rule_sources *sources, struct buf *errors) {
    struct ruleset *rules = calloc(1, sizeof *rules);
    if (!rules) {
        buf_add(errors, SPAN("out of memory while loading rules\n"));
        return NULL;
    }
    budget_start_unlimited(&rules->budget);
    rules->arena = arena_on(&rules->budget);
    rules->triggers = rules->list_names = buf_on(&rules->arena);
    rules->lists = table_on(&rules->arena);

    struct loader loader = {.rules = rules,
                            .scratch = arena_on(&rules->budget),
                            .documented = sources->documented,
                            .for_tests = sources->for_tests};
    struct arena *scratch = &loader.scratch;
    loader.list =
        (struct pack_list){scratch, errors, buf_on(scratch), buf_on(scratch), sources->documented};
    loader.config.file = (struct tree_file){scratch, errors, sources->config, false};
    loader.declarations = buf_on(scratch);
    read_sources(&loader, sources);
    if (!has_failed(&loader))
        compile_rules(&loader);
    if (!has_failed(&loader))
        seal(&loader);
    bool failed = has_failed(&loader);
    if (rules->budget.allocation_failed)
        buf_add(errors, SPAN("out of memory while loading rules\n"));
    arena_free(scratch);
    if (!failed)
        return rules;
    ruleset_free(rules);
    return NULL;
}

void ruleset_free(struct ruleset *rules) {
    if (rules)
        arena_free(&rules->arena);
    free(rules);
}

span ruleset_sha256(const struct ruleset *rules) {
    return rules->sha256;
}

size_t ruleset_count(const struct ruleset *rules) {
    return rules->rule_count;
}

const struct rule_info *ruleset_rule(const struct ruleset *rules, size_t index) {
    return &rules->rules[index].info;
}

const struct rule_info *ruleset_find(const struct ruleset *rules, span id) {
    for (size_t i = 0; i < rules->rule_count; i++)
        if (span_ieq(rules->rules[i].info.id, id))
            return &rules->rules[i].info;
    return NULL;
}
