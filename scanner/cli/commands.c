/* The steps that several commands take. */
#include "scanner/cli/commands.h"

#include "rules/engine/catalogue.h"

struct ruleset *load_rules(const struct invocation *call) {
    struct buf errors = buf_on(call->arena);
    struct ruleset *rules = ruleset_load(&call->sources, &errors);
    complain_of_lines(buf_span(&errors));
    if (!rules && !errors.len)
        complain("the rules could not be loaded: out of memory");
    return rules;
}

bool has_inputs(const struct invocation *call) {
    if (call->operand_count || call->lists.len)
        return true;
    complain("no input was named: give a file, a folder, or - for standard input");
    return false;
}

bool offer_id(struct suggestion *selector, span id) {
    span family = id;
    suggestion_offer(selector, id);
    suggestion_offer(selector, span_cut(&family, '.'));
    return id_selected(id, selector->given);
}

void complain_of_name(const char *what, const struct suggestion *name) {
    if (name->best.ptr)
        complain("unknown %s %s; did you mean %s?", what, QUOTE(name->given), QUOTE(name->best));
    else
        complain("unknown %s %s", what, QUOTE(name->given));
}

static bool selects_any(struct suggestion *selector, const struct ruleset *rules) {
    bool used = false;
    for (enum check check = 0; !used && check != CHECK_COUNT; check++)
        used = offer_id(selector, span_cstr(check_info(check)->id));
    for (size_t rule = 0; !used && rules && rule < ruleset_count(rules); rule++)
        used = offer_id(selector, ruleset_rule(rules, rule)->id);
    return used;
}

/* A whole id stands for itself alone, or active.script would take active.script-host-api along. */
static span resolve_ignore(struct arena *arena, span given, const struct ruleset *rules) {
    struct suggestion name = {.given = given};
    if (selects_any(&name, rules))
        return given;
    struct buf prefix = buf_on(arena);
    buf_add(&prefix, given);
    buf_add_byte(&prefix, '*');
    if (!prefix.failed && selects_any(&(struct suggestion){.given = buf_span(&prefix)}, rules))
        return buf_span(&prefix);
    complain("warning: --ignore %s matches no %s%s%s%s", QUOTE(given), rules ? "id" : "check",
             name.best.len ? "; did you mean " : "", name.best.len ? QUOTE(name.best) : "",
             name.best.len ? "?" : "");
    return given;
}

struct invocation with_ignores_resolved(const struct invocation *call,
                                        const struct ruleset *rules) {
    struct invocation resolved = *call;
    span *selectors = ARENA_ARRAY(call->arena, span, call->scan.ignore_count);
    if (!selectors)
        return resolved;
    for (size_t i = 0; i < call->scan.ignore_count; i++)
        selectors[i] = resolve_ignore(call->arena, call->scan.ignore[i], rules);
    resolved.scan.ignore = selectors;
    return resolved;
}
