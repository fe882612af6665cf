/* Compiles one rule: its description, its triggers and their adjustments. */
#include "rules/engine/compile.h"

#define TRIGGER_KEYS "fact match requires unless adjust severity message evidence mail"
#define RULE_KEYS "id summary description advice benign refs triggers raises tests " TRIGGER_KEYS

/* Prose is often a block scalar, which ends in a line break. */
static span compile_prose(struct compiler *compiler, const struct tree *node) {
    span text = tree_text(compiler->file, node);
    return text.ptr ? arena_copy(compiler->arena, span_trim(text)) : NO_SPAN;
}

/* Where the next {field} starts, with its name. Other braces are text. */
static size_t find_placeholder(span text, span *name) {
    for (size_t at = 0; (at = span_find_byte(text, at, '{')) != NO_OFFSET; at++) {
        size_t end = at + 1;
        while (ascii_is_alnum(span_at(text, end)) || span_at(text, end) == '_' ||
               span_at(text, end) == '.')
            end++;
        *name = span_between(text, at + 1, end);
        if (name->len && span_at(text, end) == '}')
            return at;
    }
    return NO_OFFSET;
}

static const struct phrase *compile_message(struct compiler *compiler, enum fact_kind kind,
                                            const struct tree *node) {
    span rest = compile_prose(compiler, node);
    struct buf phrases = buf_on(compiler->arena);
    struct phrase *phrase = NULL;
    while (rest.ptr && (phrase = BUF_PUSH(&phrases, struct phrase))) {
        span name = NO_SPAN;
        size_t at = find_placeholder(rest, &name);
        phrase->text = span_sub(rest, 0, at);
        if (at == NO_OFFSET)
            break;
        phrase->field = find_field(compiler, kind, name, node->line);
        if (phrase->field && phrase->field->late)
            tree_error(compiler->file, node->line, "%s cannot stand in a message", QUOTE(name));
        rest = span_from(rest, at + name.len + 2);
    }
    return BUF_ITEMS(&phrases, struct phrase);
}

static bool compile_mail(struct compiler *compiler, const struct tree *node, bool inherited) {
    int choice = tree_choice(compiler->file, tree_get(node, "mail"), "mail setting", "keep raise");
    compiler->rule->info.raised_in_mail |= choice == 1;
    return choice < 0 ? inherited : choice == 1;
}

static void compile_adjustment(struct compiler *compiler, const struct trigger *trigger,
                               const struct tree *node, struct adjustment *adjustment) {
    struct tree_file *file = compiler->file;
    if (!tree_check_keys(file, node, "when requires unless severity message mail"))
        return;
    compile_conditions(compiler, trigger->kind, node, "when", &adjustment->when,
                       &adjustment->requirement);
    int choice = tree_choice(file, tree_need(file, node, "severity"), "severity",
                             SEVERITY_WORDS " raise lower drop");
    struct outcome *outcome = &adjustment->outcome;
    if (choice < SEVERITY_CRITICAL)
        outcome->severity = (enum severity)(choice + 1);
    else
        outcome->change = (enum change)(choice - SEVERITY_CRITICAL + CHANGE_RAISE);
    outcome->raised_in_mail = compile_mail(compiler, node, trigger->outcome.raised_in_mail);
    outcome->message = compile_message(compiler, trigger->kind, tree_get(node, "message"));
}

static void compile_adjustments(struct compiler *compiler, struct trigger *trigger,
                                const struct tree *own, const struct tree *shared) {
    size_t own_count = tree_count(own);
    size_t count = own_count + tree_count(shared);
    if (count > MAX_ADJUSTMENTS)
        tree_error(compiler->file, (own ? own : shared)->line, "more than %d adjustments",
                   MAX_ADJUSTMENTS);
    struct adjustment *all = count ? ARENA_ARRAY(compiler->arena, struct adjustment, count) : NULL;
    for (size_t i = 0; all && i < count; i++)
        compile_adjustment(compiler, trigger,
                           i < own_count ? tree_item(own, i) : tree_item(shared, i - own_count),
                           &all[i]);
    trigger->adjustments = all;
    trigger->adjustment_count = count;
}

static const struct tree *inherit(const struct tree *own, const struct tree *rule,
                                  const char *key) {
    const struct tree *value = tree_get(own, key);
    return value ? value : tree_get(rule, key);
}

/* `own` is an entry of `triggers`, or NULL for a rule that is its own trigger. */
static void compile_trigger(struct compiler *compiler, const struct tree *own,
                            const struct tree *rule, bool raised_in_mail) {
    struct tree_file *file = compiler->file;
    const struct tree *fact = inherit(own, rule, "fact");
    if (!fact)
        tree_need(file, own ? own : rule, "fact");
    struct trigger *trigger = add_trigger(compiler, compile_kind(compiler, fact));
    if (!trigger)
        return;
    enum fact_kind kind = trigger->kind;
    compile_conditions(compiler, kind, own, "match", &trigger->match, &trigger->requirement);
    compile_conditions(compiler, kind, rule, "match", &trigger->match, &trigger->requirement);
    enum severity severity = compile_severity(compiler, tree_get(own, "severity"));
    trigger->outcome = (struct outcome){
        .severity = severity ? severity : compiler->rule->info.severity,
        .raised_in_mail = compile_mail(compiler, own, raised_in_mail),
        .message = compile_message(compiler, kind, inherit(own, rule, "message")),
    };
    const struct tree *evidence = inherit(own, rule, "evidence");
    if (evidence)
        trigger->evidence = find_field(compiler, kind, tree_text(file, evidence), evidence->line);
    if (evidence && trigger->evidence && trigger->evidence->type != FIELD_TEXT)
        tree_error(file, evidence->line, "evidence must be a text field");
    compile_adjustments(compiler, trigger, tree_get(own, "adjust"), tree_get(rule, "adjust"));
}

static void compile_info(struct compiler *compiler, const struct tree *node) {
    struct rule_info *info = &compiler->rule->info;
    info->severity = compile_severity(compiler, tree_need(compiler->file, node, "severity"));
    info->summary = compile_prose(compiler, tree_need(compiler->file, node, "summary"));
    info->description = compile_prose(compiler, tree_get(node, "description"));
    info->advice = compile_prose(compiler, tree_get(node, "advice"));
    info->benign = compile_prose(compiler, tree_get(node, "benign"));
    const struct tree *list = tree_get(node, "refs");
    span *refs = tree_count(list) ? ARENA_ARRAY(compiler->arena, span, tree_count(list)) : NULL;
    for (; refs && info->ref_count < tree_count(list); info->ref_count++)
        refs[info->ref_count] = compile_prose(compiler, tree_item(list, info->ref_count));
    info->refs = refs;
}

void compile_rule(struct compiler *compiler, const struct tree *node) {
    tree_check_keys(compiler->file, node, RULE_KEYS);
    compile_info(compiler, node);
    bool raised_in_mail = compile_mail(compiler, node, false);
    const struct tree *triggers = tree_get(node, "triggers");
    if (tree_count(triggers) == 0)
        compile_trigger(compiler, NULL, node, raised_in_mail);
    for (size_t i = 0; i < tree_count(triggers); i++)
        if (tree_check_keys(compiler->file, tree_item(triggers, i), TRIGGER_KEYS))
            compile_trigger(compiler, tree_item(triggers, i), node, raised_in_mail);
    const struct tree *raises = tree_get(node, "raises");
    for (size_t i = 0; i < tree_count(raises); i++)
        compile_raises(compiler, tree_item(raises, i));
    compile_cases(compiler, tree_get(node, "tests"));
}
