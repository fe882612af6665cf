#include "scanner/content/container/mapi.h"

#include "scanner/base/charset.h"
#include "scanner/content/url.h"

enum mapi_field mapi_field(unsigned property_id) {
    static const uint16_t ids[MAPI_FIELDS] = {
        [MAPI_TEXT] = 0x1000,           [MAPI_HTML] = 0x1013,       [MAPI_RTF] = 0x1009,
        [MAPI_DATA] = 0x3701,           [MAPI_LONG_NAME] = 0x3707,  [MAPI_SHORT_NAME] = 0x3704,
        [MAPI_DISPLAY_NAME] = 0x3001,   [MAPI_MEDIA_TYPE] = 0x370E, [MAPI_CONTENT_ID] = 0x3712,
        [MAPI_LOCATION] = 0x3713,       [MAPI_LINK] = 0x370D,       [MAPI_CODE_PAGE] = 0x3FFD,
        [MAPI_HTML_CODE_PAGE] = 0x3FDE,
    };
    enum mapi_field field = 0;
    while (field < MAPI_FIELDS && ids[field] != property_id)
        field++;
    return field;
}

unsigned mapi_code_page(const struct mapi_object *message) {
    unsigned code_page = span_le32(message->fields[MAPI_CODE_PAGE].bytes, 0);
    return code_page ? code_page : span_le32(message->fields[MAPI_HTML_CODE_PAGE].bytes, 0);
}

/* Absent if it is empty. */
static span string_of(struct arena *arena, const struct mapi_value *value, unsigned code_page) {
    span text =
        value->bytes.len
            ? code_page_string(arena, value->wide ? CODE_PAGE_UTF16 : code_page, value->bytes)
            : NO_SPAN;
    return text.len ? text : NO_SPAN;
}

span mapi_attachment_name(struct arena *arena, const struct mapi_object *attachment,
                          unsigned code_page) {
    span name = NO_SPAN;
    for (enum mapi_field field = MAPI_LONG_NAME; !name.len && field <= MAPI_DISPLAY_NAME; field++)
        name = string_of(arena, &attachment->fields[field], code_page);
    return name;
}

static void pass_body(struct unpacker *unpacker, struct mapi_value body, span type,
                      unsigned code_page, span steps) {
    struct buf text = buf_on(unpacker->analysis->arena);
    if (body.wide) {
        charset_decode(&text, code_page_charset(CODE_PAGE_UTF16), body.bytes);
        body.bytes = buf_span(&text);
        code_page = CODE_PAGE_UTF8;
    }
    while (span_ends(body.bytes, SPAN("\0")))
        body.bytes.len--;
    if (body.bytes.len)
        unpack_child(
            unpacker,
            (struct child){.origin = "message-body",
                           .bytes = body.bytes,
                           .offset = body.offset,
                           .declared_type = type,
                           .charset = code_page ? span_cstr(code_page_charset(code_page)) : NO_SPAN,
                           .steps = steps});
    buf_free(&text);
}

static void pass_rtf(struct unpacker *unpacker, struct mapi_value body) {
    struct buf rtf = buf_on(unpacker->analysis->arena), html = rtf;
    if (!rtf_decompress(unpacker, body.bytes, &rtf) && !unpacker->stopped)
        UNPACK_GAP(unpacker, GAP_DAMAGED, body.offset,
                   "The compressed RTF body of this message is damaged.");
    body = (struct mapi_value){.bytes = buf_span(&rtf), .offset = body.offset};
    pass_body(unpacker, body, SPAN("application/rtf"), 0, SPAN("compressed-rtf"));
    if (!unpacker->stopped && rtf_recover_html(body.bytes, &html) &&
        unpack_charge(unpacker, html.len)) {
        body.bytes = buf_span(&html);
        pass_body(unpacker, body, SPAN("text/html"), CODE_PAGE_UTF8, SPAN("compressed-rtf > html"));
    }
    buf_free(&html);
    buf_free(&rtf);
}

void mapi_pass_bodies(struct unpacker *unpacker, const struct mapi_object *message) {
    const struct mapi_value *fields = message->fields;
    span steps = span_cstr(unpacker->format);
    pass_body(unpacker, fields[MAPI_TEXT], SPAN("text/plain"), mapi_code_page(message), steps);
    pass_body(unpacker, fields[MAPI_HTML], SPAN("text/html"),
              span_le32(fields[MAPI_HTML_CODE_PAGE].bytes, 0), steps);
    if (fields[MAPI_RTF].bytes.len)
        pass_rtf(unpacker, fields[MAPI_RTF]);
}

void mapi_pass_attachment(struct unpacker *unpacker, const struct mapi_object *attachment,
                          unsigned code_page) {
    struct arena *arena = unpacker->analysis->arena;
    const struct mapi_value *fields = attachment->fields, *data = &fields[MAPI_DATA];
    struct url_use link = {.text = string_of(arena, &fields[MAPI_LINK], code_page),
                           .offset = fields[MAPI_LINK].offset,
                           .role = ROLE_LINK,
                           .element = SPAN("attachment")};
    if (link.text.len && !data->bytes.len)
        url_analyse(unpacker->analysis, &link);
    span name = mapi_attachment_name(arena, attachment, code_page);
    if (!data->bytes.ptr && !name.len)
        return;
    span type = string_of(arena, &fields[MAPI_MEDIA_TYPE], code_page);
    unpack_child(
        unpacker,
        (struct child){.origin = "attachment",
                       .bytes = data->bytes.ptr ? data->bytes : SPAN(""),
                       .offset = data->offset,
                       .declared_type =
                           type.len ? arena_lower(arena, span_trim(span_cut(&type, ';'))) : NO_SPAN,
                       .filename = name,
                       .location = string_of(arena, &fields[MAPI_LOCATION], code_page),
                       .content_id = string_of(arena, &fields[MAPI_CONTENT_ID], code_page),
                       .steps = span_cstr(unpacker->format)});
}
