/* The RTF bodies of Outlook's messages: their compression, and the HTML that they encapsulate. */
#include "scanner/base/charset.h"
#include "scanner/base/codec.h"
#include "scanner/content/container/mapi.h"

#include <unicode/utf16.h>

enum { DICTIONARY_SIZE = 4096, HEADER_SIZE = 16 };

/* MS-OXRTFCP 2.1.2.1 */
static const char first_words[] =
    "{\\rtf1\\ansi\\mac\\deff0\\deftab720{\\fonttbl;}{\\f0\\fnil \\froman \\fswiss \\fmodern "
    "\\fscript \\fdecor MS Sans SerifSymbolArialTimes New RomanCourier{\\colortbl\\red0\\green0"
    "\\blue0\r\n\\par \\pard\\plain\\f0\\fs20\\b\\i\\u\\tab\\tx";

struct dictionary {
    unsigned char bytes[DICTIONARY_SIZE];
    size_t next;
};

static void put(struct dictionary *dictionary, struct buf *out, unsigned char byte) {
    dictionary->bytes[dictionary->next] = byte;
    dictionary->next = (dictionary->next + 1) % DICTIONARY_SIZE;
    buf_add_byte(out, byte);
}

/* A byte of flags and eight items. False at the mark that ends the data. */
static bool expand_run(struct dictionary *dictionary, span bytes, size_t *at, struct buf *out) {
    unsigned flags = bytes.ptr[(*at)++];
    for (unsigned bit = 1; bit < 0x100 && *at < bytes.len; bit <<= 1) {
        if (!(flags & bit)) {
            put(dictionary, out, bytes.ptr[(*at)++]);
            continue;
        }
        size_t token = span_be16(bytes, *at), from = token >> 4;
        *at += 2;
        if (from == dictionary->next)
            return false;
        for (size_t i = 0; i < (token & 15) + 2; i++)
            put(dictionary, out, dictionary->bytes[(from + i) % DICTIONARY_SIZE]);
    }
    return true;
}

bool rtf_decompress(struct unpacker *unpacker, span compressed, struct buf *out) {
    span method = span_sub(compressed, 8, 4), content = span_from(compressed, HEADER_SIZE);
    if (span_eq(method, SPAN("MELA"))) {
        buf_add(out, content);
        return true;
    }
    if (!span_eq(method, SPAN("LZFu")))
        return false;
    struct dictionary dictionary = {.next = sizeof first_words - 1};
    memcpy(dictionary.bytes, first_words, dictionary.next);
    bool more = true;
    for (size_t at = 0, charged = 0; more;) {
        more = at < content.len && expand_run(&dictionary, content, &at, out);
        if (more && !out->failed && out->len - charged < DICTIONARY_SIZE)
            continue;
        if (!unpack_charge(unpacker, out->len - charged))
            return false;
        charged = out->len;
    }
    return out->len >= span_le32(compressed, 4);
}

struct group {
    bool skipped;     /* a destination that holds no text */
    bool rtf_only;    /* after \htmlrtf */
    bool tag;         /* in \*\htmltag */
    uint8_t fallback; /* how many characters follow \u for readers without Unicode */
};

struct recovery {
    span rtf;
    size_t at;
    struct buf *out;
    struct buf pending; /* text in `charset` that is not yet in `out` */
    const char *charset;
    struct group group;
    struct buf outer; /* struct group */
    size_t to_drop;   /* what is left of a fallback */
    uint32_t lead_surrogate;
    bool starred; /* the last token was \* */
};

static bool is_shown(const struct group *group) {
    return !group->skipped && (group->tag || !group->rtf_only);
}

static void add_byte(struct recovery *recovery, unsigned char byte) {
    if (recovery->to_drop)
        recovery->to_drop--;
    else if (is_shown(&recovery->group))
        buf_add_byte(byte < 0x80 && !recovery->pending.len ? recovery->out : &recovery->pending,
                     byte);
}

static void flush(struct recovery *recovery) {
    if (recovery->pending.len)
        charset_decode(recovery->out, recovery->charset, buf_span(&recovery->pending));
    recovery->pending.len = 0;
}

static void add_unit(struct recovery *recovery, uint32_t unit) {
    uint32_t lead = recovery->lead_surrogate;
    recovery->lead_surrogate = U16_IS_LEAD(unit) ? unit : 0;
    if (U16_IS_LEAD(unit) || !is_shown(&recovery->group))
        return;
    flush(recovery);
    buf_add_code_point(recovery->out, lead && U16_IS_TRAIL(unit)
                                          ? 0x10000 + ((lead & 0x3FF) << 10 | (unit & 0x3FF))
                                          : unit);
}

static void apply_word(struct recovery *recovery, span word, bool has_number, uint32_t number) {
    static const span tables[] = {SPAN_INIT("fonttbl"),    SPAN_INIT("colortbl"),
                                  SPAN_INIT("stylesheet"), SPAN_INIT("info"),
                                  SPAN_INIT("pict"),       SPAN_INIT("object")};
    static const struct {
        span word;
        uint16_t unit;
    } characters[] = {{SPAN_INIT("line"), '\n'},        {SPAN_INIT("tab"), '\t'},
                      {SPAN_INIT("lquote"), 0x2018},    {SPAN_INIT("rquote"), 0x2019},
                      {SPAN_INIT("ldblquote"), 0x201C}, {SPAN_INIT("rdblquote"), 0x201D},
                      {SPAN_INIT("bullet"), 0x2022},    {SPAN_INIT("endash"), 0x2013},
                      {SPAN_INIT("emdash"), 0x2014}};
    struct group *group = &recovery->group;
    if (span_eq(word, SPAN("bin"))) {
        recovery->at = size_add(recovery->at, number <= INT32_MAX ? number : 0);
        recovery->to_drop -= recovery->to_drop > 0;
    } else if (recovery->to_drop && !span_eq(word, SPAN("u"))) {
        recovery->to_drop--; /* a word counts as one character of a fallback */
        return;
    } else if (span_eq(word, SPAN("htmltag"))) {
        group->tag = true;
    } else if (recovery->starred || span_in(word, tables, COUNT_OF(tables))) {
        group->skipped = true;
    } else if (span_eq(word, SPAN("htmlrtf"))) {
        group->rtf_only = !has_number || number;
    } else if (span_eq(word, SPAN("par"))) {
        add_unit(recovery, '\r');
        add_unit(recovery, '\n');
    } else if (span_eq(word, SPAN("u"))) {
        add_unit(recovery, number & 0xFFFF);
        recovery->to_drop = group->fallback;
    } else if (span_eq(word, SPAN("uc"))) {
        group->fallback = (uint8_t)number;
    } else if (span_eq(word, SPAN("ansicpg")) && recovery->at < DICTIONARY_SIZE) {
        recovery->charset = code_page_charset(number);
    }
    for (size_t i = 0; i < COUNT_OF(characters); i++)
        if (span_eq(word, characters[i].word))
            add_unit(recovery, characters[i].unit);
}

static void read_word(struct recovery *recovery) {
    span rtf = recovery->rtf;
    size_t start = recovery->at, at = start;
    while (ascii_is_alpha(span_at(rtf, at)))
        at++;
    span word = span_between(rtf, start, at);
    bool negative = span_at(rtf, at) == '-' && ascii_is_digit(span_at(rtf, at + 1));
    uint32_t number = 0;
    for (at += negative; ascii_is_digit(span_at(rtf, at)); at++)
        number = number * 10 + rtf.ptr[at] - '0';
    recovery->at = at + (span_at(rtf, at) == ' ');
    apply_word(recovery, word, at > start + word.len, negative ? -number : number);
}

/* What follows a backslash. */
static void read_control(struct recovery *recovery) {
    unsigned char symbol = span_at(recovery->rtf, recovery->at);
    if (ascii_is_alpha(symbol))
        read_word(recovery);
    else
        recovery->at++;
    recovery->starred = symbol == '*';
    if (symbol == '\\' || symbol == '{' || symbol == '}') {
        add_byte(recovery, symbol);
    } else if (recovery->to_drop && symbol != '\'' && !ascii_is_alpha(symbol)) {
        recovery->to_drop--;
    } else if (symbol == '~') {
        add_unit(recovery, 0xA0);
    } else if (symbol == '\'') {
        int byte = hex_pair_value(recovery->rtf, recovery->at);
        if (byte >= 0)
            add_byte(recovery, (unsigned char)byte);
        recovery->at += 2;
    }
}

static void read_brace(struct recovery *recovery, bool opens) {
    struct buf *outer = &recovery->outer;
    recovery->to_drop = 0;
    recovery->starred = false;
    if (opens) {
        buf_add(outer, span_of(&recovery->group, sizeof recovery->group));
    } else if (outer->len) {
        outer->len -= sizeof recovery->group;
        memcpy(&recovery->group, outer->ptr + outer->len, sizeof recovery->group);
    }
}

/* MS-OXRTFEX has the mark among the first ten tokens, which may lie any distance apart. */
static bool is_from_html(span rtf) {
    enum { MOST_WORDS = 256 };
    for (size_t at = 0, words = 0;
         words < MOST_WORDS && (at = span_find_byte(rtf, at, '\\')) != NO_OFFSET; at += 2, words++)
        if (span_starts(span_from(rtf, at), SPAN("\\fromhtml")))
            return true;
    return false;
}

bool rtf_recover_html(span rtf, struct buf *out) {
    if (!is_from_html(rtf))
        return false;
    struct recovery recovery = {.rtf = rtf,
                                .out = out,
                                .pending = buf_on(out->arena),
                                .outer = buf_on(out->arena),
                                .charset = code_page_charset(CODE_PAGE_WESTERN),
                                .group.fallback = 1};
    while (recovery.at < rtf.len) {
        unsigned char byte = rtf.ptr[recovery.at++];
        if (byte == '\\')
            read_control(&recovery);
        else if (byte == '{' || byte == '}')
            read_brace(&recovery, byte == '{');
        else if (byte && byte != '\r' && byte != '\n')
            add_byte(&recovery, byte);
    }
    flush(&recovery);
    buf_free(&recovery.pending);
    buf_free(&recovery.outer);
    return true;
}
