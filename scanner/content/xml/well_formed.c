/* Asks libxml2 whether a document is well-formed, and for any declaration that our own reading
 * missed. It gets UTF-8 through a callback, and every entity that it looks up is an empty stand-in,
 * so it loads and expands nothing. */
#include "scanner/content/xml/reader.h"

#include <libxml/parser.h>
#include <libxml/parserInternals.h>

/* Past these libxml2 takes more than linear time. Our own reading has covered the document. */
enum { SIZE_LIMIT = 8 << 20, DECLARATIONS_LIMIT = 16 << 10, ATTRIBUTES_LIMIT = 256 };

struct parse {
    struct xml_reader *reader;
    xmlParserCtxt *parser;
    span text, unread;
    bool stopped;
    xmlEntity stand_in;
    xmlChar blank[2];
};

static span text_of(const xmlChar *text) {
    return span_cstr((const char *)text);
}

static size_t parser_offset(const struct parse *parse) {
    const xmlParserInput *input = parse->parser->inputTab[0];
    size_t offset = (size_t)input->consumed + (size_t)(input->cur - input->base);
    return page_offset(parse->reader->page, span_from(parse->text, offset));
}

static int feed(void *context, char *buffer, int size) {
    struct parse *parse = context;
    span piece = span_sub(parse->unread, 0, parse->stopped ? 0 : (size_t)size);
    memcpy(buffer, piece.ptr, piece.len);
    parse->unread = span_from(parse->unread, piece.len);
    return (int)piece.len;
}

// NOLINTNEXTLINE(readability-non-const-parameter): libxml2 sets the type
static void declare(void *context, const xmlChar *name, int type, const xmlChar *public_id,
                    const xmlChar *system_id, xmlChar *content) {
    struct parse *parse = context;
    bool parameter = type == XML_INTERNAL_PARAMETER_ENTITY || type == XML_EXTERNAL_PARAMETER_ENTITY;
    if (entity_find(parse->reader, text_of(name), parameter))
        return;
    struct arena *arena = parse->reader->page->analysis->arena;
    struct entity entity = {.name = arena_copy(arena, text_of(name)),
                            .value = arena_copy(arena, text_of(content)),
                            .public_id = arena_copy(arena, text_of(public_id)),
                            .system_id = arena_copy(arena, text_of(system_id)),
                            .offset = parser_offset(parse),
                            .parameter = parameter,
                            .external = !content};
    entity.source = entity.name;
    entity_add(parse->reader, &entity);
}

static xmlEntity *stand_in(struct parse *parse, const xmlChar *name, bool parameter) {
    if (!entity_find(parse->reader, text_of(name), parameter))
        return NULL;
    parse->stand_in = (xmlEntity){
        .type = XML_ENTITY_DECL,
        .name = name,
        .etype = parameter ? XML_EXTERNAL_PARAMETER_ENTITY : XML_INTERNAL_PREDEFINED_ENTITY,
        .content = parse->blank,
        .orig = parse->blank,
        .length = 1,
    };
    return &parse->stand_in;
}

static xmlEntity *general_entity(void *context, const xmlChar *name) {
    return stand_in(context, name, false);
}

/* Without an option to load them, libxml2 passes over external ones. For an internal one it would
 * open an input, which it frees twice when memory is short. */
static xmlEntity *parameter_entity(void *context, const xmlChar *name) {
    ((struct parse *)context)->parser->hasPErefs = 1;
    return stand_in(context, name, true);
}

static void note_error(void *context, xmlError *error) {
    struct parse *parse = context;
    const struct analysis *analysis = parse->reader->page->analysis;
    if (error->level != XML_ERR_FATAL || parse->stopped)
        return;
    parse->stopped = true;
    /* These are libxml2's own limits, not faults of the document. */
    if (error->code == XML_ERR_NO_MEMORY || error->code == XML_ERR_INTERNAL_ERROR)
        return;
    size_t offset = parser_offset(parse);
    span message = span_cstr(error->message);
    struct fact_xml_error fact = {
        {FACT_XML_ERROR, offset,
         .evidence = utf8_prefix(span_from(analysis_bytes(analysis), offset), 40)},
        span_trim(span_cut(&message, '\n'))};
    analysis_emit(analysis, &fact.fact);
}

/* Islands and Office's own XML are passed over unless they declare something: the first are written
 * as loosely as HTML, and the second are large and many. */
static bool is_worth_checking(const struct xml_reader *reader) {
    if (reader->text.len > SIZE_LIMIT || reader->declared_bytes > DECLARATIONS_LIMIT ||
        reader->most_attributes > ATTRIBUTES_LIMIT || reader->exhausted ||
        !span_trim(reader->text).len)
        return false;
    return reader->has_doctype || !(reader->island || reader->office_package);
}

void xml_check(struct xml_reader *reader) {
    if (!is_worth_checking(reader))
        return;
    struct parse parse = {.reader = reader, .blank = " "};
    parse.text = reader->island ? span_trim(reader->text) : reader->text;
    if (span_starts(parse.text, SPAN("\xef\xbb\xbf")))
        parse.text = span_from(parse.text, 3);
    parse.unread = parse.text;
    xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                             .entityDecl = declare,
                             .getEntity = general_entity,
                             .getParameterEntity = parameter_entity,
                             .serror = note_error};
    parse.parser =
        xmlCreateIOParserCtxt(&handler, &parse, feed, NULL, &parse, XML_CHAR_ENCODING_NONE);
    if (!parse.parser)
        return;
    /* Otherwise it guesses a charset from the first bytes, and may load a converter for it. */
    parse.parser->encoding = xmlStrdup((const xmlChar *)"UTF-8");
    xmlCtxtUseOptions(parse.parser, XML_PARSE_NONET | XML_PARSE_IGNORE_ENC);
    if (parse.parser->encoding)
        xmlParseDocument(parse.parser);
    /* Even without a tree, it keeps declared entities in a document. */
    xmlFreeDoc(parse.parser->myDoc);
    xmlFreeParserCtxt(parse.parser);
}
