/* The value of a simple variable: what the nearest assignment before its use gives it, with all
 * that "+=" adds. Scopes and branches are not followed. Further away, only assignments of marked
 * expressions count, so that a look-up takes the same time in a script of any size. */
#include "scanner/content/script/evaluate.h"

enum {
    NEAR_ASSIGNMENTS = 32,
    /* A minifier gives the same short names to unrelated variables all over a large script. */
    SHORT_NAME = 2,
    LARGE_SCRIPT = 16384,
    /* A long text has shown what it holds after its first few uses. */
    LONG_VALUE = 1024,
    MAX_REUSES = 4,
};

struct assignment {
    size_t start; /* of the name */
    size_t value; /* where the expression starts; after "x = x +" if that is how it extends */
    bool extends;
};

/* A variable as one assignment leaves it. */
struct variable {
    size_t start; /* the assignment's */
    bool settled; /* else its value is being worked out, and is unknown so far */
    size_t reuses;
    struct value value;
};

static bool same_name(const struct inspection *inspection, span a, span b) {
    return inspection->script->language == SCRIPT_VBSCRIPT ? span_ieq(a, b) : span_eq(a, b);
}

/* The variable that the "=" at `equals` assigns to; empty for a comparison or a property. */
static span target_of(const struct inspection *inspection, size_t equals,
                      struct assignment *assignment) {
    span text = inspection->text;
    unsigned char next = span_at(text, equals + 1);
    bool extends = span_at(text, equals - 1) == '+';
    size_t end = inspection_before(inspection, equals - extends);
    span name = script_word_before(text, end);
    *assignment = (struct assignment){end - name.len, equals + 1, extends};
    return next == '=' || next == '>' || span_at(text, assignment->start - 1) == '.' ? NO_SPAN
                                                                                     : name;
}

/* Notices "x = x + ...". */
static void read_extension(struct inspection *inspection, span name, struct assignment *found) {
    struct parser parser = parser_at(inspection, found->value, 0);
    if (found->extends || parser.next.kind != LEXEME_NAME ||
        !same_name(inspection, name, lexeme_text(inspection->text, &parser.next)))
        return;
    parser_advance(&parser);
    if (parser.next.symbol == '+' || (parser.next.symbol == '&' && parser.lexer.basic))
        *found = (struct assignment){found->start, parser.next.end, true};
}

static bool may_be_minified(const struct inspection *inspection, span name) {
    return name.len <= SHORT_NAME && inspection->skim.code_size > LARGE_SCRIPT;
}

/* Most assignments are told apart by the last letter of their name. */
static bool may_assign(span text, size_t equals, span name) {
    unsigned char before = span_at(text, equals - 1);
    if (before == ' ' || before == '+')
        before = span_at(text, equals - 2);
    return before <= ' ' || before == '/' || before >= 0x80 ||
           ascii_lower(before) == ascii_lower(name.ptr[name.len - 1]);
}

static bool find_near(struct inspection *inspection, span name, size_t at,
                      struct assignment *found) {
    size_t word = at / 64;
    uint64_t bits = inspection->skim.equals[word] & ~(~0ULL << at % 64);
    for (size_t left = NEAR_ASSIGNMENTS; left--;) {
        if (!bits && word) {
            word = inspection->earlier_equals[word];
            bits = inspection->skim.equals[word];
        }
        if (!bits)
            return false;
        size_t index = 63 - (size_t)__builtin_clzll(bits), equals = word * 64 + index;
        bits ^= 1ULL << index;
        if (!may_assign(inspection->text, equals, name))
            continue;
        span target = target_of(inspection, equals, found);
        if (!inspection_spend(inspection, equals - found->start))
            return false;
        if (same_name(inspection, name, target))
            return true;
    }
    return false;
}

static span key_of(const struct inspection *inspection, span name) {
    return inspection->script->language == SCRIPT_VBSCRIPT ? arena_lower(inspection->arena, name)
                                                           : name;
}

/* The "=" whose right side is the expression at `at`, or the expression of which that is the first
 * call or list, or what follows "x = x +". */
static size_t equals_before(const struct inspection *inspection, size_t at) {
    span text = inspection->text;
    size_t end = inspection_before(inspection, at);
    unsigned char last = span_at(text, end - 1);
    if (last == '.' || last == '+' || last == '&')
        end = inspection_before(inspection, end - 1);
    else if (last == '[')
        end--;
    end = inspection_before(inspection, end - script_word_before(text, end).len);
    return span_at(text, end - 1) == '=' ? end - 1 : NO_OFFSET;
}

bool variables_start(struct inspection *inspection) {
    size_t words = inspection->text.len / 64 + 1;
    size_t *earlier = inspection->earlier_equals = ARENA_ARRAY(inspection->arena, size_t, words);
    for (size_t word = 1; earlier && word < words; word++)
        earlier[word] = inspection->skim.equals[word - 1] ? word - 1 : earlier[word - 1];
    inspection->definitions = inspection->variables = table_on(inspection->arena);
    return earlier != NULL;
}

void variable_note(struct inspection *inspection, size_t at) {
    size_t equals = equals_before(inspection, at);
    struct assignment assignment;
    span name = equals == NO_OFFSET ? NO_SPAN : target_of(inspection, equals, &assignment);
    if (!name.len || may_be_minified(inspection, name))
        return;
    struct table_entry *entry = table_put(&inspection->definitions, key_of(inspection, name));
    struct assignment *copy = entry ? ARENA_NEW(inspection->arena, struct assignment) : NULL;
    if (copy) {
        *copy = assignment;
        entry->value = copy;
    }
}

span variable_extended_at(const struct inspection *inspection, size_t at) {
    span text = inspection->text;
    size_t equals = equals_before(inspection, at);
    if (equals == NO_OFFSET)
        return NO_SPAN;
    struct assignment assignment;
    span name = target_of(inspection, equals, &assignment);
    span between = span_trim(span_between(text, equals + 1, at));
    bool repeats = between.len > name.len && !is_word_char(between.ptr[name.len]) &&
                   same_name(inspection, name, span_sub(between, 0, name.len));
    return assignment.extends || repeats ? name : NO_SPAN;
}

static bool find(struct inspection *inspection, span name, size_t at, struct assignment *found) {
    if (find_near(inspection, name, at, found))
        return true;
    if (may_be_minified(inspection, name))
        return false;
    const struct assignment *far = table_get(&inspection->definitions, key_of(inspection, name));
    if (far)
        *found = *far;
    return far != NULL;
}

static struct variable *remembered(const struct inspection *inspection,
                                   const struct assignment *assignment) {
    return table_get(&inspection->variables, span_of(&assignment->start, sizeof(size_t)));
}

static struct variable *remember(struct inspection *inspection,
                                 const struct assignment *assignment) {
    struct variable *variable = ARENA_NEW(inspection->arena, struct variable);
    if (!variable)
        return NULL;
    *variable = (struct variable){.start = assignment->start, .value = UNKNOWN_VALUE};
    struct table_entry *entry =
        table_put(&inspection->variables, span_of(&variable->start, sizeof(size_t)));
    if (entry)
        entry->value = variable;
    return entry ? variable : NULL;
}

/* Collects, latest first, the assignments that make up the value. Gives what they build on. */
static struct value collect(struct inspection *inspection, span name, struct assignment assignment,
                            struct buf *chain) {
    for (;;) {
        read_extension(inspection, name, &assignment);
        struct assignment *link = BUF_PUSH(chain, struct assignment);
        if (!link)
            return UNKNOWN_VALUE;
        *link = assignment;
        if (!link->extends || !find_near(inspection, name, link->start, &assignment))
            return (struct value){.partial = link->extends &&
                                             inspection->script->language == SCRIPT_JAVASCRIPT};
        const struct variable *earlier = remembered(inspection, &assignment);
        if (earlier)
            return earlier->value;
    }
}

static struct value assigned_value(struct inspection *inspection, span name,
                                   const struct assignment *assignment, size_t depth) {
    struct buf chain = buf_on(inspection->arena);
    struct value base = collect(inspection, name, *assignment, &chain);
    const struct assignment *links = BUF_ITEMS(&chain, struct assignment);
    size_t count = BUF_COUNT(&chain, struct assignment);
    struct joiner joiner = {0};
    if (!count || links[count - 1].extends)
        joiner_add(inspection, &joiner, &base);
    while (count--) {
        struct parser parser = parser_at(inspection, links[count].value, depth);
        struct value piece = evaluate(&parser);
        joiner_add(inspection, &joiner, &piece);
    }
    buf_free(&chain);
    joiner.value.from_decoder = false;
    return joiner.value;
}

struct value variable_value(struct inspection *inspection, span name, size_t at, size_t depth) {
    struct assignment assignment;
    if (!name.len || !find(inspection, name, at, &assignment))
        return UNKNOWN_VALUE;
    struct variable *variable = remembered(inspection, &assignment);
    /* In "x = f(x)", the argument has the value from before. */
    if (variable && !variable->settled &&
        find_near(inspection, name, assignment.start, &assignment))
        variable = remembered(inspection, &assignment);
    if (variable)
        return variable->value.text.len > LONG_VALUE && ++variable->reuses > MAX_REUSES
                   ? UNKNOWN_VALUE
                   : variable->value;
    variable = remember(inspection, &assignment);
    if (!variable)
        return UNKNOWN_VALUE;
    variable->value = assigned_value(inspection, name, &assignment, depth);
    variable->settled = true;
    return variable->value;
}
