/* ASCII character classes. Unlike <ctype.h>, these do not depend on the locale. */
#ifndef MHTSCAN_BASE_ASCII_H
#define MHTSCAN_BASE_ASCII_H

static inline bool ascii_is_digit(unsigned c) {
    return c - '0' < 10;
}

static inline bool ascii_is_upper(unsigned c) {
    return c - 'A' < 26;
}

static inline bool ascii_is_alpha(unsigned c) {
    return (c | 0x20) - 'a' < 26;
}

static inline bool ascii_is_alnum(unsigned c) {
    return ascii_is_alpha(c) || ascii_is_digit(c);
}

/* Space or tab: WSP in the RFCs. */
static inline bool ascii_is_wsp(unsigned c) {
    return c == ' ' || c == '\t';
}

static inline bool ascii_is_break(unsigned c) {
    return c == '\r' || c == '\n';
}

/* Windows and browsers take either for a step in a path. */
static inline bool ascii_is_slash(unsigned c) {
    return c == '/' || c == '\\';
}

/* A digit of RFC 2045's alphabet, so not the padding. */
static inline bool ascii_is_base64(unsigned c) {
    return ascii_is_alnum(c) || c == '+' || c == '/';
}

/* White space as the web platform defines it. */
static inline bool ascii_is_space(unsigned c) {
    const unsigned long long spaces = 1ULL << ' ' | 1 << '\t' | 1 << '\n' | 1 << '\f' | 1 << '\r';
    return c <= ' ' && spaces >> c & 1;
}

static inline unsigned char ascii_lower(unsigned char c) {
    return ascii_is_upper(c) ? (unsigned char)(c | 0x20) : c;
}

/* The value of a hex digit of either case, or -1. */
static inline int ascii_hex_value(unsigned c) {
    if (ascii_is_digit(c))
        return (int)(c - '0');
    return (c | 0x20) - 'a' < 6 ? (int)((c | 0x20) - 'a' + 10) : -1;
}

/* The 256 initialisers of a table that is indexed by a byte. */
#define FOR_4_BYTES(f, n) f(n), f((n) + 1), f((n) + 2), f((n) + 3)
#define FOR_16_BYTES(f, n)                                                                         \
    FOR_4_BYTES(f, n), FOR_4_BYTES(f, (n) + 4), FOR_4_BYTES(f, (n) + 8), FOR_4_BYTES(f, (n) + 12)
#define FOR_64_BYTES(f, n)                                                                         \
    FOR_16_BYTES(f, n), FOR_16_BYTES(f, (n) + 16), FOR_16_BYTES(f, (n) + 32),                      \
        FOR_16_BYTES(f, (n) + 48)
#define FOR_EACH_BYTE(f)                                                                           \
    FOR_64_BYTES(f, 0), FOR_64_BYTES(f, 64), FOR_64_BYTES(f, 128), FOR_64_BYTES(f, 192)

#endif
