/* Compiles what ties a rule to other facts and findings: `requires`, `unless` and `raises`. */
#include "rules/engine/compile.h"

enum fact_kind compile_kind(struct compiler *compiler, const struct tree *node) {
    span name = tree_text(compiler->file, node);
    if (!name.ptr)
        return NO_FACT;
    for (enum fact_kind kind = 0; kind < FACT_KINDS; kind++)
        if (span_ieq(name, span_cstr(fact_info(kind)->name)))
            return kind;
    struct suggestion suggestion = {.given = name};
    for (enum fact_kind kind = 0; kind < FACT_KINDS; kind++)
        suggestion_offer(&suggestion, span_cstr(fact_info(kind)->name));
    tree_unknown(compiler->file, node->line, "fact", &suggestion);
    return NO_FACT;
}

enum severity compile_severity(struct compiler *compiler, const struct tree *node) {
    return (enum severity)(tree_choice(compiler->file, node, "severity", SEVERITY_WORDS) + 1);
}

static bool lists_rule(const struct tree *names, bool prefixes, const struct rule *rule) {
    for (size_t i = 0; i < tree_count(names); i++) {
        span name = tree_item(names, i)->text;
        if (prefixes ? id_selected(rule->info.id, name) : span_ieq(rule->info.id, name))
            return true;
    }
    return false;
}

static void check_rule_name(struct compiler *compiler, const struct tree *node) {
    const struct ruleset *rules = compiler->rules;
    struct suggestion suggestion = {.given = tree_text(compiler->file, node)};
    if (!suggestion.given.ptr)
        return;
    for (size_t i = 0; i < rules->rule_count; i++)
        if (id_selected(rules->rules[i].info.id, suggestion.given))
            return;
    if (compiler->rule && span_ends(suggestion.given, SPAN(".")))
        return; /* a family that another pack may bring */
    if (check_find(suggestion.given) != CHECK_COUNT) {
        tree_error(compiler->file, node->line, "%s is a deviation, not a rule",
                   QUOTE(suggestion.given));
        return;
    }
    for (size_t i = 0; i < rules->rule_count; i++) {
        span id = rules->rules[i].info.id;
        suggestion_offer(&suggestion, id);
        suggestion_offer(&suggestion, span_sub(id, 0, span_find_byte(id, 0, '.') + 1));
    }
    tree_unknown(compiler->file, node->line, "rule", &suggestion);
}

struct selection compile_selection(struct compiler *compiler, const struct tree *names,
                                   const struct tree *except) {
    for (size_t i = 0; i < tree_count(names); i++)
        check_rule_name(compiler, tree_item(names, i));
    for (size_t i = 0; i < tree_count(except); i++)
        check_rule_name(compiler, tree_item(except, i));
    struct buf chosen = buf_on(compiler->arena);
    size_t exact_count = 0;
    for (int prefixes = 0; prefixes <= 1; prefixes++) {
        exact_count = BUF_COUNT(&chosen, struct rule *);
        for (size_t i = 0; i < compiler->rules->rule_count; i++) {
            struct rule *rule = &compiler->rules->rules[i];
            if (!lists_rule(names, prefixes, rule) || lists_rule(except, true, rule))
                continue;
            if (!prefixes || (rule != compiler->rule && !lists_rule(names, false, rule)))
                buf_add(&chosen, span_of(&rule, sizeof(struct rule *)));
        }
    }
    return (struct selection){BUF_ITEMS(&chosen, struct rule *), BUF_COUNT(&chosen, struct rule *),
                              exact_count};
}

struct trigger *add_trigger(struct compiler *compiler, enum fact_kind kind) {
    struct trigger *trigger = ARENA_NEW(compiler->arena, struct trigger);
    if (!trigger || kind == NO_FACT)
        return NULL;
    *trigger = (struct trigger){
        .index = ruleset_trigger_count(compiler->rules), .rule = compiler->rule, .kind = kind};
    buf_add(&compiler->rules->triggers, span_of(&trigger, sizeof(struct trigger *)));
    return trigger;
}

static struct requirement *new_requirement(struct compiler *compiler, enum need need, size_t room) {
    struct requirement *requirement = ARENA_NEW(compiler->arena, struct requirement);
    if (!requirement)
        return NULL;
    *requirement = (struct requirement){.need = need, .count = 1, .at_least = SEVERITY_INFO};
    if (need == NEED_FACT || need == NEED_FINDING)
        requirement->index = compiler->rules->requirement_count++;
    if (room)
        requirement->children = ARENA_ARRAY(compiler->arena, const struct requirement *, room);
    return room && !requirement->children ? NULL : requirement;
}

static void also_require(struct compiler *compiler, const struct requirement **requirement,
                         const struct requirement *more) {
    if (!*requirement || !more) {
        *requirement = more ? more : *requirement;
        return;
    }
    struct requirement *both = new_requirement(compiler, NEED_ALL, 2);
    if (!both)
        return;
    both->children[both->child_count++] = *requirement;
    both->children[both->child_count++] = more;
    *requirement = both;
}

static unsigned compile_scopes(struct compiler *compiler, const struct tree *node, unsigned usual) {
    unsigned scopes = 0;
    for (size_t i = 0; i < tree_count(node); i++) {
        int choice = tree_choice(compiler->file, tree_item(node, i), "scope", SCOPE_WORDS);
        scopes |= choice < 0 ? 0 : 1U << choice;
    }
    return scopes ? scopes : usual;
}

static void depend(struct compiler *compiler, struct rule *rule, const struct selection *on) {
    struct dependency *dependency = ARENA_NEW(compiler->arena, struct dependency);
    if (dependency) {
        *dependency = (struct dependency){on, rule->dependencies};
        rule->dependencies = dependency;
    }
}

static void refuse_late(struct compiler *compiler, const struct tree *node) {
    tree_error(compiler->file, node->line,
               "input.writer is known only at the end, so it cannot be mixed with a fact's fields "
               "under any, not or requires; give it an entry of its own");
}

static void compile_probe(struct compiler *compiler, struct requirement *requirement,
                          const struct tree *node) {
    tree_check_keys(compiler->file, node, "fact match scope count");
    struct trigger *probe = add_trigger(compiler, compile_kind(compiler, tree_get(node, "fact")));
    if (!probe)
        return;
    probe->probe_for = requirement;
    probe->match = compile_match(compiler, probe->kind, tree_get(node, "match"));
    if (probe->match && probe->match->late)
        refuse_late(compiler, node);
}

static void compile_finding(struct compiler *compiler, struct requirement *requirement,
                            const struct tree *node) {
    tree_check_keys(compiler->file, node, "finding except at_least match scope count");
    requirement->findings =
        compile_selection(compiler, tree_get(node, "finding"), tree_get(node, "except"));
    if (tree_get(node, "at_least"))
        requirement->at_least = compile_severity(compiler, tree_get(node, "at_least"));
    requirement->match = compile_match(compiler, NO_FACT, tree_get(node, "match"));
    depend(compiler, compiler->rule, &requirement->findings);
}

static const struct requirement *compile_group(struct compiler *compiler, enum need need,
                                               const struct tree *list);

static const struct requirement *compile_requirement(struct compiler *compiler,
                                                     const struct tree *node) {
    int group = node->kind == TREE_MAP && node->count == 1
                    ? word_index("all any not", node->entries[0].key)
                    : -1;
    if (group >= 0)
        return compile_group(compiler, (enum need)group, node->entries[0].value);
    enum need need = tree_get(node, "fact")      ? NEED_FACT
                     : tree_get(node, "finding") ? NEED_FINDING
                                                 : NEED_CONTEXT;
    struct requirement *requirement = new_requirement(compiler, need, 0);
    if (!requirement)
        return NULL;
    requirement->scopes = compile_scopes(compiler, tree_get(node, "scope"), SCOPE_PART);
    tree_number(compiler->file, tree_get(node, "count"), &requirement->count);
    if (need == NEED_FACT)
        compile_probe(compiler, requirement, node);
    else if (need == NEED_FINDING)
        compile_finding(compiler, requirement, node);
    else if (node->count == 1 && tree_get(node, "match"))
        requirement->match = compile_match(compiler, NO_FACT, tree_get(node, "match"));
    else if (tree_check_keys(compiler->file, node, "fact finding match scope count all any not"))
        tree_error(compiler->file, node->line,
                   "a requirement has a fact or a finding, or only one of match, all, any and not");
    return requirement;
}

static const struct requirement *compile_group(struct compiler *compiler, enum need need,
                                               const struct tree *list) {
    size_t count = tree_count(list);
    if (list && count == 0)
        tree_error(compiler->file, list->line, "a requirement is missing");
    struct requirement *group = count ? new_requirement(compiler, need, count) : NULL;
    for (size_t i = 0; group && i < count; i++)
        group->children[group->child_count++] = compile_requirement(compiler, tree_item(list, i));
    return group;
}

void compile_conditions(struct compiler *compiler, enum fact_kind kind, const struct tree *node,
                        const char *key, const struct condition **match,
                        const struct requirement **requirement) {
    const struct condition *whole = compile_match(compiler, kind, tree_get(node, key));
    bool split = whole && whole->late && whole->test == TEST_ALL;
    for (size_t i = 0; whole && i < (split ? whole->count : 1); i++) {
        const struct condition *pair[] = {*match, split ? whole->children[i] : whole};
        if (!pair[1]->late) {
            *match = combine_conditions(compiler, TEST_ALL, pair, 2);
            continue;
        }
        if (pair[1]->needs_fact)
            refuse_late(compiler, tree_get(node, key));
        struct requirement *at_the_end = new_requirement(compiler, NEED_CONTEXT, 0);
        if (at_the_end)
            at_the_end->match = pair[1];
        also_require(compiler, requirement, at_the_end);
    }
    also_require(compiler, requirement,
                 compile_group(compiler, NEED_ALL, tree_get(node, "requires")));
    also_require(compiler, requirement,
                 compile_group(compiler, NEED_NONE, tree_get(node, "unless")));
}

/* The same relations, seen from the other part. */
static unsigned reverse_scopes(unsigned scopes) {
    unsigned upward = SCOPE_PARENT | SCOPE_ANCESTORS;
    unsigned downward = SCOPE_CHILDREN | SCOPE_INSIDE;
    return (scopes & ~(upward | downward)) | (scopes & upward) << 1 | (scopes & downward) >> 1;
}

void compile_raises(struct compiler *compiler, const struct tree *node) {
    if (!tree_check_keys(compiler->file, node, "finding except at_least scope"))
        return;
    struct selection raised = compile_selection(
        compiler, tree_need(compiler->file, node, "finding"), tree_get(node, "except"));
    enum severity at_least = compile_severity(compiler, tree_get(node, "at_least"));
    struct requirement *raiser = new_requirement(compiler, NEED_FINDING, 0);
    struct rule **self = ARENA_NEW(compiler->arena, struct rule *);
    if (!raiser || !self || !raised.rules)
        return;
    *self = compiler->rule;
    raiser->findings = (struct selection){self, 1, 1};
    raiser->scopes = reverse_scopes(
        compile_scopes(compiler, tree_get(node, "scope"), SCOPE_PART | SCOPE_INSIDE));
    for (size_t i = 0; i < raised.count; i++) {
        struct boost *boost = ARENA_NEW(compiler->arena, struct boost);
        if (!boost)
            return;
        *boost = (struct boost){raiser, at_least, raised.rules[i]->boosts};
        raised.rules[i]->boosts = boost;
        depend(compiler, raised.rules[i], &raiser->findings);
    }
}
