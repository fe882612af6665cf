/* `mhtscan explain`: what a deviation or a finding means. */
#include "scanner/cli/describe.h"

static void separate(struct buf *out, bool json) {
    if (out->len && !json)
        buf_add(out, SPAN("\n\n"));
}

/* The clamd listener puts this before an id, so that is how a gateway's log has it. */
static span without_virus_prefix(span name) {
    span prefix = SPAN("Mhtscan.");
    return span_from(name, span_starts(name, prefix) ? prefix.len : 0);
}

static bool explain(struct buf *out, const struct ruleset *rules, span selector, bool json) {
    struct suggestion name = {.given = without_virus_prefix(selector)};
    size_t before = out->len;
    for (enum check check = 0; check != CHECK_COUNT; check++)
        if (offer_id(&name, span_cstr(check_info(check)->id))) {
            separate(out, json);
            describe_check(out, check_info(check), json);
        }
    for (size_t i = 0; i < ruleset_count(rules); i++)
        if (offer_id(&name, ruleset_rule(rules, i)->id)) {
            separate(out, json);
            describe_rule(out, ruleset_rule(rules, i), json);
        }
    if (out->len == before)
        complain_of_name("id", &name);
    return out->len > before;
}

int command_explain(const struct invocation *call) {
    if (call->operand_count == 0) {
        complain("name a deviation or a finding, such as: mhtscan explain active.script");
        return STATUS_TROUBLE;
    }
    struct invocation loading = *call;
    loading.sources.documented = true;
    struct ruleset *rules = is_text_or_json(call) ? load_rules(&loading) : NULL;
    if (!rules)
        return STATUS_TROUBLE;
    struct buf out = buf_on(call->arena);
    int status = STATUS_PASSED;
    for (size_t i = 0; i < call->operand_count; i++)
        if (!explain(&out, rules, span_cstr(call->operands[i]), wants_json(call)))
            status = STATUS_TROUBLE;
    ruleset_free(rules);
    return finish_text(&out, status);
}
