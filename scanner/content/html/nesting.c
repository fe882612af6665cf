/* Follows the insertion modes for the body and for tables (§13.2.6.4), which the stack itself tells
 * apart. `html`, `head`, `body` and `colgroup` are left out, since no other element's end depends
 * on them. A depth counts from 1, and 0 is no element. */
#include "scanner/content/html/nesting.h"

enum role {
    SPECIAL = 1 << 0,
    BLOCK = 1 << 1, /* its start tag closes a paragraph */
    SCOPE = 1 << 2,
    MARKER = 1 << 3, /* formatting from outside does not go on inside it */
    FORMATTING = 1 << 4,
    IMPLIED_END = 1 << 5,
    HEADING = 1 << 6,
    LIST = 1 << 7,
    ITEM = 1 << 8,
    DEFINITION = 1 << 9,
    ENDS_ITEM_SEARCH = 1 << 10,
    BUTTON = 1 << 11,
    TABLE = 1 << 12,
    SECTION = 1 << 13,
    ROW = 1 << 14,
    CELL = 1 << 15,
    CAPTION = 1 << 16,
    COLUMN = 1 << 17,
    TEMPLATE = 1 << 18,
    RUBY = 1 << 19,
    EMPTY = 1 << 20,
    UNFORMATTED = 1 << 21, /* its start tag reopens no formatting element */
    IGNORED = 1 << 22,

    TABLE_PART = SECTION | ROW | CELL | CAPTION | COLUMN,
    TABLE_SCOPE = TABLE | TEMPLATE,
    WALL = SPECIAL | ENDS_ITEM_SEARCH,
};

enum { ADOPTION_ROUNDS = 8, ADOPTED_FORMATTING = 3, MOST_ALIKE = 3 };
enum { MOST_KEPT = 1 << 16 }; /* open elements, and controls */

/* In the list of formatting elements, a marker is a node with the id 0. */
struct node {
    struct open_element open;
    span source;
    unsigned roles;
    size_t id;
    size_t form; /* the innermost one around its content */
};

static unsigned roles_of(span name) {
    static const struct {
        span names;
        unsigned roles;
    } groups[] = {
        {SPAN_INIT(" address div "), SPECIAL | BLOCK},
        {SPAN_INIT(" p "), SPECIAL | BLOCK | IMPLIED_END},
        {SPAN_INIT(" a b big code em font i nobr s small strike strong tt u "), FORMATTING},
        {SPAN_INIT(" td th "), WALL | SCOPE | MARKER | CELL},
        {SPAN_INIT(" tr "), WALL | ROW},
        {SPAN_INIT(" li "), WALL | BLOCK | IMPLIED_END | ITEM},
        {SPAN_INIT(" dd dt "), WALL | BLOCK | IMPLIED_END | DEFINITION},
        {SPAN_INIT(" ol ul "), WALL | BLOCK | LIST},
        {SPAN_INIT(" h1 h2 h3 h4 h5 h6 "), WALL | BLOCK | HEADING},
        {SPAN_INIT(" article aside blockquote center details dir dl fieldset figcaption figure"
                   " footer form header hgroup listing main menu nav plaintext pre section"
                   " summary xmp "),
         WALL | BLOCK},
        {SPAN_INIT(" dialog search "), BLOCK},
        {SPAN_INIT(" hr "), BLOCK | EMPTY},
        {SPAN_INIT(" area br embed image img input keygen wbr "), EMPTY},
        {SPAN_INIT(" base basefont bgsound link meta param source track "), EMPTY | UNFORMATTED},
        {SPAN_INIT(" iframe noembed noframes script style textarea title "), UNFORMATTED},
        {SPAN_INIT(" table "), WALL | SCOPE | TABLE | UNFORMATTED},
        {SPAN_INIT(" tbody tfoot thead "), WALL | SECTION},
        {SPAN_INIT(" caption "), WALL | SCOPE | MARKER | CAPTION},
        {SPAN_INIT(" col colgroup "), COLUMN},
        {SPAN_INIT(" template "), WALL | SCOPE | MARKER | TEMPLATE | UNFORMATTED},
        {SPAN_INIT(" applet marquee object "), WALL | SCOPE | MARKER},
        {SPAN_INIT(" select "), WALL | SCOPE},
        {SPAN_INIT(" button "), WALL | BUTTON},
        {SPAN_INIT(" noscript "), WALL},
        {SPAN_INIT(" optgroup option "), IMPLIED_END},
        {SPAN_INIT(" rb rp rt rtc "), IMPLIED_END | RUBY | UNFORMATTED},
        {SPAN_INIT(" body frame frameset head html "), IGNORED},
    };
    unsigned char key[sizeof " blockquote "] = " ";
    if (name.len + 2 > sizeof key)
        return 0;
    copy_lowered(key + 1, name);
    key[name.len + 1] = ' ';
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (span_find(groups[i].names, 0, span_of(key, name.len + 2)) != NO_OFFSET)
            return groups[i].roles;
    return 0;
}

bool markup_spend(struct page *page, span text, size_t *allowance, size_t cost) {
    if (cost < *allowance && !page->too_misnested) {
        *allowance -= cost;
        return true;
    }
    if (!page->too_misnested && page->scanning)
        report_gap(page->analysis->report, GAP_LIMIT, "markup",
                   analysis_site(page->analysis, page_offset(page, text)),
                   "The HTML is too misnested to be read in every way that a browser might.");
    page->too_misnested = true;
    *allowance = 0;
    return false;
}

static bool spend(struct nesting *nesting, size_t cost) {
    return markup_spend(nesting->page, nesting->tokenizer.text, &nesting->allowance, cost);
}

static size_t length(const struct buf *list) {
    return BUF_COUNT(list, struct node);
}

static struct node node_at(const struct buf *list, size_t depth) {
    return depth && depth <= length(list) ? BUF_ITEMS(list, struct node)[depth - 1]
                                          : (struct node){.open.integrates = true};
}

static struct node last(const struct buf *list) {
    return node_at(list, length(list));
}

static void cut(struct buf *list, size_t depth) {
    if (depth)
        list->len = size_min(list->len, (depth - 1) * sizeof(struct node));
}

static void take_out(struct nesting *nesting, struct buf *list, size_t depth) {
    if (!depth || depth > length(list) || !spend(nesting, length(list) - depth))
        return;
    struct node *nodes = BUF_ITEMS(list, struct node);
    memmove(nodes + depth - 1, nodes + depth, (length(list) - depth) * sizeof *nodes);
    list->len -= sizeof *nodes;
}

static void put_after(struct nesting *nesting, struct buf *list, size_t depth, struct node node) {
    size_t count = length(list);
    if (depth > count || !spend(nesting, count < MOST_KEPT ? count - depth : SIZE_MAX) ||
        !BUF_PUSH(list, struct node))
        return;
    struct node *nodes = BUF_ITEMS(list, struct node);
    memmove(nodes + depth + 1, nodes + depth, (count - depth) * sizeof *nodes);
    nodes[depth] = node;
}

/* What is searched for: a node with this id, this name in HTML, or any of these roles. */
struct wanted {
    size_t id;
    span name;
    unsigned roles;
};

/* The depth of the last such node, unless one with a role in `stops` comes after it. */
static size_t find(struct nesting *nesting, const struct buf *list, struct wanted wanted,
                   unsigned stops) {
    for (size_t depth = length(list); depth && spend(nesting, 1); depth--) {
        const struct node *node = &BUF_ITEMS(list, struct node)[depth - 1];
        if (node->roles & wanted.roles || (wanted.id && node->id == wanted.id) ||
            (wanted.name.len && node->open.vocabulary == HTML &&
             span_ieq(node->open.name, wanted.name)))
            return depth;
        if (node->roles & stops)
            break;
    }
    return 0;
}

#define FIND_OPEN(nesting, stops, ...)                                                             \
    find(nesting, &(nesting)->stack, (struct wanted){__VA_ARGS__}, stops)
#define FIND_FORMATTING(nesting, ...)                                                              \
    find(nesting, &(nesting)->formatting, (struct wanted){__VA_ARGS__}, MARKER)

static struct node push(struct nesting *nesting, struct node node) {
    node.id = ++nesting->nodes;
    if (!node.form && !(node.roles & TEMPLATE))
        node.form = last(&nesting->stack).form;
    put_after(nesting, &nesting->stack, length(&nesting->stack), node);
    if (node.roles & MARKER)
        put_after(nesting, &nesting->formatting, length(&nesting->formatting),
                  (struct node){.roles = MARKER});
    return node;
}

static void push_implied(struct nesting *nesting, span name) {
    push(nesting, (struct node){{name, .integrates = true}, .roles = roles_of(name)});
}

static void clear_to_marker(struct nesting *nesting) {
    cut(&nesting->formatting, size_max(FIND_FORMATTING(nesting, .roles = MARKER), 1));
}

static void end_implied(struct nesting *nesting, span but) {
    for (struct node node;
         (node = last(&nesting->stack)).roles & IMPLIED_END && !span_ieq(node.open.name, but);)
        cut(&nesting->stack, length(&nesting->stack));
}

static void close_paragraph(struct nesting *nesting) {
    cut(&nesting->stack, FIND_OPEN(nesting, SCOPE | BUTTON, .name = SPAN("p")));
}

/* Opens again the formatting elements that ended without their end tags. */
static void reconstruct(struct nesting *nesting) {
    struct buf *list = &nesting->formatting;
    size_t first = length(list);
    while (node_at(list, first).id && !FIND_OPEN(nesting, 0, .id = node_at(list, first).id))
        first--;
    for (; first < length(list) && spend(nesting, 1); first++) {
        struct node *node = &BUF_ITEMS(list, struct node)[first];
        node->form = 0;
        *node = push(nesting, *node);
    }
}

static void add_formatting(struct nesting *nesting, struct node node) {
    struct buf *list = &nesting->formatting;
    size_t alike = 0, depth = length(list);
    while (node_at(list, depth).id && spend(nesting, 1) &&
           (alike += span_ieq(node_at(list, depth).source, node.source)) < MOST_ALIKE)
        depth--;
    if (alike == MOST_ALIKE)
        take_out(nesting, list, depth);
    put_after(nesting, list, length(list), node);
}

/* A control that is moved loses its tie to the form element pointer. */
static void note_move(struct nesting *nesting, const struct node *block) {
    struct owned *owned = BUF_ITEMS(&nesting->controls, struct owned);
    for (size_t i = BUF_COUNT(&nesting->controls, struct owned);
         i-- && block->source.ptr && owned[i].source.ptr > block->source.ptr && spend(nesting, 1);)
        if (owned[i].enclosing)
            owned[i].form = owned[i].enclosing;
}

/* Moves the block at `depth` out of the formatting element at `outer`, and puts a copy of that
 * element into it. */
static void adopt_block(struct nesting *nesting, size_t outer, size_t depth) {
    struct buf *stack = &nesting->stack, *list = &nesting->formatting;
    struct node element = node_at(stack, outer), block = node_at(stack, depth);
    size_t bookmark = 0;
    for (size_t inner = depth - 1, count = 1; inner > outer; inner--, count++) {
        size_t id = node_at(stack, inner).id, listed = FIND_FORMATTING(nesting, .id = id);
        if (listed && count <= ADOPTED_FORMATTING) {
            bookmark = bookmark ? bookmark : id;
        } else {
            take_out(nesting, list, listed);
            take_out(nesting, stack, inner);
        }
    }
    if (bookmark) {
        take_out(nesting, list, FIND_FORMATTING(nesting, .id = element.id));
        put_after(nesting, list, FIND_FORMATTING(nesting, .id = bookmark), element);
    }
    note_move(nesting, &block);
    take_out(nesting, stack, outer);
    element.form = block.form;
    put_after(nesting, stack, FIND_OPEN(nesting, 0, .id = block.id), element);
}

/* The adoption agency algorithm, which takes the end tag of a formatting element. */
static void adopt(struct nesting *nesting, span name) {
    struct buf *stack = &nesting->stack, *list = &nesting->formatting;
    if (span_ieq(last(stack).open.name, name) && !FIND_FORMATTING(nesting, .id = last(stack).id)) {
        cut(stack, length(stack));
        return;
    }
    for (size_t round = 0; round < ADOPTION_ROUNDS; round++) {
        size_t listed = FIND_FORMATTING(nesting, .name = name), id = node_at(list, listed).id;
        if (!listed) {
            cut(stack, FIND_OPEN(nesting, SPECIAL, .name = name));
            return;
        }
        size_t outer = FIND_OPEN(nesting, 0, .id = id), block = outer + 1;
        if (outer && !FIND_OPEN(nesting, SCOPE, .id = id))
            return;
        while (outer && block <= length(stack) && !(node_at(stack, block).roles & SPECIAL))
            block++;
        if (!outer || block > length(stack)) {
            cut(stack, outer);
            take_out(nesting, list, listed);
            return;
        }
        adopt_block(nesting, outer, block);
    }
}

/* The role of the element that decides the insertion mode, or 0 for the body. */
static unsigned table_mode(struct nesting *nesting) {
    unsigned roles = TABLE_SCOPE | TABLE_PART;
    return node_at(&nesting->stack, FIND_OPEN(nesting, 0, .roles = roles)).roles & roles;
}

static bool is_between_cells(struct nesting *nesting) {
    return table_mode(nesting) & (TABLE | SECTION | ROW);
}

static void cut_in_table(struct nesting *nesting, size_t depth) {
    if (depth && table_mode(nesting) & (CELL | CAPTION))
        clear_to_marker(nesting);
    cut(&nesting->stack, depth);
}

static void open_table_part(struct nesting *nesting, struct node node) {
    unsigned parents =
        TABLE_SCOPE | (node.roles & (ROW | CELL) ? SECTION : 0) | (node.roles & CELL ? ROW : 0);
    size_t depth = FIND_OPEN(nesting, 0, .roles = parents);
    if (!depth)
        return;
    cut_in_table(nesting, depth + 1);
    if (parents & SECTION && last(&nesting->stack).roles & TABLE)
        push_implied(nesting, SPAN("tbody"));
    if (parents & ROW && last(&nesting->stack).roles & SECTION)
        push_implied(nesting, SPAN("tr"));
    if (!(node.roles & COLUMN))
        push(nesting, node);
}

static bool in_template(struct nesting *nesting) {
    return FIND_OPEN(nesting, 0, .roles = TEMPLATE);
}

static void add_control(struct nesting *nesting, struct owned control) {
    if (spend(nesting, BUF_COUNT(&nesting->controls, struct owned) < MOST_KEPT ? 0 : SIZE_MAX))
        buf_add(&nesting->controls, span_of(&control, sizeof control));
}

static void open_form(struct nesting *nesting, struct node node) {
    bool apart = in_template(nesting), empty = is_between_cells(nesting);
    if (apart ? empty : nesting->pointer)
        return;
    if (!empty)
        close_paragraph(nesting);
    node.form = ++nesting->forms;
    add_control(nesting, (struct owned){node.source, .form = node.form});
    size_t id = empty ? ++nesting->nodes : push(nesting, node).id;
    if (!apart) {
        nesting->pointer = node.form;
        nesting->pointer_node = id;
    }
}

/* What is open inside the form stays open, and so stays inside it. */
static void close_form(struct nesting *nesting) {
    if (in_template(nesting)) {
        cut(&nesting->stack, FIND_OPEN(nesting, SCOPE, .name = SPAN("form")));
        return;
    }
    size_t depth = FIND_OPEN(nesting, SCOPE, .id = nesting->pointer_node);
    nesting->pointer = nesting->pointer_node = 0;
    if (depth) {
        end_implied(nesting, NO_SPAN);
        take_out(nesting, &nesting->stack, depth);
    }
}

static void note_control(struct nesting *nesting, const struct token *tag) {
    size_t enclosing = last(&nesting->stack).form;
    size_t form = nesting->pointer && !in_template(nesting) ? nesting->pointer : enclosing;
    add_control(nesting, (struct owned){tag->source, form, enclosing});
}

static void close_before_select_content(struct nesting *nesting, const struct token *tag) {
    bool option = span_ieq(tag->data, SPAN("option"));
    if (FIND_OPEN(nesting, SCOPE, .name = SPAN("select")))
        end_implied(nesting, option ? SPAN("optgroup") : NO_SPAN);
    else if (tag->element != ELEMENT_HR &&
             span_ieq(last(&nesting->stack).open.name, SPAN("option")))
        cut(&nesting->stack, length(&nesting->stack));
}

/* Closes what the start tag ends by itself. False if that is all that it does. */
static bool close_before(struct nesting *nesting, const struct token *tag, unsigned roles) {
    struct buf *stack = &nesting->stack;
    if (roles & (ITEM | DEFINITION))
        cut(stack, FIND_OPEN(nesting, ENDS_ITEM_SEARCH, .roles = roles & (ITEM | DEFINITION)));
    if (roles & TABLE && is_between_cells(nesting))
        cut(stack, FIND_OPEN(nesting, TABLE_SCOPE, .roles = TABLE));
    if (roles & BLOCK || (roles & TABLE && !(nesting->variant & NESTING_QUIRKS)))
        close_paragraph(nesting);
    if (roles & last(stack).roles & HEADING) {
        cut(stack, length(stack));
    } else if (roles & BUTTON) {
        cut(stack, FIND_OPEN(nesting, SCOPE, .roles = BUTTON));
    } else if (roles & RUBY) {
        bool inner = tag->data.len == 2 && !span_ieq(tag->data, SPAN("rb"));
        if (FIND_OPEN(nesting, SCOPE, .name = SPAN("ruby")))
            end_implied(nesting, inner ? SPAN("rtc") : NO_SPAN);
    } else if (roles == IMPLIED_END || tag->element == ELEMENT_HR) {
        close_before_select_content(nesting, tag);
    } else if (tag->element == ELEMENT_SELECT || tag->element == ELEMENT_INPUT) {
        size_t select = FIND_OPEN(nesting, SCOPE, .name = SPAN("select"));
        cut(stack, select);
        return !select || tag->element == ELEMENT_INPUT;
    } else if (tag->element == ELEMENT_NOBR) {
        reconstruct(nesting);
        if (FIND_OPEN(nesting, SCOPE, .name = tag->data))
            adopt(nesting, tag->data);
    } else if (tag->element == ELEMENT_A) {
        size_t id = node_at(&nesting->formatting, FIND_FORMATTING(nesting, .name = tag->data)).id;
        if (id) {
            adopt(nesting, tag->data);
            take_out(nesting, &nesting->formatting, FIND_FORMATTING(nesting, .id = id));
            take_out(nesting, stack, FIND_OPEN(nesting, 0, .id = id));
        }
    }
    return true;
}

static void open_foreign(struct nesting *nesting, const struct token *tag,
                         enum vocabulary_id vocabulary) {
    bool integrated = integrates(nesting->page, tag, vocabulary);
    bool special = integrated || (vocabulary == MATHML && tag->element == ELEMENT_ANNOTATION_XML);
    if (!tag->self_closing)
        push(nesting, (struct node){{tag->data, tag->element, vocabulary, integrated},
                                    tag->source,
                                    .roles = special ? WALL | SCOPE : 0});
}

static void open_in_html(struct nesting *nesting, const struct token *tag) {
    struct node node = {
        {tag->data, tag->element, HTML, true}, tag->source, .roles = roles_of(tag->data)};
    bool noscript = tag->element == ELEMENT_NOSCRIPT;
    bool raw = tag->traits & RAW || (noscript && nesting->variant & NESTING_SCRIPTED);
    if (node.roles & TABLE_PART) {
        open_table_part(nesting, node);
        return;
    }
    if (tag->element == ELEMENT_FORM) {
        open_form(nesting, node);
        return;
    }
    if (node.roles & IGNORED || !close_before(nesting, tag, node.roles))
        return;
    if (tag->element == ELEMENT_XMP || !(node.roles & (BLOCK | UNFORMATTED) || raw))
        reconstruct(nesting);
    if (tag->element == ELEMENT_INPUT || node.roles & BUTTON)
        note_control(nesting, tag);
    if (raw) {
        nesting->tokenizer.at = tag_content_end(&nesting->tokenizer, tag);
        tokenizer_next(&nesting->tokenizer, &(struct token){0});
    } else if (vocabulary_in_html(tag) != HTML) {
        open_foreign(nesting, tag, vocabulary_in_html(tag));
    } else if (node.roles & FORMATTING) {
        add_formatting(nesting, push(nesting, node));
    } else if (!(node.roles & EMPTY) && (!noscript || length(&nesting->stack))) {
        /* A `noscript` with nothing around it may be the head's, which ends by itself. */
        push(nesting, node);
    }
}

static void break_out(struct nesting *nesting) {
    while (!last(&nesting->stack).open.integrates)
        cut(&nesting->stack, length(&nesting->stack));
}

static void take_start_tag(struct nesting *nesting, const struct token *tag) {
    struct open_element parent = last(&nesting->stack).open;
    if (stays_foreign(&parent, tag)) {
        if (!breaks_out(nesting->page, tag)) {
            open_foreign(nesting, tag, parent.vocabulary);
            return;
        }
        break_out(nesting);
    }
    open_in_html(nesting, tag);
}

static void close_in_html(struct nesting *nesting, const struct token *tag) {
    unsigned roles = roles_of(tag->data);
    unsigned stops = roles & TEMPLATE                   ? 0
                     : roles & (TABLE | TABLE_PART)     ? TABLE_SCOPE
                     : roles & ITEM                     ? SCOPE | LIST
                     : tag->element == ELEMENT_P        ? SCOPE | BUTTON
                     : roles & (BLOCK | SCOPE | BUTTON) ? SCOPE
                                                        : SPECIAL;
    if (roles & FORMATTING) {
        adopt(nesting, tag->data);
    } else if (tag->element == ELEMENT_FORM) {
        close_form(nesting);
    } else if (tag->element == ELEMENT_BR) {
        reconstruct(nesting);
    } else if (roles & (TABLE | TABLE_PART)) {
        cut_in_table(nesting, FIND_OPEN(nesting, stops, .name = tag->data));
    } else if (!(roles & IGNORED)) {
        size_t depth = FIND_OPEN(nesting, stops, .name = tag->data, .roles = roles & HEADING);
        if (depth && roles & MARKER)
            clear_to_marker(nesting);
        cut(&nesting->stack, depth);
    }
}

/* Inside SVG, Chromium gives these names their capitals, so that they match no HTML element. */
static bool has_capitals_in_svg(span name) {
    static const span starts[] = {SPAN_INIT("altglyph"),       SPAN_INIT("animate"),
                                  SPAN_INIT("clippath"),       SPAN_INIT("fe"),
                                  SPAN_INIT("foreignobject"),  SPAN_INIT("glyphref"),
                                  SPAN_INIT("lineargradient"), SPAN_INIT("radialgradient"),
                                  SPAN_INIT("textpath")};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_istarts(name, starts[i]))
            return true;
    return false;
}

static void take_end_tag(struct nesting *nesting, const struct token *tag) {
    struct buf *stack = &nesting->stack;
    if (tag->element == ELEMENT_P || tag->element == ELEMENT_BR)
        break_out(nesting);
    for (size_t depth = length(stack);
         node_at(stack, depth).open.vocabulary != HTML && spend(nesting, 1); depth--) {
        if (span_ieq(node_at(stack, depth).open.name, tag->data)) {
            cut(stack, depth);
            return;
        }
    }
    if (last(stack).open.vocabulary != SVG || !has_capitals_in_svg(tag->data))
        close_in_html(nesting, tag);
}

static void read_to(struct nesting *nesting, size_t offset) {
    struct token token;
    while (nesting->tokenizer.at < offset && spend(nesting, 1) &&
           !budget_spent(nesting->stack.arena->budget)) {
        nesting->tokenizer.cdata = last(&nesting->stack).open.vocabulary != HTML;
        tokenizer_next(&nesting->tokenizer, &token);
        if (token.text.len && last(&nesting->stack).open.integrates &&
            (span_trim(token.text).len || !(last(&nesting->stack).roles & (TABLE | SECTION | ROW))))
            reconstruct(nesting);
        if (token.kind == TOKEN_START_TAG)
            take_start_tag(nesting, &token);
        else if (token.kind == TOKEN_END_TAG)
            take_end_tag(nesting, &token);
    }
}

void nesting_start(struct nesting *nesting, struct page *page, span text, unsigned variant) {
    struct buf empty = buf_on(page->analysis->arena);
    *nesting = (struct nesting){.page = page,
                                .tokenizer.text = text,
                                .variant = variant,
                                .allowance = markup_allowance(text),
                                .stack = empty,
                                .formatting = empty,
                                .controls = empty};
}

bool nesting_keeps_open(struct nesting *nesting, const struct open_element *open, size_t offset) {
    read_to(nesting, offset);
    for (size_t depth = length(&nesting->stack); depth && spend(nesting, 1); depth--)
        if (node_at(&nesting->stack, depth).open.name.ptr == open->name.ptr)
            return true;
    return false;
}

void nesting_find_controls(struct nesting *nesting) {
    read_to(nesting, nesting->tokenizer.text.len);
}

void nesting_free(struct nesting *nesting) {
    buf_free(&nesting->stack);
    buf_free(&nesting->formatting);
    buf_free(&nesting->controls);
}
