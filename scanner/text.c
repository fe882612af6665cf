/* The scan of a body as text: in each charset view, through each analyser that its types call for.
 */
#include "scanner/scan.h"

#include "scanner/base/view.h"
#include "scanner/content/markup.h"
#include "scanner/content/script.h"
#include "scanner/content/url.h"
#include "scanner/content/url/shortcut.h"
#include "scanner/content/views.h"

#define MARKUP_CLASSES (1U << CLASS_HTML | 1U << CLASS_XML | 1U << CLASS_CSS)
#define SCRIPT_CLASSES (1U << CLASS_JAVASCRIPT | 1U << CLASS_VBSCRIPT)

/* Notes whether active content passes, to tell if only some views have any. */
struct watching_sink {
    struct fact_sink sink;
    struct fact_sink *next;
    bool saw_active;
};

static void take_watched(struct fact_sink *sink, const struct document *document,
                         const struct fact *fact) {
    struct watching_sink *watching = (struct watching_sink *)sink;
    watching->saw_active |= fact->kind == FACT_SCRIPT_ELEMENT || fact->kind == FACT_HANDLER ||
                            fact->kind == FACT_PLUGIN || fact->kind == FACT_PASSWORD_FORM;
    watching->next->take(watching->next, document, fact);
}

static void run_analyser(const struct analysis *analysis, enum content_class class) {
    switch (class) {
    case CLASS_HTML:
        html_analyse(analysis);
        break;
    case CLASS_XML:
        xml_analyse(analysis);
        break;
    case CLASS_CSS:
        css_analyse(analysis);
        break;
    case CLASS_TEXT:
        text_analyse(analysis);
        break;
    default:
        script_analyse(
            analysis, &(struct script){
                          .text = analysis_bytes(analysis),
                          .language = class == CLASS_VBSCRIPT ? SCRIPT_VBSCRIPT : SCRIPT_JAVASCRIPT,
                          .carrier = SPAN("file"),
                          .automatic = true,
                      });
    }
}

static void emit_content(const struct analysis *analysis) {
    struct fact_content fact = {.fact.kind = FACT_CONTENT, .text = analysis_bytes(analysis)};
    fact.fact.evidence = fact.text;
    analysis_emit(analysis, &fact.fact);
}

static bool is_office_page(span text) {
    enum { HEAD_SIZE = 16384 };
    return span_ifind(span_sub(text, 0, HEAD_SIZE), 0, SPAN("urn:schemas-microsoft-com:office")) !=
           NO_OFFSET;
}

/* References count once: in the first view, read as the type that is declared. */
static void analyse_view(struct body_host *host, struct analysis analysis, const span *types,
                         unsigned classes, const char *references_charset) {
    analysis.document.pass = ++host->scan->pass;
    emit_content(&analysis);
    if (analysis.facts && classes & 1U << CLASS_HTML && is_office_page(analysis_bytes(&analysis)))
        host->scan->counts.office_pages++;
    const struct mime_entity *leaf = host->body->leaf;
    for (enum content_class class = CLASS_TEXT; class <= CLASS_VBSCRIPT; class++) {
        if (!(classes & 1U << class))
            continue;
        host->charset = leaf && span_eq(types[class], leaf->type) ? references_charset : NULL;
        analysis.document.type = types[class];
        analysis.document.pass = ++host->scan->pass;
        run_analyser(&analysis, class);
    }
    host->charset = NULL;
    /* Windows goes by a shortcut's name, even if its text begins as markup does. */
    if (classes && !(classes & 1U << CLASS_TEXT) && shortcut_named(analysis.name))
        text_analyse(&analysis);
}

static void emit_views(const struct analysis *analysis, const struct views *views, size_t read,
                       size_t active) {
    struct buf names = buf_on(analysis->arena);
    struct fact_charset_views fact = {.fact.kind = FACT_CHARSET_VIEWS,
                                      .labels_disagree = views->labels_disagree,
                                      .passive = read - active,
                                      .active = active};
    for (size_t i = 0; i < views->count; i++) {
        buf_add(&names, i ? SPAN(", ") : SPAN(""));
        buf_add(&names, view_name(&views->items[i]));
    }
    fact.fact.evidence = fact.names = buf_span(&names);
    analysis_emit(analysis, &fact.fact);
}

static void analyse_views(struct body_host *host, const struct analysis *outer, const span *types,
                          unsigned classes) {
    const struct buf *labels = &host->body->claims->charsets;
    const struct region *source = outer->document.region;
    struct views views = views_choose(source->bytes, BUF_ITEMS(labels, const span),
                                      BUF_COUNT(labels, span), classes, !outer->facts);
    if (views.overflowed && outer->facts)
        report_gap(outer->report, GAP_LIMIT, "charsets", analysis_site(outer, 0),
                   "The part names more than %d charsets.", MOST_VIEWS - 1);
    struct watching_sink watching = {.next = outer->facts};
    size_t count = outer->facts ? views.count : 1, read = 0, active = 0;
    for (size_t i = 0; i < count && !budget_spent(host->scan->budget); i++) {
        const struct view *view = &views.items[i];
        if (view->same_markup && !analysis_wants(outer, FACT_CONTENT))
            continue;
        struct arena scratch = arena_on(host->scan->budget);
        struct region text;
        struct analysis analysis = *outer;
        analysis.arena = &scratch;
        analysis.document.region = &text;
        if (i > 0)
            analysis.document.view = view_name(view);
        if (count > 1) {
            watching.sink = *outer->facts;
            watching.sink.take = take_watched;
            watching.saw_active = false;
            analysis.facts = &watching.sink;
        }
        /* Plain text in another view would give the same addresses with other flaws. */
        unsigned read_as = view->same_markup ? 0 : i ? classes & ~(1U << CLASS_TEXT) : classes;
        bool is_first = i == 0 && source == host->body->region;
        if (view_open(view, source, &scratch, &text))
            analyse_view(host, analysis, types, read_as, is_first ? view->charset : NULL);
        read += !view->same_markup;
        active += watching.saw_active;
        arena_free(&scratch);
    }
    if (read > 1)
        emit_views(outer, &views, read, active);
}

/* Any break can matter: what follows it may become part of a name, a value, a string or a character
 * of UTF-16. */
static void analyse_joined(struct body_host *host, const struct analysis *outer, const span *types,
                           unsigned classes) {
    classes &= MARKUP_CLASSES;
    if ((!classes && !analysis_wants(outer, FACT_CONTENT)) ||
        span_find_byte(analysis_bytes(outer), 0, '\r') == NO_OFFSET)
        return;
    struct arena scratch = arena_on(host->scan->budget);
    struct region joined;
    struct analysis analysis = *outer;
    analysis.document.region = &joined;
    analysis.document.view = SPAN("lines joined");
    analysis.document.reading = READING_CHROMIUM;
    if (view_without(&scratch, outer->document.region, SPAN("\r\n"), &joined))
        analyse_views(host, &analysis, types, classes);
    arena_free(&scratch);
}

unsigned scan_text(struct body_host *host, const struct analysis *analysis, const span *types) {
    unsigned classes = 0;
    for (enum content_class class = CLASS_TEXT; class <= CLASS_VBSCRIPT; class++)
        classes |= types[class].ptr ? 1U << class : 0;
    if (classes & 1U << CLASS_TEXT && strcmp(analysis->document.part->origin, "vba-source") == 0)
        classes = 1U << CLASS_TEXT;
    else if (classes & (MARKUP_CLASSES | SCRIPT_CLASSES) &&
             !span_eq(analysis->document.part->detected_type, SPAN("application/x-mswinurl")))
        classes &= ~(1U << CLASS_TEXT);
    if (classes)
        analyse_views(host, analysis, types, classes);
    else
        emit_content(analysis);
    if (host->body->joins_lines && analysis->facts)
        analyse_joined(host, analysis, types, classes);
    return classes;
}
