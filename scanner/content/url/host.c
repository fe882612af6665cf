/* Follows the host parser of the WHATWG URL Standard: percent-decoding, IDNA (UTS #46), and IPv4
 * addresses in any radix. */
#include "scanner/content/url/host.h"

#include "scanner/base/codec.h"
#include "scanner/base/simd.h"
#include "scanner/content/url/memo.h"
#include "scanner/content/url/rewriter.h"
#include "scanner/content/url/split.h"

#include <arpa/inet.h>
#include <libpsl.h>
#include <unicode/uchar.h>
#include <unicode/uidna.h>
#include <unicode/uscript.h>

enum { MAX_NAME = 255, MAX_UNICODE_NAME = 4 * MAX_NAME, MOST_REMEMBERED = 1 << 15 };

const struct host NO_HOST = {.name = SPAN_INIT(""), .domain = SPAN_INIT("")};

bool host_within(span name, span domain) {
    return span_iends(name, domain) &&
           (name.len == domain.len || name.ptr[name.len - domain.len - 1] == '.');
}

/* One part of an IPv4 address: decimal, octal after "0", or hex after "0x". */
static bool read_number(span text, uint64_t *value) {
    int radix = span_starts(text, SPAN("0x")) ? 16 : span_at(text, 0) == '0' ? 8 : 10;
    *value = 0;
    for (size_t at = radix == 16 ? 2 : 0; at < text.len; at++) {
        int digit = ascii_hex_value(text.ptr[at]);
        if (digit < 0 || digit >= radix || *value > UINT32_MAX)
            return false;
        *value = *value * (unsigned)radix + (unsigned)digit;
    }
    return text.len > 0;
}

/* The last part fills all the bytes that the others leave. */
static bool read_ipv4(span name, uint32_t *address) {
    *address = 0;
    for (unsigned shift = 24;; shift -= 8) {
        uint64_t value;
        if (!read_number(span_cut(&name, '.'), &value))
            return false;
        if (!name.len) {
            *address |= (uint32_t)value;
            return value >> (shift + 8) == 0;
        }
        if (value > 255 || shift == 0)
            return false;
        *address |= (uint32_t)value << shift;
    }
}

static bool is_private_ipv4(uint32_t address) {
    static const struct {
        uint32_t network;
        unsigned bits;
    } ranges[] = {{0x00000000, 8},  {0x0A000000, 8},  {0x64400000, 10}, {0x7F000000, 8},
                  {0xA9FE0000, 16}, {0xAC100000, 12}, {0xC0A80000, 16}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if ((address ^ ranges[i].network) >> (32 - ranges[i].bits) == 0)
            return true;
    return false;
}

static void describe_ipv4(struct host *host, struct arena *arena, uint32_t address, span written) {
    host->kind = HOST_IPV4;
    host->name = arena_printf(arena, "%u.%u.%u.%u", address >> 24, address >> 16 & 255,
                              address >> 8 & 255, address & 255);
    host->disguised_ip = !span_eq(host->name, written);
    host->private_use = is_private_ipv4(address);
    host->loopback = address >> 24 == 127;
}

static void describe_ipv6(struct host *host, struct arena *arena, span written) {
    span inside = arena_copy(arena, span_between(written, 1, written.len - 1));
    unsigned char address[16];
    char usual[INET6_ADDRSTRLEN];
    if (!inside.ptr || inet_pton(AF_INET6, (const char *)inside.ptr, address) != 1 ||
        !inet_ntop(AF_INET6, address, usual, sizeof usual))
        return;
    host->kind = HOST_IPV6;
    host->name = arena_copy(arena, span_cstr(usual));
    host->loopback = span_eq(host->name, SPAN("::1"));
    host->private_use = host->loopback || (address[0] & 0xFE) == 0xFC ||
                        (address[0] == 0xFE && (address[1] & 0xC0) == 0x80);
}

/* Sets of scripts that one language writes together (UTS #39, "highly restrictive"). */
enum { JAPANESE = 1, CHINESE = 2, KOREAN = 4, ANY_MIX = 7 };

static unsigned mixes_with(UScriptCode script) {
    switch (script) {
    case USCRIPT_LATIN:
    case USCRIPT_HAN:
        return ANY_MIX;
    case USCRIPT_HIRAGANA:
    case USCRIPT_KATAKANA:
        return JAPANESE;
    case USCRIPT_BOPOMOFO:
        return CHINESE;
    case USCRIPT_HANGUL:
        return KOREAN;
    default:
        return 0;
    }
}

static bool label_mixes_scripts(span label) {
    UScriptCode first = USCRIPT_COMMON;
    bool several = false;
    unsigned mixes = ANY_MIX;
    for (size_t at = 0; at < label.len;) {
        UErrorCode status = U_ZERO_ERROR;
        UScriptCode script = uscript_getScript(utf8_next(label, &at), &status);
        if (U_FAILURE(status) || script == USCRIPT_COMMON || script == USCRIPT_INHERITED)
            continue;
        if (first == USCRIPT_COMMON)
            first = script;
        several |= script != first;
        mixes &= mixes_with(script);
    }
    return several && !mixes;
}

/* A browser's Unicode may be newer than ICU's. It then drops every ignorable character, folds all
 * capitals, and takes characters that ICU does not know, for which "_" stands here. */
static span as_newer_unicode(struct arena *arena, span name) {
    struct buf kept = buf_on(arena);
    for (size_t at = 0; at < name.len && kept.len <= 3 * MAX_UNICODE_NAME;) {
        UChar32 c = utf8_next(name, &at);
        if (!u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT))
            buf_add_code_point(&kept, u_isdefined(c) ? (uint32_t)u_tolower(c) : '_');
    }
    return buf_span(&kept);
}

/* Gives the name in ASCII, or an absent span if IDNA refuses it. Browsers overlook the errors about
 * hyphens and lengths. */
static span apply_idna(struct host *host, struct arena *arena, span name) {
    char ascii[MAX_NAME + 1], unicode[MAX_UNICODE_NAME];
    UErrorCode status = U_ZERO_ERROR;
    UIDNAInfo info = UIDNA_INFO_INITIALIZER;
    UIDNA *idna =
        uidna_openUTS46(UIDNA_NONTRANSITIONAL_TO_ASCII | UIDNA_NONTRANSITIONAL_TO_UNICODE, &status);
    int32_t length =
        uidna_nameToASCII_UTF8(idna, (const char *)name.ptr, (int32_t)size_min(name.len, INT32_MAX),
                               ascii, sizeof ascii, &info, &status);
    bool refused = info.errors & UIDNA_ERROR_DISALLOWED;
    int32_t unicode_length =
        uidna_nameToUnicodeUTF8(idna, ascii, length, unicode, sizeof unicode, &info, &status);
    uidna_close(idna);
    if (status == U_MEMORY_ALLOCATION_ERROR)
        arena->budget->allocation_failed = true;
    if (U_FAILURE(status) || refused)
        return NO_SPAN;
    for (span rest = span_of(unicode, (size_t)unicode_length); rest.len;)
        host->mixed_script |= label_mixes_scripts(span_cut(&rest, '.'));
    return arena_copy(arena, span_of(ascii, (size_t)length));
}

/* IDNA takes more than linear time, and only characters that it drops can make a name very long. */
static span in_ascii(struct host *host, struct arena *arena, span name) {
    span ascii = name.len <= MAX_UNICODE_NAME ? apply_idna(host, arena, name) : NO_SPAN;
    return ascii.ptr ? ascii : apply_idna(host, arena, as_newer_unicode(arena, name));
}

/* Browsers and Windows let some punctuation through, which a wildcard in the DNS can answer for. A
 * name that ends in a number is a faulty address. */
static bool is_valid_name(span name) {
    size_t dots = 0, number;
    for (size_t at = name.len; at--;) {
        unsigned char c = name.ptr[at];
        if (c == '.' && (!at || name.ptr[at - 1] == '.'))
            return false;
        dots += c == '.';
        if (!ascii_is_alnum(c) && c != '.' && c != '-' && c != '_' &&
            (dots < 2 || span_find_byte(SPAN("!$&'()*+,;=~"), 0, c) == NO_OFFSET))
            return false;
    }
    return name.len > 0 && name.len <= MAX_NAME &&
           !span_to_size(span_from(name, span_rfind_byte(name, '.') + 1), &number);
}

static void describe_name(struct host *host, struct arena *arena, span name) {
    static const span private_suffixes[] = {SPAN_INIT("local"),    SPAN_INIT("localhost"),
                                            SPAN_INIT("internal"), SPAN_INIT("home.arpa"),
                                            SPAN_INIT("lan"),      SPAN_INIT("corp")};
    static const span usual_suffixes[] = {SPAN_INIT("com"), SPAN_INIT("org"), SPAN_INIT("net")};
    size_t last_dot = span_rfind_byte(name, '.');
    host->name = arena_copy(arena, name);
    if (!host->name.ptr)
        return;
    host->kind = last_dot == NO_OFFSET ? HOST_SINGLE_LABEL : HOST_NAME;
    host->loopback = host_within(name, SPAN("localhost"));
    host->private_use = host->kind == HOST_SINGLE_LABEL;
    if (host->private_use)
        return;
    for (size_t i = 0; i < COUNT_OF(private_suffixes); i++)
        host->private_use |= host_within(name, private_suffixes[i]);
    const char *text = (const char *)host->name.ptr;
    /* Each look-up takes a microsecond. A name of two labels is its own domain, or has none. */
    if (span_find_byte(name, 0, '.') < last_dot)
        host->domain = span_cstr(psl_registrable_domain(psl_builtin(), text));
    host->listed =
        span_in(span_from(name, last_dot + 1), usual_suffixes, COUNT_OF(usual_suffixes)) ||
        psl_is_public_suffix2(psl_builtin(), text + last_dot + 1,
                              PSL_TYPE_ANY | PSL_TYPE_NO_STAR_RULE);
}

static span without_final_dot(span name) {
    return span_ends(name, SPAN(".")) ? span_sub(name, 0, name.len - 1) : name;
}

static void describe(struct host *host, const struct analysis *analysis, span written,
                     struct arena *lasting) {
    if (span_starts(written, SPAN("[")) && span_ends(written, SPAN("]"))) {
        describe_ipv6(host, lasting, written);
        return;
    }
    span name = arena_lower(analysis->arena, percent_decoded(analysis->arena, written));
    if (span_skip_ascii(name, 0) < name.len || span_find(name, 0, SPAN("xn--")) != NO_OFFSET)
        name = in_ascii(host, analysis->arena, name);
    name = without_final_dot(name);
    uint32_t address;
    if (read_ipv4(name, &address))
        describe_ipv4(host, lasting, address, without_final_dot(written));
    else if (is_valid_name(name))
        describe_name(host, lasting, name);
}

/* NULL without memory. */
static struct host *make_host(const struct analysis *analysis, span written, struct arena *arena) {
    struct host *host = ARENA_NEW(arena, struct host);
    if (!host)
        return NULL;
    describe(host, analysis, written, arena);
    if (!host->name.ptr) {
        host->kind = HOST_NONE;
        return host;
    }
    if (!host->domain.ptr)
        host->domain = host->name;
    host->rewrites = rewriter_has_host(analysis, host->name);
    return host;
}

static const struct host *or_none(const struct host *host) {
    return host && host->kind != HOST_NONE ? host : &NO_HOST;
}

const struct host *host_read(const struct analysis *analysis, span written) {
    struct url_memo *memo = written.len ? url_memo(analysis) : NULL;
    if (!memo)
        return &NO_HOST;
    if (span_eq(written, memo->last_spelling))
        return memo->last_host;
    if (memo->hosts.count >= MOST_REMEMBERED || written.len > MAX_NAME) {
        const struct host *known = table_get(&memo->hosts, written);
        return or_none(known ? known : make_host(analysis, written, analysis->arena));
    }
    struct table_entry *entry = table_put(&memo->hosts, written);
    if (!entry)
        return &NO_HOST;
    if (!entry->value) {
        entry->key = arena_copy(analysis->report->arena, written);
        entry->value = make_host(analysis, written, analysis->report->arena);
    }
    memo->last_spelling = entry->key;
    memo->last_host = or_none(entry->value);
    return memo->last_host;
}

static const struct host *host_of_url(const struct analysis *analysis, span url) {
    if (span_istarts(url, SPAN("mhtml:")))
        url = span_from(url, strlen("mhtml:"));
    struct url_parts parts = url_split(url);
    return url_scheme_is_web(parts.scheme) ? host_read(analysis, parts.host) : &NO_HOST;
}

const struct host *host_of_document(const struct analysis *analysis) {
    struct url_memo *memo = url_memo(analysis);
    if (!memo)
        return &NO_HOST;
    if (!memo->origin || memo->origin_part != analysis->document.part) {
        struct analysis lasting = *analysis;
        lasting.arena = analysis->report->arena;
        memo->origin_part = analysis->document.part;
        memo->origin = host_of_url(&lasting, url_shorten_base(analysis->base_url));
    }
    return memo->origin;
}

struct indicator *host_report(const struct analysis *analysis, const struct host *host,
                              enum indicator_role role) {
    if (host->kind == HOST_NONE || host->kind == HOST_SINGLE_LABEL)
        return NULL;
    return report_indicator(analysis->report,
                            host->kind == HOST_NAME ? INDICATOR_DOMAIN : INDICATOR_IP, host->name,
                            analysis->document.part, role);
}
