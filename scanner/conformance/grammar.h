/* The grammars of address, id, keyword and trace fields (RFC 5322 §3.4, §3.6), with the obsolete
 * forms of §4 and the groups of RFC 6854. Octets over 127 count as text (RFC 6532 §3.2). A parse
 * stops at its first fault, and reads no byte more than twice. */
#ifndef MHTSCAN_CONFORMANCE_GRAMMAR_H
#define MHTSCAN_CONFORMANCE_GRAMMAR_H

#include "scanner/conformance/uri.h"
#include "scanner/mime/lexer.h"

struct parse {
    struct lexer lexer;
    struct fault fault, obsolete;
    bool in_id;
    size_t mailboxes;        /* outside groups */
    span local_part, domain; /* of the last address or id, as written */
};

static inline struct parse parse_on(span text) {
    return (struct parse){.lexer = lexer_on(text)};
}

/* Each reads a whole field, and is false if `fault` has a cause. */
bool parse_address_list(struct parse *parse);
bool parse_optional_address_list(struct parse *parse);
bool parse_one_address(struct parse *parse);
bool parse_bare_address(struct parse *parse);
bool parse_one_id(struct parse *parse);
bool parse_id_list(struct parse *parse);
bool parse_keywords(struct parse *parse);
bool parse_return_path(struct parse *parse);
/* Stops after the semicolon that comes before the date, if there is one. */
bool parse_received(struct parse *parse);

/* Reads one msg-id, with the CFWS around it. */
bool parse_id(struct parse *parse);

/* An id without CFWS and the angle brackets around it, be it well-formed or not. */
span id_key(struct arena *arena, span text);

#endif
