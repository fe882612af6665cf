/* Markup that runs code: scripts, event handlers, plug-ins and their kin. */
#include "scanner/content/page/parts.h"

enum { SHORTEST_EVENT = 3, LONGEST_EVENT = 40 };

/* Events that fire as a page loads, renders or plays. */
static const span automatic_events = SPAN_INIT(
    " abort activate afterupdate animationcancel animationend animationiteration animationstart"
    " beforeactivate beforeload beforematch beforetoggle beforeunload begin bounce canplay"
    " canplaythrough cellchange contentvisibilityautostatechange cuechange dataavailable"
    " datasetchanged datasetcomplete durationchange end ended error errorupdate filterchange"
    " finish hashchange layoutcomplete load loadeddata loadedmetadata loadend loadstart"
    " mediacomplete mediaerror message pagehide pagereveal pageshow play playing progress"
    " propertychange readystatechange repeat resize rowenter scroll scrollend"
    " scrollsnapchange scrollsnapchanging securitypolicyviolation slotchange start suspend"
    " timeupdate toggle transitioncancel transitionend transitionrun transitionstart"
    " unhandledrejection unload waiting webkitanimationend webkitanimationiteration"
    " webkitanimationstart webkittransitionend afterscriptexecute beforescriptexecute encrypted"
    " outofsync timeerror waitingforkey webkitplaybacktargetavailabilitychanged ");

static const span other_events = SPAN_INIT(
    " click mouseover mouseout mousedown mouseup focus blur change submit keydown keyup keypress"
    " afterprint auxclick beforecopy beforecut beforedeactivate beforeeditfocus beforeinput"
    " beforepaste beforeprint beforeupdate cancel close command compositionend compositionstart"
    " compositionupdate contextlost contextmenu contextrestored controlselect copy cut dblclick"
    " deactivate drag dragdrop dragend dragenter dragexit dragleave dragover dragstart drop"
    " emptied focusin focusout formchange formdata forminput fullscreenchange fullscreenerror"
    " gesturechange gestureend gesturestart gotpointercapture help input invalid languagechange"
    " losecapture lostpointercapture messageerror mouseenter mouseleave mousemove mousewheel move"
    " moveend movestart offline online orientationchange pageswap paste pause pointercancel"
    " pointerdown pointerenter pointerleave pointermove pointerout pointerover pointerrawupdate"
    " pointerup popstate ratechange rejectionhandled reset resizeend resizestart rowexit"
    " rowsdelete rowsinserted search seeked seeking select selectionchange selectstart show"
    " stalled stop storage touchcancel touchend touchmove touchstart volumechange"
    " webkitfullscreenchange webkitfullscreenerror wheel zoom beforexrselect enterpictureinpicture"
    " leavepictureinpicture gamepadconnected gamepaddisconnected mozfullscreenchange resume reverse"
    " seek trackchange urlflip webkitmouseforcechanged webkitmouseforcedown webkitmouseforceup"
    " webkitmouseforcewillbegin ");

struct event {
    bool known, automatic;
};

/* `name` is an attribute's, in lower case. */
static struct event event_of(span name, bool autofocus) {
    span event = span_from(name, 2);
    if (!span_starts(name, SPAN("on")) || event.len < SHORTEST_EVENT || event.len > LONGEST_EVENT)
        return (struct event){0};
    char key[LONGEST_EVENT + 2] = " ";
    memcpy(key + 1, event.ptr, event.len);
    key[event.len + 1] = ' ';
    span word = span_of(key, event.len + 2);
    if (span_icontains(other_events, word))
        return (struct event){true, autofocus && span_starts(event, SPAN("focus"))};
    bool automatic = span_icontains(automatic_events, word);
    return (struct event){automatic, automatic};
}

static bool names_vbscript(span language) {
    return span_icontains(language, SPAN("vbs"));
}

static bool names_javascript(span language) {
    return span_icontains(language, SPAN("javascript")) ||
           span_icontains(language, SPAN("ecmascript")) ||
           span_icontains(language, SPAN("jscript")) ||
           span_icontains(language, SPAN("livescript")) || span_ieq(language, SPAN("module"));
}

void active_handlers(struct page *page, const struct token *tag) {
    bool autofocus = TAG_VALUE(page, tag, "autofocus").ptr;
    bool vbscript = names_vbscript(TAG_VALUE(page, tag, "language"));
    span element = page_element(page, tag), rest = tag_rest(tag);
    for (struct tag_attribute attribute; tag_next_attribute(&rest, &attribute);) {
        if (!span_istarts(attribute.name, SPAN("on")))
            continue;
        span name = page_lower(page, attribute.name);
        struct event event = event_of(name, autofocus);
        span code = page_value(page, attribute.value);
        if (!event.known || !span_trim(code).len)
            continue;
        span source = span_of(attribute.name.ptr, (size_t)(rest.ptr - attribute.name.ptr));
        struct fact_handler fact = {page_fact(page, FACT_HANDLER, source),
                                    element,
                                    name,
                                    code,
                                    event.automatic,
                                    .in_svg = page->svg_depth};
        analysis_emit(page->analysis, &fact.fact);
        struct script script = {.text = code,
                                .offset = page_offset(page, attribute.value),
                                .carrier = SPAN("handler"),
                                .automatic = event.automatic,
                                .in_svg = page->svg_depth};
        bool labelled = span_istarts(span_trim(code), SPAN("vbscript:"));
        /* To current browsers it is JavaScript whatever it claims. */
        page->decodes_base64 |= script_analyse(page->analysis, &script);
        if (labelled || (vbscript && !span_istarts(span_trim(code), SPAN("javascript:")))) {
            script.language = SCRIPT_VBSCRIPT;
            page->decodes_base64 |= script_analyse(page->analysis, &script);
        }
    }
}

/* Browsers go by `type`, but Internet Explorer lets `language` choose VBScript whatever it says. */
enum script_kind page_script_kind(struct page *page, const struct token *tag) {
    span type = span_trim(TAG_VALUE(page, tag, "type"));
    span language = span_trim(TAG_VALUE(page, tag, "language"));
    if (names_vbscript(type) || (names_vbscript(language) && !names_javascript(type)))
        return KIND_VBSCRIPT;
    if (!type.len)
        return span_ieq(language, SPAN("xml")) && !page->xml ? KIND_XML : KIND_JAVASCRIPT;
    if (names_javascript(type) || span_icontains(language, SPAN(".encode")))
        return KIND_JAVASCRIPT;
    return span_icontains(type, SPAN("xml")) ? KIND_XML : KIND_DATA;
}

/* In SVG the namespace decides which attribute counts, so an empty one must not hide another. */
static span script_source(struct page *page, const struct token *tag) {
    span source = span_trim(TAG_VALUE(page, tag, "src")), rest = tag_rest(tag);
    for (struct tag_attribute attribute;
         page->svg_depth && !source.len && tag_next_attribute(&rest, &attribute);)
        if (span_ieq(local_name(attribute.name), SPAN("href")))
            source = span_trim(page_value(page, attribute.value));
    return source;
}

static void read_script(struct page *page, const struct token *tag, span text, size_t offset,
                        enum script_kind kind) {
    static const span languages[] = {SPAN_INIT("javascript"), SPAN_INIT("vbscript"),
                                     SPAN_INIT("xml"), SPAN_INIT("data")};
    span type = TAG_VALUE(page, tag, "type"), language = TAG_VALUE(page, tag, "language");
    span source = script_source(page, tag);
    struct target target = page_target(page, source);
    struct fact_script_element fact = {
        .fact = page_fact(page, FACT_SCRIPT_ELEMENT, tag->source),
        .language = languages[kind],
        .declared = type.len ? type : language,
        .text = span_trim(text),
        .encoded =
            span_icontains(type, SPAN(".encode")) || span_icontains(language, SPAN(".encode")),
        .in_svg = page->svg_depth,
        TARGET_VALUES(target),
    };
    if (target.remote && !fact.text.len)
        fact.fact.subject = target.target;
    analysis_emit(page->analysis, &fact.fact);
    if (kind > KIND_VBSCRIPT || !(fact.text.len || source.len))
        return;
    page->scripts++;
    struct script script = {.text = text,
                            .offset = offset,
                            .language = kind == KIND_VBSCRIPT ? SCRIPT_VBSCRIPT : SCRIPT_JAVASCRIPT,
                            .carrier = SPAN("element"),
                            .automatic = true,
                            .in_svg = page->svg_depth};
    if (!fact.text.len)
        return;
    buf_add(&page->code, span_of(&text, sizeof text));
    page->decodes_base64 |= script_analyse(page->analysis, &script);
}

void page_script(struct page *page, const struct token *tag, span text, size_t offset) {
    enum script_kind kind = page_script_kind(page, tag);
    read_script(page, tag, text, offset, kind);
    if (kind == KIND_JAVASCRIPT)
        return;
    /* Current browsers ignore `language` beside an empty `type`, and in SVG. */
    span type = TAG_VALUE(page, tag, "type");
    if (!type.len && (type.ptr || page->svg_depth))
        read_script(page, tag, text, offset, KIND_JAVASCRIPT);
}

void active_srcdoc(struct page *page, span raw) {
    struct child child = {.origin = "srcdoc",
                          .bytes = page_value(page, raw),
                          .offset = page_offset(page, raw),
                          .declared_type = SPAN("text/html"),
                          .charset = SPAN("utf-8"),
                          .steps = SPAN("srcdoc")};
    if (child.bytes.len)
        analysis_child(page->analysis, &child);
}

static span bare_class(span classid) {
    classid = span_trim(classid);
    if (span_istarts(classid, SPAN("clsid:")))
        classid = span_trim(span_from(classid, 6));
    if (span_starts(classid, SPAN("{")))
        classid = span_from(classid, 1);
    if (span_ends(classid, SPAN("}")))
        classid.len--;
    return classid;
}

static void emit_plugin(struct page *page, const struct token *tag) {
    span source = TAG_VALUE(page, tag, "data");
    if (!source.ptr)
        source = TAG_VALUE(page, tag, "src");
    if (!source.ptr)
        source = TAG_VALUE(page, tag, "code");
    struct target target = page_target(page, TAG_VALUE(page, tag, "codebase"));
    struct fact_plugin fact = {.fact = page_fact(page, FACT_PLUGIN, tag->source),
                               .element = element_name(tag->element),
                               .classid = bare_class(TAG_VALUE(page, tag, "classid")),
                               .type = TAG_VALUE(page, tag, "type"),
                               .source = source,
                               TARGET_VALUES(target)};
    /* Other vocabularies of XML have an `object` of their own, as Word's has. */
    if (!page->xml || fact.classid.ptr || source.ptr || target.target.len)
        analysis_emit(page->analysis, &fact.fact);
}

static void emit_svg_content(struct page *page, const struct token *tag, span kind, span value) {
    struct fact_svg_content fact = {page_fact(page, FACT_SVG_CONTENT, tag->source), kind,
                                    element_name(tag->element), value};
    analysis_emit(page->analysis, &fact.fact);
}

static void read_animation(struct page *page, const struct token *tag) {
    static const span holders[] = {SPAN_INIT("to"), SPAN_INIT("values"), SPAN_INIT("from"),
                                   SPAN_INIT("by")};
    if (!page->svg_depth ||
        !span_ieq(local_name(span_trim(TAG_VALUE(page, tag, "attributeName"))), SPAN("href")))
        return;
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        span values = page_find_value(page, tag_rest(tag), holders[i]);
        unsigned char separator = span_eq(holders[i], SPAN("values")) ? ';' : '\0';
        if (values.len)
            emit_svg_content(page, tag, SPAN("animation"), values);
        while (values.len)
            links_refer(page, REFERENCE_LISTS,
                        &(struct url_use){.text = span_cut(&values, separator),
                                          .offset = page_offset(page, tag->source),
                                          .role = ROLE_LINK,
                                          .element = element_name(tag->element),
                                          .attribute = holders[i]});
    }
}

/* Internet Explorer binds a behavior to a namespace with <?import> or <import>. */
static void read_import(struct page *page, span source, span rest) {
    span url = page_find_value(page, rest, SPAN("implementation"));
    if (!url.len)
        return;
    page_load(page, url, source, SPAN("import"), SPAN("implementation"));
    if (!page->scanning)
        return;
    struct target target = page_target(page, url);
    struct fact_css_feature fact = {.fact = page_fact(page, FACT_CSS_FEATURE, source),
                                    .kind = SPAN("import"),
                                    .value = target.target,
                                    TARGET_VALUES(target)};
    analysis_emit(page->analysis, &fact.fact);
}

void page_instruction(struct page *page, const struct token *instruction) {
    if (span_istarts(instruction->data, SPAN("?import")))
        read_import(page, instruction->source, span_from(instruction->data, 7));
}

static void emit_hta(struct page *page, const struct token *tag) {
    struct fact_hta fact = {page_fact(page, FACT_HTA, tag->source),
                            TAG_VALUE(page, tag, ":applicationname")};
    if (span_ieq(tag->data, SPAN("hta:application")))
        analysis_emit(page->analysis, &fact.fact);
}

void active_element(struct page *page, const struct token *tag) {
    bool interactive = false;
    switch (tag->element) {
    case ELEMENT_OBJECT:
    case ELEMENT_EMBED:
    case ELEMENT_APPLET:
        emit_plugin(page, tag);
        interactive = true;
        break;
    case ELEMENT_FORM:
        forms_open(page, tag);
        interactive = true;
        break;
    case ELEMENT_IFRAME:
    case ELEMENT_FRAME:
        interactive = true;
        break;
    case ELEMENT_INPUT:
        forms_input(page, tag);
        break;
    case ELEMENT_ANIMATE:
    case ELEMENT_SET:
        read_animation(page, tag);
        break;
    case ELEMENT_APPLICATION:
        emit_hta(page, tag);
        break;
    case ELEMENT_IMPORT:
        read_import(page, tag->source, tag_rest(tag));
        break;
    case ELEMENT_LINK:
        office_link_element(page, tag);
        break;
    default:
        break;
    }
    if (interactive && page->foreign_object_depth)
        emit_svg_content(page, tag, SPAN("foreign"), NO_SPAN);
}
