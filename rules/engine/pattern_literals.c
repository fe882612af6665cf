/* Works out from a pattern's text some literals of which every match must hold one. It knows the
 * common syntax only, and gives up on the rest, since a wrong answer would hide a match. */
#include "rules/engine/pattern.h"

#include "rules/engine/literal_search.h"
#include "scanner/base/utf8.h"

enum {
    MAX_ALTERNATIVES = 64,
    MAX_NESTING = 32,
    ENOUGH_RARITY = 60,
    BOUNDED_GAIN = 30,
    SINGLE_GAIN = 4
};

struct reader {
    struct arena *arena;
    span text;
    size_t at;
    size_t depth;
    bool unicode, caseless, lost;
};

/* A stretch of a pattern. */
struct piece {
    span literal; /* if it is one fixed character */
    size_t width; /* the most bytes that it matches, white space aside */
    struct pattern_literals needs, second_best;
};

static unsigned char peek(const struct reader *reader) {
    return span_at(reader->text, reader->at);
}

static inline __attribute__((always_inline)) bool take(struct reader *reader, const char *text) {
    bool found = span_starts(span_from(reader->text, reader->at), span_cstr(text));
    reader->at += found ? strlen(text) : 0;
    return found;
}

static bool is_among(unsigned char byte, const char *set) {
    return byte && strchr(set, byte);
}

static struct piece give_up(struct reader *reader) {
    reader->lost = true;
    reader->at = reader->text.len;
    return (struct piece){0};
}

static struct piece any_character(const struct reader *reader) {
    return (struct piece){.width = reader->unicode ? 4 : 1};
}

/* By Unicode's rules, K and S also match the Kelvin sign and the long s. */
static struct piece fixed(const struct reader *reader, span character) {
    if (reader->unicode && reader->caseless &&
        (span_at(character, 0) > 127 || is_among(span_at(character, 0), "kKsS")))
        return any_character(reader);
    return (struct piece){.literal = character, .width = character.len};
}

static struct piece fixed_byte(struct reader *reader, int value) {
    unsigned char byte = (unsigned char)value;
    if (reader->unicode && byte > 127)
        return any_character(reader);
    span copy = arena_copy(reader->arena, span_of(&byte, 1));
    return copy.ptr ? fixed(reader, copy) : give_up(reader);
}

static struct piece read_character(struct reader *reader) {
    size_t start = reader->at;
    utf8_next(reader->text, &reader->at);
    return fixed(reader, span_between(reader->text, start, reader->at));
}

static struct piece read_escape(struct reader *reader) {
    if (reader->at >= reader->text.len)
        return give_up(reader);
    unsigned char letter = peek(reader);
    if (!ascii_is_alnum(letter))
        return read_character(reader);
    reader->at++;
    if (is_among(letter, "nrt"))
        return fixed_byte(reader, letter == 'n' ? '\n' : letter == 'r' ? '\r' : '\t');
    if (is_among(letter, "bBAzZs"))
        return (struct piece){0};
    if (is_among(letter, "dDwWShHvV"))
        return any_character(reader);
    if (is_among(letter, "xpP") && peek(reader) == '{') {
        reader->at = size_add(span_find_byte(reader->text, reader->at, '}'), 1);
        return any_character(reader);
    }
    int high = ascii_hex_value(peek(reader));
    int low = ascii_hex_value(span_at(reader->text, reader->at + 1));
    if (letter != 'x' || high < 0 || low < 0)
        return give_up(reader);
    reader->at += 2;
    return fixed_byte(reader, high * 16 + low);
}

static struct piece read_class(struct reader *reader) {
    span rest = span_from(reader->text, reader->at);
    if (ascii_is_alpha(span_at(rest, 0)) && (span_at(rest, 0) ^ 0x20) == span_at(rest, 1) &&
        span_at(rest, 2) == ']') {
        reader->at += 3;
        return fixed(reader, span_sub(rest, 0, 1));
    }
    take(reader, "^");
    take(reader, "]");
    while (!take(reader, "]")) {
        if (reader->at >= reader->text.len || take(reader, "[:") || take(reader, "\\Q") ||
            take(reader, "\\E") || take(reader, "\\c"))
            return give_up(reader);
        take(reader, "\\");
        reader->at++;
    }
    return any_character(reader);
}

static struct piece read_alternatives(struct reader *reader);

static struct piece read_group(struct reader *reader) {
    bool looks =
        take(reader, "?=") || take(reader, "?!") || take(reader, "?<=") || take(reader, "?<!");
    if (!looks && !take(reader, "?>") && take(reader, "?")) {
        for (; is_among(peek(reader), "ims-"); reader->at++)
            reader->caseless |= peek(reader) == 'i';
        if (take(reader, ")"))
            return (struct piece){0};
        if (!take(reader, ":"))
            return give_up(reader);
    }
    if (peek(reader) == '*' || ++reader->depth > MAX_NESTING)
        return give_up(reader);
    struct piece inner = read_alternatives(reader);
    reader->depth--;
    if (!take(reader, ")"))
        return give_up(reader);
    return looks ? (struct piece){0} : inner;
}

static struct piece read_atom(struct reader *reader) {
    if (take(reader, "\\"))
        return read_escape(reader);
    if (take(reader, "["))
        return read_class(reader);
    if (take(reader, "("))
        return read_group(reader);
    if (take(reader, "."))
        return any_character(reader);
    if (take(reader, "^") || take(reader, "$"))
        return (struct piece){0};
    return is_among(peek(reader), "*+?{") ? give_up(reader) : read_character(reader);
}

static bool read_count(struct reader *reader, size_t *count) {
    size_t start = reader->at;
    while (ascii_is_digit(peek(reader)))
        reader->at++;
    return reader->at > start && span_to_size(span_between(reader->text, start, reader->at), count);
}

static struct piece read_repeated(struct reader *reader) {
    struct piece piece = read_atom(reader);
    size_t least = 0;
    size_t most = SIZE_MAX;
    if (take(reader, "{")) {
        if (!read_count(reader, &least))
            return give_up(reader);
        if (take(reader, ","))
            read_count(reader, &most);
        else
            most = least;
        if (!take(reader, "}"))
            return give_up(reader);
    } else if (take(reader, "?")) {
        most = 1;
    } else if (take(reader, "+")) {
        least = 1;
    } else if (!take(reader, "*")) {
        return piece;
    }
    reader->at += is_among(peek(reader), "?+");
    return (struct piece){.width = size_mul(piece.width, most),
                          .needs = least ? piece.needs : (struct pattern_literals){0}};
}

static size_t worth(struct pattern_literals needs) {
    size_t least = needs.count ? ENOUGH_RARITY : 0;
    for (size_t i = 0; i < needs.count; i++)
        least =
            size_min(least, needs.texts[i].len < LITERAL_GRAM ? 0 : literal_rarity(needs.texts[i]));
    if (!least)
        return 0;
    return least + (needs.lead == SIZE_MAX ? 0 : BOUNDED_GAIN) +
           (needs.count == 1 ? SINGLE_GAIN : 0);
}

/* `needs` belongs to a piece that starts at most `start` bytes into the sequence. */
static void consider(struct piece *sequence, struct pattern_literals needs, size_t start) {
    needs.lead = size_add(needs.lead, start);
    if (worth(needs) > worth(sequence->needs)) {
        sequence->second_best = sequence->needs;
        sequence->needs = needs;
    } else if (worth(needs) > worth(sequence->second_best)) {
        sequence->second_best = needs;
    }
}

static void end_run(struct reader *reader, struct piece *sequence, struct buf *run) {
    span *text = run->len >= LITERAL_GRAM ? ARENA_NEW(reader->arena, span) : NULL;
    if (text) {
        *text = arena_copy(reader->arena, buf_span(run));
        consider(sequence, (struct pattern_literals){.texts = text, .count = 1}, sequence->width);
    }
    sequence->width = size_add(sequence->width, run->len);
    run->len = 0;
}

static struct piece read_sequence(struct reader *reader) {
    struct piece sequence = {0};
    struct buf run = buf_on(reader->arena);
    while (reader->at < reader->text.len && !is_among(peek(reader), "|)")) {
        struct piece piece = read_repeated(reader);
        buf_add(&run, piece.literal);
        if (piece.literal.len)
            continue;
        end_run(reader, &sequence, &run);
        consider(&sequence, piece.needs, sequence.width);
        sequence.width = size_add(sequence.width, piece.width);
    }
    end_run(reader, &sequence, &run);
    buf_free(&run);
    return sequence;
}

static struct piece read_alternatives(struct reader *reader) {
    span texts[MAX_ALTERNATIVES];
    struct piece whole = {0};
    bool first = true;
    bool covered = true;
    do {
        struct piece branch = read_sequence(reader);
        if (first && peek(reader) != '|')
            return branch;
        first = false;
        covered &= branch.needs.count && whole.needs.count + branch.needs.count <= MAX_ALTERNATIVES;
        for (size_t i = 0; covered && i < branch.needs.count; i++)
            texts[whole.needs.count++] = branch.needs.texts[i];
        whole.needs.lead = size_max(whole.needs.lead, branch.needs.lead);
        whole.width = size_max(whole.width, branch.width);
    } while (take(reader, "|"));
    span *kept = covered ? ARENA_ARRAY(reader->arena, span, whole.needs.count) : NULL;
    if (!kept)
        return (struct piece){.width = whole.width};
    whole.needs.texts = memcpy(kept, texts, whole.needs.count * sizeof(span));
    return whole;
}

struct pattern_literals pattern_literals(struct arena *arena, span source) {
    struct reader reader = {.arena = arena, .text = source, .unicode = pattern_is_unicode(source)};
    struct piece whole = read_alternatives(&reader);
    if (reader.lost || reader.at != source.len)
        return (struct pattern_literals){0};
    struct pattern_literals *spare =
        whole.second_best.count ? ARENA_NEW(arena, struct pattern_literals) : NULL;
    if (spare)
        *spare = whole.second_best;
    whole.needs.spare = spare;
    return whole.needs;
}

size_t pattern_earliest_start(span text, size_t offset, size_t lead) {
    if (lead >= offset)
        return 0;
    for (; offset > 0; offset--) {
        unsigned char byte = text.ptr[offset - 1];
        if (!ascii_is_space(byte) && byte != '\v' && lead-- == 0)
            break;
    }
    return offset;
}
