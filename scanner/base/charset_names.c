/* What a charset label means. */
#include "scanner/base/charset.h"
#include "scanner/base/lexicon.h"

#include <unicode/ucnv.h>
#include <unicode/uenum.h>

enum { LABEL_SIZE = UCNV_MAX_CONVERTER_NAME_LENGTH };

/* What stands for itself in a charset. */
enum likeness { LIKE_NOTHING, LIKE_CRLF, LIKE_ASCII, LIKENESS_UNKNOWN };

/* Registered charsets that are so usual that a look-up in ICU is not worth its time. */
// clang-format off
#define USUAL(IS) \
    IS("UTF-8", ASCII) IS("US-ASCII", ASCII) IS("ISO-8859-1", ASCII) IS("ISO-8859-2", ASCII) \
    IS("ISO-8859-5", ASCII) IS("ISO-8859-7", ASCII) IS("ISO-8859-9", ASCII) \
    IS("ISO-8859-15", ASCII) IS("windows-1250", ASCII) IS("windows-1251", ASCII) \
    IS("windows-1252", ASCII) IS("windows-1254", ASCII) IS("windows-1255", ASCII) \
    IS("windows-1256", ASCII) IS("KOI8-R", ASCII) IS("GB2312", ASCII) IS("GBK", ASCII) \
    IS("GB18030", ASCII) IS("Big5", ASCII) IS("Shift_JIS", ASCII) IS("EUC-JP", ASCII) \
    IS("EUC-KR", ASCII) IS("ISO-2022-JP", CRLF) IS("UTF-7", CRLF) IS("UTF-16LE", NOTHING) \
    IS("UTF-16BE", NOTHING)
// clang-format on
#define LIKENESS_OF(name, likeness) LIKE_##likeness,
LEXICON(usual, USUAL);
static const unsigned char likenesses[] = {USUAL(LIKENESS_OF) LIKENESS_UNKNOWN};

/* Labels of the WHATWG Encoding Standard and of Windows that ICU lacks or reads otherwise. */
static const struct {
    span label;
    const char *canonical;
} browser_labels[] = {
    {SPAN_INIT("unicode"), "UTF-16LE"},
    {SPAN_INIT("unicodefeff"), "UTF-16LE"},
    {SPAN_INIT("unicodefffe"), "UTF-16BE"},
    {SPAN_INIT("unicode-1-1-utf-8"), "UTF-8"},
    {SPAN_INIT("unicode20utf8"), "UTF-8"},
    {SPAN_INIT("x-unicode20utf8"), "UTF-8"},
    {SPAN_INIT("x-cp1250"), "windows-1250"},
    {SPAN_INIT("x-cp1251"), "windows-1251"},
    {SPAN_INIT("x-cp1252"), "windows-1252"},
    {SPAN_INIT("x-gbk"), "GBK"},
    {SPAN_INIT("x-x-big5"), "Big5"},
    {SPAN_INIT("cn-big5"), "Big5"},
    {SPAN_INIT("dos-874"), "windows-874"},
    {SPAN_INIT("koi8-ru"), "KOI8-U"},
    {SPAN_INIT("csUnicode11UTF7"), "UTF-7"},
    {SPAN_INIT("csUTF7"), "UTF-7"},
    {SPAN_INIT("x-unicode-2-0-utf-7"), "UTF-7"},
    {SPAN_INIT("csUTF8"), "UTF-8"},
};

/* In the IANA registry, but not tagged so in ICU. */
static const span also_registered[] = {
    SPAN_INIT("UNKNOWN-8BIT"),    SPAN_INIT("csUnknown8BiT"), SPAN_INIT("UNICODE-1-1-UTF-7"),
    SPAN_INIT("csUnicode11UTF7"), SPAN_INIT("csUTF7"),        SPAN_INIT("csUTF8"),
    SPAN_INIT("csUTF16"),         SPAN_INIT("csUTF16BE"),     SPAN_INIT("csUTF16LE"),
    SPAN_INIT("ISO-8859-16"),     SPAN_INIT("ISO_8859-16"),   SPAN_INIT("latin10"),
    SPAN_INIT("ISO-8859-11"),     SPAN_INIT("TIS-620"),       SPAN_INIT("windows-874"),
    SPAN_INIT("VISCII"),          SPAN_INIT("VIQR"),          SPAN_INIT("TSCII"),
    SPAN_INIT("KZ-1048"),         SPAN_INIT("PTCP154"),       SPAN_INIT("KOI7-switched"),
    SPAN_INIT("Amiga-1251"),      SPAN_INIT("BRF"),           SPAN_INIT("CP51932"),
    SPAN_INIT("CP50220"),         SPAN_INIT("MNEMONIC"),      SPAN_INIT("MNEM"),
    SPAN_INIT("DEC-MCS"),         SPAN_INIT("JIS_X0201"),     SPAN_INIT("JIS_C6226-1983"),
    SPAN_INIT("ISO-IR-111"),      SPAN_INIT("ECMA-cyrillic"), SPAN_INIT("DIN_66003"),
    SPAN_INIT("BS_4730"),         SPAN_INIT("NF_Z_62-010"),   SPAN_INIT("INVARIANT"),
    SPAN_INIT("ISO-10646-UTF-1"), SPAN_INIT("T.61-8bit"),     SPAN_INIT("EBCDIC-US"),
};

static const char *find_usual(span name) {
    size_t index = LEXICON_FIND(usual, name);
    return index < COUNT_OF(usual) ? (const char *)usual[index].ptr : NULL;
}

/* Goes through the alias table, because ucnv_open would take an unknown label for a file name. */
static const char *converter_name(span name) {
    char label[LABEL_SIZE];
    if (name.len == 0 || name.len >= sizeof label || span_find_byte(name, 0, 0) != NO_OFFSET)
        return NULL;
    memcpy(label, name.ptr, name.len);
    label[name.len] = 0;
    UErrorCode status = U_ZERO_ERROR;
    const char *found = ucnv_getAlias(label, 0, &status);
    return U_SUCCESS(status) ? found : NULL;
}

static UConverterType converter_type(const char *canonical) {
    UErrorCode status = U_ZERO_ERROR;
    UConverter *converter = ucnv_open(canonical, &status);
    UConverterType type = converter ? ucnv_getType(converter) : UCNV_UNSUPPORTED_CONVERTER;
    ucnv_close(converter);
    return type;
}

const char *charset_canonical(span name) {
    name = span_trim(name);
    const char *found = find_usual(name);
    if (found)
        return found;
    for (size_t i = 0; i < COUNT_OF(browser_labels); i++)
        if (span_ieq(name, browser_labels[i].label))
            return browser_labels[i].canonical;
    found = converter_name(name);
    if (!found)
        return NULL;
    UErrorCode status = U_ZERO_ERROR;
    const char *preferred = ucnv_getStandardName(found, "MIME", &status);
    if (!preferred)
        preferred = ucnv_getStandardName(found, "IANA", &status);
    if (preferred)
        found = preferred;
    return converter_type(found) == UCNV_UNSUPPORTED_CONVERTER ? NULL : found;
}

bool charset_registered(span name) {
    if (find_usual(name) || span_in(name, also_registered, COUNT_OF(also_registered)))
        return true;
    const char *converter = converter_name(name);
    if (!converter)
        return false;
    /* ICU's look-up ignores punctuation, which the registry does not. */
    char label[LABEL_SIZE] = {0};
    memcpy(label, name.ptr, name.len);
    UErrorCode status = U_ZERO_ERROR;
    const char *tagged = ucnv_getCanonicalName(label, "IANA", &status);
    UEnumeration *names = ucnv_openStandardNames(tagged ? tagged : converter, "IANA", &status);
    bool registered = false;
    for (const char *alias; names && !registered && (alias = uenum_next(names, NULL, &status));)
        registered = span_ieq(name, span_cstr(alias));
    uenum_close(names);
    return registered;
}

static bool decodes_to_itself(const char *canonical, const char *ascii) {
    char out[64];
    UErrorCode status = U_ZERO_ERROR;
    int32_t len = ucnv_convert("UTF-8", canonical, out, sizeof out, ascii, -1, &status);
    return U_SUCCESS(status) && span_eq(span_of(out, (size_t)len), span_cstr(ascii));
}

static bool is_like(const char *canonical, enum likeness least, const char *probe) {
    enum likeness known = likenesses[LEXICON_FIND(usual, span_cstr(canonical))];
    return known == LIKENESS_UNKNOWN ? decodes_to_itself(canonical, probe) : known >= least;
}

bool charset_extends_ascii(const char *canonical) {
    /* The probe holds what starts a shift in UTF-7, HZ and ISO 2022. */
    return is_like(canonical, LIKE_ASCII, "<a>+AEE-&AEE-~{~}\x1b(B\x0e\x0f");
}

bool charset_hides_ascii(const char *canonical) {
    char out[16];
    UErrorCode status = U_ZERO_ERROR;
    int32_t len = ucnv_convert("UTF-8", canonical, out, sizeof out, "\xe1\\", 2, &status);
    return U_SUCCESS(status) && !span_ends(span_of(out, (size_t)len), SPAN("\\"));
}

bool charset_has_crlf(const char *canonical) {
    return is_like(canonical, LIKE_CRLF, "\r\n");
}
