/* The XML that holds Office packages together (ECMA-376 part 2): content types and relationships,
 * and the binary data that flat OPC and Word 2003 XML keep in base64. OpenDocument's manifest is
 * read only for whether it is encrypted. */
#include "scanner/base/charset.h"
#include "scanner/base/codec.h"
#include "scanner/content/file/format.h"
#include "scanner/content/html/tokenizer.h"
#include "scanner/content/office/office.h"
#include "scanner/content/url.h"
#include "scanner/content/xml/xml.h"

/* A package's XML is in UTF-8 or UTF-16. */
static span in_utf8(struct arena *arena, span xml) {
    size_t bom_length = 0;
    const char *charset = span_starts(xml, SPAN("<\0"))   ? code_page_charset(CODE_PAGE_UTF16)
                          : span_starts(xml, SPAN("\0<")) ? charset_canonical(SPAN("UTF-16BE"))
                                                          : charset_from_bom(xml, &bom_length);
    if (!charset || charset_extends_ascii(charset))
        return xml;
    struct buf text = buf_on(arena);
    charset_decode(&text, charset, xml);
    return buf_span(&text);
}

static struct tokenizer tokenizer_on(struct arena *arena, span xml) {
    return (struct tokenizer){.text = in_utf8(arena, xml), .cdata = true, .xml = true};
}

/* The local name of the next start tag. Absent at the end. */
static span next_tag(struct tokenizer *tokenizer, struct token *tag) {
    do {
        tokenizer_next(tokenizer, tag);
        if (tag->kind == TOKEN_DECLARATION)
            tokenizer->at = xml_skip_declaration(tokenizer->text, tokenizer->at);
    } while (tag->kind != TOKEN_START_TAG && tag->kind != TOKEN_END);
    return tag->kind == TOKEN_END ? NO_SPAN : local_name(tag->data);
}

/* Packages may have no DTD, but a reader that lets one pass applies it. If one may precede `root`,
 * which has just been read, the tokenizer is moved to the same place in the result. */
static void apply_dtd(const struct analysis *analysis, struct tokenizer *tokenizer,
                      struct token *root) {
    span prolog = span_sub(tokenizer->text, 0, span_offset(tokenizer->text, root->source));
    if (!span_icontains(prolog, SPAN("<!doctype")))
        return;
    tokenizer->text = xml_flatten(analysis, tokenizer->text);
    tokenizer->at = 0;
    next_tag(tokenizer, root);
}

/* The name as it is given counts before one with a prefix, which may be of any namespace. */
static span value_of(struct arena *arena, const struct token *tag, span name) {
    span rest = tag_rest(tag), found = NO_SPAN;
    bool exact = false;
    for (struct tag_attribute attribute; !exact && tag_next_attribute(&rest, &attribute);) {
        exact = span_eq(attribute.name, name);
        if (exact || (!found.ptr && span_eq(local_name(attribute.name), name) &&
                      !span_starts(attribute.name, SPAN("xmlns:"))))
            found = attribute.value;
    }
    if (span_find_byte(found, 0, '&') == NO_OFFSET)
        return found;
    struct buf value = buf_on(arena);
    html_decode(&value, found, DECODE_ATTRIBUTE);
    return buf_span(&value);
}

void content_types_read(const struct analysis *analysis, span xml, struct content_types *types) {
    struct arena *arena = analysis->arena;
    *types = (struct content_types){table_on(arena), table_on(arena)};
    struct tokenizer tokenizer = tokenizer_on(arena, xml);
    struct token tag;
    next_tag(&tokenizer, &tag);
    apply_dtd(analysis, &tokenizer, &tag);
    for (span element; (element = next_tag(&tokenizer, &tag)).ptr;) {
        bool by_name = span_eq(element, SPAN("Override"));
        span key = by_name ? span_from(value_of(arena, &tag, SPAN("PartName")), 1)
                           : value_of(arena, &tag, SPAN("Extension"));
        struct table_entry *entry =
            key.len ? table_put(by_name ? &types->by_name : &types->by_extension,
                                arena_lower(arena, key))
                    : NULL;
        span *type = entry ? ARENA_NEW(arena, span) : NULL;
        if (type) {
            *type = arena_copy(arena, value_of(arena, &tag, SPAN("ContentType")));
            entry->value = type;
        }
    }
}

span content_types_find(const struct content_types *types, span member) {
    if (!types->by_name.arena)
        return NO_SPAN;
    member = arena_lower(types->by_name.arena, member);
    const span *type = table_get(&types->by_name, member);
    type = type ? type : table_get(&types->by_extension, name_extension(member));
    return type ? *type : NO_SPAN;
}

static size_t offset_of(const struct analysis *analysis, const struct token *tag) {
    size_t offset = span_offset(analysis_bytes(analysis), tag->source);
    return offset == NO_OFFSET ? 0 : offset;
}

static void read_relationship(const struct analysis *analysis, const struct token *tag) {
    struct arena *arena = analysis->arena;
    if (!span_ieq(span_trim(value_of(arena, tag, SPAN("TargetMode"))), SPAN("External")))
        return;
    span type = arena_lower(arena, span_last_step(span_trim(value_of(arena, tag, SPAN("Type")))));
    /* The others are followed on a click, or only record where something came from. */
    static const span passive[] = {SPAN_INIT("hyperlink"),     SPAN_INIT("externallinkpath"),
                                   SPAN_INIT("xlpathmissing"), SPAN_INIT("externallinklongpath"),
                                   SPAN_INIT("video"),         SPAN_INIT("audio"),
                                   SPAN_INIT("media")};
    url_analyse(analysis,
                &(struct url_use){.text = value_of(arena, tag, SPAN("Target")),
                                  .offset = offset_of(analysis, tag),
                                  .role = span_in(type, passive, COUNT_OF(passive)) ? ROLE_LINK
                                                                                    : ROLE_LOADED,
                                  .element = SPAN("relationship"),
                                  .attribute = type});
}

/* The text up to the next tag, which comments and CDATA sections may interrupt. */
static void read_binary(struct unpacker *unpacker, struct tokenizer tokenizer, struct child child) {
    struct buf text = buf_on(unpacker->analysis->arena), content = text;
    struct token token;
    do {
        tokenizer_next(&tokenizer, &token);
        html_decode(&text, token.text, DECODE_REFERENCES);
        buf_add(&text, token.kind == TOKEN_CDATA ? token.data : NO_SPAN);
    } while (token.kind == TOKEN_CDATA || token.kind == TOKEN_COMMENT ||
             token.kind == TOKEN_BOGUS_COMMENT);
    base64_decode(&content, buf_span(&text), PADDING_RESTARTS);
    buf_free(&text);
    child.bytes = buf_span(&content);
    if (content.len && unpack_charge(unpacker, content.len))
        unpack_child(unpacker, child);
    buf_free(&content);
}

void office_xml_open(const struct analysis *analysis) {
    static const span roots[] = {SPAN_INIT("Relationships"), SPAN_INIT("package"),
                                 SPAN_INIT("wordDocument"), SPAN_INIT("manifest")};
    struct arena *arena = analysis->arena;
    struct unpacker unpacker = unpacker_on(analysis, "office-xml");
    struct tokenizer tokenizer = tokenizer_on(arena, analysis_bytes(analysis));
    struct token tag;
    if (!span_in(next_tag(&tokenizer, &tag), roots, COUNT_OF(roots)))
        return;
    apply_dtd(analysis, &tokenizer, &tag);
    struct child child = {.origin = "office-data", .steps = SPAN("base64")};
    for (span element; !unpacker.stopped && (element = next_tag(&tokenizer, &tag)).ptr;) {
        if (span_eq(element, SPAN("encryption-data")))
            office_report_encrypted(analysis, offset_of(analysis, &tag));
        if (span_eq(element, SPAN("Relationship")))
            read_relationship(analysis, &tag);
        if (span_eq(element, SPAN("part")) || span_eq(element, SPAN("binData"))) {
            child.filename = span_last_step(value_of(arena, &tag, SPAN("name")));
            child.declared_type = value_of(arena, &tag, SPAN("contentType"));
            child.offset = offset_of(analysis, &tag);
        }
        if (span_eq(element, SPAN("binaryData")) || span_eq(element, SPAN("binData")))
            read_binary(&unpacker, tokenizer, child);
    }
}
