/* Skims a script, then visits the marks: names first, because what a call does with a value tells
 * what the value is, and then the literals that no call accounted for. */
#include "scanner/content/script.h"

#include "scanner/content/script/evaluate.h"
#include "scanner/content/script/looks.h"
#include "scanner/content/script/outline.h"
#include "scanner/content/script/peel.h"
#include "scanner/content/script/reveal.h"
#include "scanner/content/script/stored.h"
#include "scanner/content/script/written.h"

enum { FUEL_PER_BYTE = 48, LEAST_FUEL = 1 << 16, SHORTEST_DATA = 64, SHORTEST_CHUNK = 16 };
/* Values are kept to the end of the script: enough to join, reverse and decode all of it. */
enum { MEMORY_PER_BYTE = 4, LEAST_MEMORY = 16 << 20 };

static bool is_seen(const struct inspection *inspection, size_t at) {
    return inspection->seen[at / 64] >> at % 64 & 1;
}

/* The literal may be data that was misread in company, or by a decoder that is not the real one. */
static void visit_alone(struct inspection *inspection, size_t at) {
    struct script_lexer lexer = inspection_lexer(inspection, at);
    struct lexeme literal = script_lex_any(&lexer);
    if (literal.kind != LEXEME_STRING || literal.end - at < SHORTEST_DATA)
        return;
    struct value value = value_of_literal(inspection->arena, &lexer, &literal);
    reveal_data(inspection, &value, at);
}

/* Ends the work on one value. If `keep`, what went into it is not evaluated again. */
static void settle(struct inspection *inspection, bool keep) {
    const size_t *used = BUF_ITEMS(&inspection->used, size_t);
    bool fruitless = !inspection->found_content;
    for (size_t i = 0; keep && i < BUF_COUNT(&inspection->used, size_t); i++) {
        if (fruitless && !is_seen(inspection, used[i]))
            visit_alone(inspection, used[i]);
        inspection->seen[used[i] / 64] |= 1ULL << used[i] % 64;
    }
    inspection->used.len = 0;
    inspection->found_content = false;
    if (budget_spent(inspection->arena->budget))
        *inspection->fuel = 0;
}

/* A decoder inside a value that was dealt with is still a call to report. */
static void visit_used_decoder(struct inspection *inspection, const struct term *term,
                               const struct lexeme *name) {
    struct fact_script_api fact = {
        inspection_fact(inspection, FACT_SCRIPT_API, name->start, name->end),
        .name = term->name,
        .effect = effect_name(term->effect),
        .decoded = true,
        .language = script_language_name(inspection->script->language),
        .carrier = inspection->script->carrier,
        .automatic = inspection->script->automatic};
    analysis_emit(inspection->analysis, &fact.fact);
}

static void visit_name(struct inspection *inspection, size_t at) {
    struct script_lexer lexer = inspection_lexer(inspection, at);
    struct lexeme lexeme = script_lex_any(&lexer);
    struct value name = {
        .text = lexeme_text(inspection->text, &lexeme), .start = at, .end = lexeme.end};
    if (lexeme.escaped)
        value_unescape(inspection->arena, &name, true);
    const struct term *term = vocabulary_find(inspection->vocabulary, name.text);
    reveal_keywords(inspection, &name, at);
    inspection->names_atob |= span_eq(name.text, SPAN("atob"));
    if (term && term->effect == EFFECT_DECODE && is_seen(inspection, at))
        visit_used_decoder(inspection, term, &lexeme);
    else if (term)
        inspect_name(inspection, name.text, at, lexeme.end);
}

static bool opens_bracket(const struct inspection *inspection, size_t at) {
    return span_at(inspection->text, inspection_before(inspection, at) - 1) == '[';
}

static unsigned char symbol_after_literal(struct inspection *inspection, size_t at) {
    struct script_lexer lexer = inspection_lexer(inspection, at);
    script_lex_any(&lexer);
    return inspection_lex(inspection, &lexer).symbol;
}

/* window["ev" + "al"](...) */
static void visit_member(struct inspection *inspection, size_t at) {
    if (symbol_after_literal(inspection, at) == ',')
        return;
    struct parser parser = parser_at(inspection, at, 0);
    struct value name = evaluate(&parser);
    settle(inspection, false);
    if (parser.next.symbol == ']' && name.kind == VALUE_TEXT && !name.partial)
        inspect_name(inspection, name.text, at, parser.next.start);
}

/* Whether the list that begins with the literal has a method called on it, or may be cut data. */
static bool list_may_be_joined(struct inspection *inspection, size_t at) {
    struct script_lexer lexer = inspection_lexer(inspection, at);
    struct lexeme item = script_lex_any(&lexer);
    if (item.end - at > SHORTEST_CHUNK && may_be_encoded(lexeme_body(inspection->text, &item)))
        return true;
    while (item.kind == LEXEME_STRING || item.kind == LEXEME_NAME || item.symbol == ',')
        item = inspection_lex(inspection, &lexer);
    unsigned char next = inspection_lex(inspection, &lexer).symbol;
    return item.symbol == ']' && (next == '.' || next == '[');
}

/* Data is often cut into the items of a list. Gives whether they made something together. */
static bool visit_list(struct inspection *inspection, size_t at) {
    struct parser parser = parser_at(inspection, inspection_before(inspection, at) - 1, 0);
    struct value list = evaluate(&parser);
    if (list.kind == VALUE_TEXT && list.text.len) {
        reveal_value(inspection, &list, at);
        return true;
    }
    if (list.kind != VALUE_LIST || list.count < 2 || list.needless ||
        !inspection_spend(inspection, value_joined_size(&list, NO_SPAN)))
        return false;
    value_join(inspection->arena, &list, NO_SPAN);
    return reveal_data(inspection, &list, at);
}

static void visit_literal(struct inspection *inspection, size_t at) {
    if (opens_bracket(inspection, at) && list_may_be_joined(inspection, at)) {
        settle(inspection, visit_list(inspection, at));
        if (is_seen(inspection, at))
            return;
    }
    struct parser parser = parser_at(inspection, at, 0);
    struct script_lexer lexer = parser.lexer;
    struct lexeme literal = parser.next;
    unsigned char next =
        span_at(inspection->text, script_skip_blanks(inspection->text, literal.end));
    bool alone = literal.closer == 1 && (next == ',' || next == ';' || next == ')' || next == '}');
    struct value value = alone ? UNKNOWN_VALUE : evaluate(&parser);
    /* Whatever became of it, as in "...".split("|") or "...".length, the literal may be data. */
    if (value.kind != VALUE_TEXT || !value.text.len)
        value = value_of_literal(inspection->arena, &lexer, &literal);
    reveal_value(inspection, &value, at);
}

/* A rising list is a table of characters, and spells nothing. */
static bool rises(span bytes) {
    size_t at = 1;
    while (at < bytes.len && bytes.ptr[at - 1] <= bytes.ptr[at])
        at++;
    return at >= bytes.len;
}

static size_t list_start(const struct inspection *inspection, size_t floor, size_t at) {
    for (size_t end; (end = inspection_before(inspection, at)) > floor; at = end - 1) {
        unsigned char last = inspection->text.ptr[end - 1];
        if (!is_word_char(last) && last != ',' && last != '-' && last < 0x80)
            break;
    }
    return script_skip_blanks(inspection->text, at);
}

/* Gives the offset up to which other marks belong to the same list. */
static size_t visit_numbers(struct inspection *inspection, size_t done, size_t at) {
    struct value codes = {.start = list_start(inspection, done, at)};
    if (codes.start >= inspection->text.len || is_seen(inspection, codes.start))
        return at;
    codes.source_size =
        value_read_codes(inspection->arena, &codes, span_from(inspection->text, codes.start),
                         inspection->script->language == SCRIPT_VBSCRIPT);
    codes.end = codes.start + codes.source_size;
    if (rises(codes.text) || span_at(inspection->text, codes.end) != ']')
        return size_max(at, codes.end);
    codes.needless = is_printable(codes.text) ? codes.needless : 0;
    codes.decoded_size = codes.text.len;
    value_add_step(&codes, STEP_CODES);
    reveal_data(inspection, &codes, codes.start);
    return size_max(at, codes.end);
}

static void visit_calls(struct inspection *inspection, const struct mark *marks, size_t count) {
    for (size_t i = 0; i < count && *inspection->fuel; i++) {
        if (marks[i].kind == MARK_NAME && !marks[i].decodes)
            visit_name(inspection, marks[i].offset);
        else if (marks[i].kind == MARK_LITERAL && opens_bracket(inspection, marks[i].offset))
            visit_member(inspection, marks[i].offset);
        else
            continue;
        settle(inspection, true);
    }
    for (size_t i = 0; i < count && *inspection->fuel; i++) {
        if (!marks[i].decodes)
            continue;
        visit_name(inspection, marks[i].offset);
        settle(inspection, true);
    }
}

/* Backwards, so that the last "+=" to a variable accounts for all the earlier ones. */
static void visit_extensions(struct inspection *inspection, const struct mark *marks,
                             size_t count) {
    struct table chains = table_on(inspection->arena); /* name -> the start of its latest chain */
    while (count-- && *inspection->fuel) {
        size_t at = marks[count].offset;
        if (marks[count].kind != MARK_LITERAL || is_seen(inspection, at))
            continue;
        span name = variable_extended_at(inspection, at);
        if (!name.len || !may_be_encoded(span_sub(inspection->text, at + 1, 2)))
            continue;
        struct table_entry *entry = table_put(&chains, name);
        if (entry && !entry->value)
            entry->value = ARENA_NEW(inspection->arena, size_t);
        size_t *start = entry ? entry->value : NULL;
        if (!start || (*start && *start <= at))
            continue;
        struct value value = variable_value(inspection, name, at, 0);
        *start = value.start;
        settle(inspection,
               value.kind == VALUE_TEXT && reveal_data(inspection, &value, value.start));
    }
}

static void visit_literals(struct inspection *inspection, const struct mark *marks, size_t count) {
    size_t numbers_done = 0;
    for (size_t i = 0; i < count && *inspection->fuel; i++) {
        size_t at = marks[i].offset;
        if (marks[i].kind == MARK_NUMBERS && at >= numbers_done)
            numbers_done = visit_numbers(inspection, numbers_done, at);
        else if (marks[i].kind == MARK_LITERAL && !is_seen(inspection, at))
            visit_literal(inspection, at);
        settle(inspection, true);
    }
}

/* A javascript: URL whose code is a string shows that string as a page. */
static void visit_result(struct inspection *inspection) {
    struct parser parser = parser_at(inspection, 0, 0);
    if (parser.next.kind != LEXEME_STRING)
        return;
    struct value page = evaluate(&parser);
    reveal_markup(inspection, &page, 0, false);
    settle(inspection, true);
}

static void visit_marks(struct inspection *inspection) {
    const struct mark *marks = BUF_ITEMS(&inspection->skim.marks, struct mark);
    size_t count = BUF_COUNT(&inspection->skim.marks, struct mark);
    bool shows_result = !inspection->depth && span_eq(inspection->script->carrier, SPAN("url"));
    if (!count && !shows_result)
        return;
    inspection->seen = ARENA_ARRAY(inspection->arena, uint64_t, inspection->text.len / 64 + 1);
    if (!inspection->seen || !variables_start(inspection))
        return;
    inspection->revealed = table_on(inspection->arena);
    inspection->used = inspection->written = inspection->openings = buf_on(inspection->arena);
    for (size_t i = 0; i < count; i++)
        if (marks[i].kind != MARK_NUMBERS)
            variable_note(inspection, marks[i].offset);
    if (shows_result)
        visit_result(inspection);
    visit_calls(inspection, marks, count);
    visit_extensions(inspection, marks, count);
    visit_literals(inspection, marks, count);
    written_finish(inspection);
}

static bool inspect(struct inspection *inspection) {
    const struct script *script = inspection->script;
    inspection->text = script->text;
    if (!script_skim(&inspection->skim, inspection->arena, script->text, script->language,
                     inspection->vocabulary, VECTORS_BEST))
        return false;
    if (inspection->skim.lost)
        report_gap(inspection->analysis->report, GAP_LIMIT, "depth",
                   analysis_site(inspection->analysis, script->offset),
                   "Braces nest too deeply inside a script's template to tell where it ends.");
    visit_marks(inspection);
    script_view(inspection);
    return true;
}

void inspect_nested(struct inspection *outer, const struct value *code, size_t at) {
    struct analysis after = inspection_after(outer, code);
    struct script script = *outer->script;
    script.text = code->text;
    script.offset = inspection_offset(outer, at);
    struct inspection inspection = {.analysis = &after,
                                    .script = &script,
                                    .vocabulary = outer->vocabulary,
                                    .arena = outer->arena,
                                    .depth = outer->depth + 1,
                                    .fuel = outer->fuel,
                                    .memory_floor = outer->memory_floor};
    inspect(&inspection);
    outer->effects += inspection.effects;
}

/* Runs `work` on a script of its own, within the bounds that its size earns. */
static bool inspect_bounded(const struct analysis *analysis, const struct script *script,
                            void (*work)(struct inspection *inspection)) {
    struct arena scratch = arena_on(analysis->arena->budget);
    size_t fuel = size_add(size_mul(script->text.len, FUEL_PER_BYTE), LEAST_FUEL);
    size_t memory = size_add(size_mul(script->text.len, MEMORY_PER_BYTE), LEAST_MEMORY);
    size_t left = scratch.budget->memory_left;
    struct inspection inspection = {.analysis = analysis,
                                    .script = script,
                                    .text = script->text,
                                    .vocabulary = vocabulary_of(analysis),
                                    .arena = &scratch,
                                    .fuel = &fuel,
                                    .memory_floor = left - size_min(left, memory)};
    if (inspection.vocabulary)
        work(&inspection);
    if (!fuel && !budget_spent(scratch.budget))
        report_gap(analysis->report, GAP_LIMIT, "unwrapping",
                   analysis_site(analysis, script->offset),
                   "A script's literals take too much work to unwrap; the rest of them were not "
                   "read.");
    arena_free(&scratch);
    return inspection.names_atob;
}

static void inspect_whole(struct inspection *inspection) {
    if (inspect(inspection))
        script_outline(inspection);
}

bool script_analyse(const struct analysis *analysis, const struct script *script) {
    return analysis->facts && span_trim(script->text).len &&
           inspect_bounded(analysis, script, inspect_whole);
}

void script_find_stored(const struct analysis *analysis, const span *code, size_t count) {
    span document = analysis_bytes(analysis);
    for (size_t i = 0, start = 0; i <= count && !budget_spent(analysis->arena->budget); i++) {
        size_t end = i < count ? span_offset(document, code[i]) : document.len;
        if (end == NO_OFFSET || end < start)
            continue;
        struct script markup = {.text = span_between(document, start, end), .offset = start};
        inspect_bounded(analysis, &markup, stored_reveal);
        start = i < count ? end + code[i].len : end;
    }
}
