/* JavaScript is classified 64 bytes at a time. Only quotes, slashes and their like go to the lexer,
 * which finds the end of what they open; what is left is code, and only the starts of its words are
 * tested. Once the lexer is unsure, the words of literals and comments are tested too. VBScript is
 * rare and short, so it goes through the lexer whole. */
#include "scanner/content/script/skim.h"

#include "scanner/base/avx2.h"

enum {
    BLOCK = 64,
    LONG_LITERAL = 32,
    LONGEST_PROSE = 512,
    SHORTEST_URL = 7,
    COMMAS_IN_LIST = 4,
};

#define IS_OPENER(c) ((c) == '"' || (c) == '\'' || (c) == '`' || (c) == '/' || (c) == '\\')
#define IS_BRACE(c) ((c) == '{' || (c) == '}')

/* A bit for each byte of a block. */
struct classes {
    uint64_t opener, brace, dash, equals, comma, word, space, wide;
    uint64_t no_name; /* where none of the vocabulary starts, as far as is known */
};

struct skimmer {
    struct skim *skim;
    struct script_lexer lexer;
    const struct vocabulary *vocabulary;
    size_t list_end;    /* of the latest block that was all list */
    size_t list_search; /* up to where the bracket of a list with comments has been sought */
};

/* A block's names are found after its literals, so a mark may belong a few places back. */
static void add_mark(struct skimmer *skimmer, struct mark new) {
    struct mark *mark = BUF_PUSH(&skimmer->skim->marks, struct mark);
    if (!mark)
        return;
    const struct mark *first = BUF_ITEMS(&skimmer->skim->marks, struct mark);
    for (; mark > first && mark[-1].offset > new.offset; mark--)
        *mark = mark[-1];
    *mark = new;
}

/* Whether the literal is joined to another, or has a method called on it. */
static bool is_combined(span text, size_t after) {
    unsigned char next = span_at(text, after);
    if (next != '+')
        return next == '.' || next == '[';
    after = token_after(text, after + 1);
    next = span_at(text, span_at(text, after) == '(' ? token_after(text, after + 1) : after);
    return next == '"' || next == '\'' || next == '`' || next == '/';
}

/* Every URL that matters has two slashes, or a colon and a slash. */
static bool may_be_url(span text, size_t start, size_t length) {
    if (length < SHORTEST_URL)
        return false;
    size_t first = span_skip_to(span_sub(text, start, LONG_LITERAL), 0, ':', '/', '/', '/');
    return first + 1 < length &&
           span_find_byte(span_sub(text, start, length), first + 1, '/') != NO_OFFSET;
}

/* Prose and markup have a space early on. Of encoded data, only a list of numbers or an indented
 * block has. */
static bool may_be_data(span text, size_t start, size_t length) {
    if (length < LONG_LITERAL)
        return false;
    size_t space = span_skip_to(span_sub(text, start, LONG_LITERAL), 0, ' ', ' ', ' ', ' ');
    return space == LONG_LITERAL || ascii_is_space(text.ptr[start]) || length > LONGEST_PROSE ||
           ascii_is_digit(text.ptr[start + 1]) || ascii_is_digit(text.ptr[start]);
}

static bool deserves_a_look(const struct skimmer *skimmer, const struct lexeme *literal) {
    span text = skimmer->lexer.text;
    size_t length = literal->end - literal->start - 1 - literal->closer;
    if (may_be_data(text, literal->start + 1, length) || (literal->escaped && length > 3) ||
        may_be_url(text, literal->start + 1, length))
        return true;
    size_t after = token_after(text, literal->end);
    size_t before = token_before(&skimmer->skim->comments, text, literal->start);
    unsigned char previous = span_at(text, before - 1);
    if (previous == '[')
        return span_at(text, after) != ']' || filter_passes(&skimmer->vocabulary->name_filter,
                                                            span_le32(text, literal->start + 1));
    return is_combined(text, after) || (previous == '=' && span_at(text, before - 2) == '+');
}

/* Whether a name that ends at `end` can be called or assigned to, and not with a function. */
static bool may_be_used(const struct skimmer *skimmer, size_t end) {
    span rest = span_from(skimmer->lexer.text, end);
    unsigned char next = span_at(rest, 0);
    if (skimmer->lexer.basic)
        return true;
    return next != ',' && next != ';' && next != ':' && next != '&' && next != '|' && next != '}' &&
           (!span_starts(rest, SPAN("(function(")) || span_at(rest, strlen("(function(")) != ')');
}

static void test_name(struct skimmer *skimmer, size_t start) {
    span text = skimmer->lexer.text;
    size_t end = start;
    while (is_word_char(span_at(text, end)))
        end++;
    const struct term *term = vocabulary_find(skimmer->vocabulary, span_between(text, start, end));
    if (term && may_be_used(skimmer, end))
        add_mark(skimmer, (struct mark){start, MARK_NAME, term->effect == EFFECT_DECODE});
}

static uint64_t bits_from(size_t index) {
    return index < BLOCK ? ~0ULL << index : 0;
}

/* Where the token that holds the byte at `at` begins. */
static size_t token_start(const struct script_lexer *lexer, size_t at) {
    span before = span_between(lexer->text, lexer->at, at);
    if (lexer->text.ptr[at] == '\\')
        return at - script_word_before(before, before.len).len;
    return lexer->text.ptr[at] == '-' && span_ends(before, SPAN("<!")) ? at - 2 : at;
}

static inline struct lexeme lex_around(struct script_lexer *lexer, size_t at) {
    if (lexer->text.ptr[at] == '"' || lexer->text.ptr[at] == '\'') {
        struct lexeme string = script_lex_string(lexer->text, at);
        lexer->at = string.end;
        return string;
    }
    lexer->at = token_start(lexer, at);
    return script_lex_any(lexer);
}

/* A list of numbers with comments in it may fill no block, so its first comment marks it. */
__attribute__((noinline)) static void note_comment(struct skimmer *skimmer,
                                                   const struct lexeme *comment) {
    struct skim *skim = skimmer->skim;
    span text = skimmer->lexer.text;
    size_t end = script_skip_space_back(text, comment->start);
    end = script_skip_space_back(text, end - (span_at(text, end - 1) == ','));
    span since = span_between(text, skimmer->list_search, end);
    if (end > skim->comments.end &&
        ascii_is_digit(span_at(script_word_before(since, since.len), 0))) {
        if (span_find_byte(since, 0, '[') != NO_OFFSET)
            add_mark(skimmer, (struct mark){end, MARK_NUMBERS, false});
        skimmer->list_search = end;
    }
    skim->marks.failed |= !comments_add(&skim->comments, skim->marks.arena, text, comment);
}

/* Lexes what the block's openers begin, and gives the bits that are code. */
static inline uint64_t find_code(struct skimmer *skimmer, size_t base,
                                 const struct classes *classes) {
    struct script_lexer *lexer = &skimmer->lexer;
    uint64_t openers = classes->opener | (classes->dash & (classes->dash >> 1 | 1ULL << 63));
    uint64_t ahead = bits_from(lexer->at > base ? lexer->at - base : 0), code = ahead, events;
    while ((events = (openers | (lexer->braces ? classes->brace : 0)) & ahead)) {
        size_t index = (size_t)__builtin_ctzll(events);
        struct lexeme lexeme = lex_around(lexer, base + index);
        ahead = bits_from(size_max(lexeme.end - base, index + 1));
        if (lexeme.kind == LEXEME_SYMBOL)
            continue;
        code &= ~bits_from(index) | ahead;
        if (lexeme.kind == LEXEME_STRING && deserves_a_look(skimmer, &lexeme))
            add_mark(skimmer, (struct mark){lexeme.start, MARK_LITERAL, false});
        else if (lexeme.kind == LEXEME_NAME)
            add_mark(skimmer, (struct mark){lexeme.start, MARK_NAME, false});
        else if (lexeme.kind == LEXEME_COMMENT)
            note_comment(skimmer, &lexeme);
    }
    return code;
}

/* `bytes` are the block's, and three more can be read. */
static inline void find_names(struct skimmer *skimmer, size_t base, const unsigned char *bytes,
                              uint64_t word, uint64_t code) {
    uint64_t carry = is_word_char(span_at(skimmer->lexer.text, base - 1));
    uint64_t long_enough = (word >> 1 | 1ULL << 63) & (word >> 2 | 3ULL << 62);
    const uint32_t keyword = span_le32(SPAN("function"), 0);
    for (uint64_t starts = word & ~(word << 1 | carry) & long_enough & code; starts;
         starts &= starts - 1) {
        size_t index = (size_t)__builtin_ctzll(starts);
        uint32_t first = span_le32(span_of(bytes + index, 4), 0);
        if (filter_passes(&skimmer->vocabulary->name_filter, first) & (first != keyword))
            test_name(skimmer, base + index);
    }
}

static inline size_t count_bits(uint64_t bits) {
    return (size_t)__builtin_popcountll(bits);
}

static inline __attribute__((always_inline)) void
skim_blocks(struct skimmer *skimmer,
            struct classes (*classify)(const unsigned char *, const struct vocabulary *)) {
    span text = skimmer->lexer.text;
    struct skim *skim = skimmer->skim;
    unsigned char tail[BLOCK + 3];
    const struct script_lexer *lexer = &skimmer->lexer;
    for (size_t base = 0; base < text.len;
         base = size_max(base + BLOCK, lexer->unsure ? 0 : lexer->at / BLOCK * BLOCK)) {
        const unsigned char *bytes = text.ptr + base;
        if (text.len - base < sizeof tail)
            bytes = memcpy(memset(tail, ' ', sizeof tail), bytes, text.len - base);
        struct classes classes = classify(bytes, skimmer->vocabulary);
        uint64_t code = find_code(skimmer, base, &classes) & ~bits_from(text.len - base);
        find_names(skimmer, base, bytes, classes.word,
                   (lexer->unsure ? ~0ULL : code) & ~classes.no_name);
        uint64_t symbols = code & ~(classes.word | classes.space | classes.wide);
        skim->equals[base / BLOCK] = classes.equals & code;
        skim->code_size += count_bits(code);
        skim->symbols += count_bits(symbols);
        if ((symbols & ~classes.dash) == classes.comma && code == ~0ULL &&
            count_bits(classes.comma) >= COMMAS_IN_LIST) {
            if (base != skimmer->list_end || !base)
                add_mark(skimmer, (struct mark){base, MARK_NUMBERS, false});
            skimmer->list_end = base + BLOCK;
        }
    }
}

static struct classes classify_portably(const unsigned char *bytes, const struct vocabulary *) {
    struct classes classes = {0};
    for (unsigned i = 0; i < BLOCK; i++) {
        unsigned char c = bytes[i];
        uint64_t bit = 1ULL << i;
        classes.opener |= IS_OPENER(c) ? bit : 0;
        classes.brace |= IS_BRACE(c) ? bit : 0;
        classes.dash |= c == '-' ? bit : 0;
        classes.equals |= c == '=' ? bit : 0;
        classes.comma |= c == ',' ? bit : 0;
        classes.word |= is_word_char(c) ? bit : 0;
        classes.space |= c <= ' ' ? bit : 0;
        classes.wide |= c >= 0x80 ? bit : 0;
    }
    return classes;
}

static void skim_portably(struct skimmer *skimmer) {
    skim_blocks(skimmer, classify_portably);
}

#if HAVE_AVX2
/* Each table has one member of its set for each low nibble. Bytes over 127 select zero. */
TARGET_AVX2 static inline __m256i is_in(__m256i bytes, __m256i by_low_nibble) {
    return _mm256_cmpeq_epi8(_mm256_shuffle_epi8(by_low_nibble, bytes), bytes);
}

TARGET_AVX2 static inline __m256i is_opener(__m256i bytes) {
    return is_in(bytes, SIMD_TABLE('`', 0, '"', 0, 0, 0, 0, '\'', 0, 0, 0, 0, '\\', 0, 0, '/'));
}

TARGET_AVX2 static inline __m256i is_brace(__m256i bytes) {
    return is_in(bytes, SIMD_TABLE(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{', 0, '}', 0, 0));
}

/* The bits are the rows of the ASCII table that hold word characters: 0x2_ to 0x7_. */
TARGET_AVX2 static inline __m256i is_no_word(__m256i bytes) {
    __m256i rows = SIMD_TABLE(0, 0, 1, 2, 4, 8, 16, 32, 0, 0, 0, 0, 0, 0, 0, 0);
    __m256i columns = SIMD_TABLE(42, 62, 62, 62, 63, 62, 62, 62, 62, 62, 60, 20, 20, 20, 20, 28);
    __m256i high = _mm256_and_si256(_mm256_srli_epi16(bytes, 4), _mm256_set1_epi8(15));
    return simd_is(
        _mm256_and_si256(_mm256_shuffle_epi8(rows, high), _mm256_shuffle_epi8(columns, bytes)), 0);
}

TARGET_AVX2 static inline struct classes classify_avx2(const unsigned char *bytes,
                                                       const struct vocabulary *) {
    __m256i low = simd_load(bytes), high = simd_load(bytes + 32);
    return (struct classes){.opener = simd_bits(is_opener(low), is_opener(high)),
                            .brace = simd_bits(is_brace(low), is_brace(high)),
                            .dash = simd_bits(simd_is(low, '-'), simd_is(high, '-')),
                            .equals = simd_bits(simd_is(low, '='), simd_is(high, '=')),
                            .comma = simd_bits(simd_is(low, ','), simd_is(high, ',')),
                            .word = ~simd_bits(is_no_word(low), is_no_word(high)),
                            .space = simd_bits(simd_is_blank(low), simd_is_blank(high)),
                            .wide = simd_bits(low, high)};
}

TARGET_AVX2 __attribute__((flatten)) static void skim_avx2(struct skimmer *skimmer) {
    skim_blocks(skimmer, classify_avx2);
}

#define KIND_OF(c) (IS_OPENER(c) | IS_BRACE(c) << 1 | IS_WORD(c) << 2)
static const unsigned char KINDS[128] = {FOR_64_BYTES(KIND_OF, 0), FOR_64_BYTES(KIND_OF, 64)};

TARGET_AVX512 static inline struct classes classify_avx512(const unsigned char *bytes,
                                                           const struct vocabulary *vocabulary) {
    __m512i block = _mm512_loadu_si512(bytes), groups = _mm512_set1_epi8(-1);
    uint64_t wide = _mm512_movepi8_mask(block), keyword = ~0ULL;
    __m512i kinds = _mm512_maskz_permutex2var_epi8(~wide, _mm512_loadu_si512(KINDS), block,
                                                   _mm512_loadu_si512(KINDS + 64));
#pragma GCC unroll 4
    for (size_t i = 0; i < COUNT_OF(vocabulary->groups); i++) {
        __m512i later = _mm512_loadu_si512(bytes + i);
        groups = _mm512_and_si512(
            groups, _mm512_permutexvar_epi8(later, _mm512_loadu_si512(vocabulary->groups[i])));
        keyword = _mm512_mask_cmpeq_epi8_mask(keyword, later, _mm512_set1_epi8("function"[i]));
    }
    return (struct classes){.opener = _mm512_test_epi8_mask(kinds, _mm512_set1_epi8(1)),
                            .brace = _mm512_test_epi8_mask(kinds, _mm512_set1_epi8(2)),
                            .dash = wide_is(block, '-'),
                            .equals = wide_is(block, '='),
                            .comma = wide_is(block, ','),
                            .word = _mm512_test_epi8_mask(kinds, _mm512_set1_epi8(4)),
                            .space = _mm512_cmple_epu8_mask(block, _mm512_set1_epi8(' ')),
                            .wide = wide,
                            .no_name = wide_is(groups, 0) | keyword};
}

TARGET_AVX512 __attribute__((flatten)) static void skim_avx512(struct skimmer *skimmer) {
    skim_blocks(skimmer, classify_avx512);
}
#endif

static void skim_basic(struct skimmer *skimmer) {
    struct skim *skim = skimmer->skim;
    for (struct lexeme lexeme; (lexeme = script_lex(&skimmer->lexer)).kind != LEXEME_END;) {
        if (lexeme.kind == LEXEME_STRING) {
            add_mark(skimmer, (struct mark){lexeme.start, MARK_LITERAL, false});
            continue;
        }
        skim->code_size += lexeme.end - lexeme.start;
        skim->symbols += lexeme.kind == LEXEME_SYMBOL && lexeme.symbol != ':';
        if (lexeme.kind == LEXEME_NAME)
            test_name(skimmer, lexeme.start);
        else if (lexeme.symbol == '=')
            skim->equals[lexeme.start / BLOCK] |= 1ULL << lexeme.start % BLOCK;
    }
}

static void skim_javascript(struct skimmer *skimmer, enum vectors vectors) {
    void (*pass)(struct skimmer *) = skim_portably;
    skimmer->lexer.unsure = span_starts(skimmer->lexer.text, SPAN("#!")); /* a comment to some */
#if HAVE_AVX2
    if (vectors != VECTORS_NONE && cpu_has_avx2())
        pass = vectors == VECTORS_BEST && cpu_has_avx512() ? skim_avx512 : skim_avx2;
#else
    (void)vectors;
#endif
    pass(skimmer);
}

bool script_skim(struct skim *skim, struct arena *arena, span text, enum script_language language,
                 const struct vocabulary *vocabulary, enum vectors vectors) {
    *skim = (struct skim){.marks = buf_on(arena),
                          .equals = ARENA_ARRAY(arena, uint64_t, text.len / BLOCK + 1)};
    if (!skim->equals)
        return false;
    struct skimmer skimmer = {
        .skim = skim, .lexer = script_lexer_at(text, language, 0), .vocabulary = vocabulary};
    if (language == SCRIPT_VBSCRIPT)
        skim_basic(&skimmer);
    else
        skim_javascript(&skimmer, vectors);
    skim->lost = skimmer.lexer.lost;
    return !skim->marks.failed;
}
