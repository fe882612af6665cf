/* The main streams of Office 97-2003 documents, as far as they show encryption, embedded objects,
 * links to other programs and macro sheets. Their text is not read. */
#include "scanner/content/office/office.h"
#include "scanner/content/page/parts.h"
#include "scanner/content/url.h"

void office_report_encrypted(const struct analysis *analysis, size_t offset) {
    report_gap(analysis->report, GAP_ENCRYPTED, "office", analysis_site(analysis, offset),
               "This Office document is encrypted.");
}

/* MS-DOC 2.8.25: an instruction follows the mark 13, in text of one or two bytes a character. */
static void read_word(struct unpacker *unpacker, size_t offset, span stream) {
    enum { FLAGS = 0x0A, ENCRYPTED = 0x100, FIELD_BEGIN = 0x13 };
    if (span_le16(stream, FLAGS) & ENCRYPTED) {
        office_report_encrypted(unpacker->analysis, offset);
        return;
    }
    struct page page;
    page_start(&page, unpacker->analysis, true);
    struct token tag = {.source = span_sub(analysis_bytes(unpacker->analysis), offset, 0)};
    struct buf text = buf_on(unpacker->analysis->arena);
    for (size_t at = 0; (at = span_find_byte(stream, at, FIELD_BEGIN)) != NO_OFFSET;) {
        size_t unit = span_at(stream, at + 1) ? 1 : 2;
        text.len = 0;
        for (at += unit;; at += unit) {
            unsigned c = unit == 1 ? span_at(stream, at) : span_le16(stream, at);
            if (c < ' ' && !ascii_is_space(c))
                break;
            buf_add_code_point(&text, c);
        }
        if (text.len > strlen("DDE")) {
            fields_instruction(&page, &tag, buf_span(&text));
            fields_finish(&page);
        }
    }
    buf_free(&text);
    page_free(&page);
}

/* MS-XLS 2.4.271: a link to a DDE server or OLE class has no sheets, and 03 after the name. The
 * record after it (2.4.105) says which it is. */
static void read_excel_link(const struct analysis *analysis, size_t offset, span record,
                            span next) {
    enum { EXTERNAL_NAME = 0x23, OLE_LINK = 0x10 };
    bool wide = span_at(record, 4) & 1;
    span path = code_page_string(analysis->arena, wide ? CODE_PAGE_UTF16 : CODE_PAGE_WESTERN,
                                 span_sub(record, 5, (size_t)span_le16(record, 2) << wide));
    if (span_le16(record, 0) || span_at(path, 0) < ' ' || span_find_byte(path, 0, 3) == NO_OFFSET)
        return;
    span application = span_cut(&path, 3);
    if (span_le16(next, 0) == EXTERNAL_NAME && span_le16(next, 4) & OLE_LINK) {
        url_analyse(analysis, &(struct url_use){.text = path,
                                                .offset = offset,
                                                .role = ROLE_LINK,
                                                .element = SPAN("moniker")});
        return;
    }
    span text = arena_printf(analysis->arena, "%.*s|'%s'", (int)application.len, application.ptr,
                             path.len ? (const char *)path.ptr : "");
    struct fact_office_formula formula = {
        .fact = {.kind = FACT_OFFICE_FORMULA, .offset = offset, .evidence = text},
        .text = text,
        .application = application};
    analysis_emit(analysis, &formula.fact);
}

/* MS-XLS 2.5.198.63: the outermost call of a formula is its last token. */
static void read_excel_formula(const struct analysis *analysis, size_t offset, span record) {
    enum { TOKENS = 22, VARIABLE_CALL = 0x02 };
    static const struct {
        uint16_t number;
        span code;
    } functions[] = {{110, SPAN_INIT("=EXEC()")},       {149, SPAN_INIT("=REGISTER()")},
                     {150, SPAN_INIT("=CALL()")},       {132, SPAN_INIT("=FOPEN()")},
                     {0x8060, SPAN_INIT("=FORMULA()")}, {0x8061, SPAN_INIT("=FORMULA.FILL()")}};
    span tokens = span_sub(record, TOKENS, span_le16(record, TOKENS - 2));
    span call = span_from(tokens, tokens.len - 4);
    if ((span_at(call, 0) & 0x1F) != VARIABLE_CALL || span_at(call, 0) < 0x20)
        return;
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        span code = functions[i].code;
        struct fact_office_formula formula = {
            .fact = {.kind = FACT_OFFICE_FORMULA, .offset = offset, .evidence = code},
            .text = code,
            .code = code};
        if (span_le16(call, 2) == functions[i].number)
            analysis_emit(analysis, &formula.fact);
    }
}

static void read_excel(struct unpacker *unpacker, size_t offset, span stream) {
    enum { FORMULA = 0x06, FILE_PASS = 0x2F, SHEET = 0x85, LINK = 0x1AE, MACRO_SHEET = 1 };
    const struct analysis *analysis = unpacker->analysis;
    struct fact_office_macro_sheet sheet = {.fact = {.kind = FACT_OFFICE_MACRO_SHEET,
                                                     .offset = offset,
                                                     .evidence = SPAN("macro sheet")},
                                            .kind = SPAN("sheet"),
                                            .name = SPAN("macrosheet")};
    bool has_macros = false;
    for (span rest = stream; rest.len;) {
        unsigned type = span_le16(rest, 0);
        span record = span_sub(rest, 4, span_le16(rest, 2));
        rest = span_from(rest, 4 + record.len);
        if (type == FILE_PASS) {
            office_report_encrypted(analysis, offset);
            return;
        }
        if (type == SHEET && span_at(record, 5) == MACRO_SHEET) {
            has_macros = true;
            analysis_emit(analysis, &sheet.fact);
        } else if (type == LINK) {
            read_excel_link(analysis, offset, record, rest);
        } else if (type == FORMULA && has_macros) {
            read_excel_formula(analysis, offset, record);
        }
    }
}

/* MS-PPT 2.10.34: objects and the VBA project are records of one type, which may stand anywhere. */
static void read_powerpoint(struct unpacker *unpacker, size_t offset, span stream) {
    enum { HEADER_SIZE = 8, PLAIN = 0, COMPRESSED = 0x10 };
    for (size_t at = 0; (at = span_find(stream, at + 1, SPAN("\0\x11\x10"))) != NO_OFFSET &&
                        unpack_continues(unpacker);) {
        span record = span_from(stream, at - 1),
             data = span_sub(record, HEADER_SIZE, span_le32(record, 4));
        if (record.ptr[0] == COMPRESSED) {
            at += ole_pass_compressed(unpacker, data, offset);
        } else if (record.ptr[0] == PLAIN && span_starts(data, COMPOUND_MAGIC)) {
            unpack_child(unpacker,
                         (struct child){.origin = "ole-object", .bytes = data, .offset = offset});
            at += data.len;
        }
    }
}

/* MS-PPT 2.3.2 */
static void read_current_user(struct unpacker *unpacker, size_t offset, span stream) {
    if (span_le32(stream, 12) == 0xF3D1C4DF)
        office_report_encrypted(unpacker->analysis, offset);
}

void document_stream_analyse(struct unpacker *unpacker, const struct compound_entry *entry,
                             span stream) {
    static const struct {
        span name;
        void (*read)(struct unpacker *unpacker, size_t offset, span stream);
    } readers[] = {{SPAN_INIT("WordDocument"), read_word},
                   {SPAN_INIT("Workbook"), read_excel},
                   {SPAN_INIT("Book"), read_excel},
                   {SPAN_INIT("PowerPoint Document"), read_powerpoint},
                   {SPAN_INIT("Current User"), read_current_user}};
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (span_ieq(entry->name, readers[i].name))
            readers[i].read(unpacker, entry->offset, stream);
}
