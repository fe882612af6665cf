/* The parameters of Content-Type and Content-Disposition (RFC 2045 §5.1), with their charsets and
 * sections (RFC 2231). They are read as written, then sorted by name to join and compare them. */
#include "scanner/base/codec.h"
#include "scanner/base/simd.h"
#include "scanner/mime/charset_check.h"
#include "scanner/mime/parser.h"

#include <stdlib.h>

/* Past the first limit, the parameters that decide what a part is are still kept for a while. */
enum { MOST_PARAMS = 256, MOST_LATE_COPIES = 16, LANGUAGE_GROUP_MAX = 8 };

static const span decisive[] = {SPAN_INIT("boundary"), SPAN_INIT("charset"), SPAN_INIT("name"),
                                SPAN_INIT("filename")};

struct written {
    struct mime_param param; /* the value is only unquoted */
    span full_name;
    size_t section;
    bool encoded; /* its name ends in a star */
};

struct param_reader {
    const struct subject *on;
    struct lexer *lexer;
    size_t seen;
    bool cut;
    unsigned char late_copies[COUNT_OF(decisive)];
};

LANES_INLINE lane_mask is_upper(lanes bytes, lanes) {
    return lanes_between(bytes, 'A', 'Z');
}

span lowered(struct arena *arena, span text) {
    return lanes_find(text, 0, is_upper) < text.len ? arena_lower(arena, text) : text;
}

bool param_follows(struct lexer lexer) {
    bool named = lex_token(&lexer).len;
    /* No comment is skipped: a run of unclosed ones would be read again and again. */
    lex_fws(&lexer);
    return named && lex_peek(&lexer) == '=';
}

static bool at_param_end(const struct lexer *lexer) {
    return lex_done(lexer) || lex_peek(lexer) == ';';
}

bool params_may_follow(struct lexer lexer) {
    return at_param_end(&lexer) || param_follows(lexer);
}

span skip_to_semicolon(struct lexer *lexer) {
    size_t start = lexer->at;
    while (!at_param_end(lexer))
        if (!lex_cfws(lexer) && !lex_quoted(lexer).ptr)
            lexer->at++;
    return span_between(lexer->text, start, lexer->at);
}

static size_t lexer_offset(const struct param_reader *reader) {
    return offset_of(reader->on, span_from(reader->lexer->text, reader->lexer->at));
}

/* A value that should be a token runs on to a semicolon, or to what looks like a parameter. */
static span take_unquoted(struct lexer *lexer) {
    size_t start = lexer->at, end = start + lex_token(lexer).len;
    while (!at_param_end(lexer)) {
        if (!lex_cfws(lexer))
            end = ++lexer->at;
        else if (param_follows(*lexer))
            break;
    }
    return span_between(lexer->text, start, end);
}

LANES_INLINE lane_mask is_rfc2231_mark(lanes bytes, lanes) {
    return (bytes == '*') | (bytes == '\'') | (bytes == '%');
}

static void read_name(const struct subject *on, struct written *written) {
    span name = written->full_name;
    if (lanes_find(name, 0, is_rfc2231_mark) == name.len) {
        written->param.name = lowered(on->report->arena, name);
        return;
    }
    size_t star = span_find_byte(name, 0, '*');
    span base = span_sub(name, 0, star), number = span_from(name, base.len + 1);
    bool starred = star != NO_OFFSET, encoded = span_ends(name, SPAN("*"));
    number.len -= number.len && encoded;
    bool numbered = span_to_size(number, &written->section);
    bool readable = base.len && (!starred || numbered || star + 1 == name.len);
    if (!readable || (number.len > 1 && number.ptr[0] == '0') ||
        span_skip_to(base, 0, '\'', '%', '%', '%') < base.len)
        FAULT(on, EXTPARAM_NAME_SYNTAX, written->param.offset,
              "The parameter name %s is not of the form name, name*, name*N or name*N*.",
              QUOTE(name));
    written->param.name = lowered(on->report->arena, readable ? base : name);
    if (readable && starred) {
        written->param.form = numbered ? PARAM_SECTIONS : PARAM_STARRED;
        written->encoded = encoded;
    }
    if (written->param.form != PARAM_SECTIONS)
        written->section = 0;
}

static void read_value(struct param_reader *reader, struct written *written) {
    const struct subject *on = reader->on;
    struct mime_param *param = &written->param;
    param->value_offset = lexer_offset(reader);
    span quoted = lex_quoted(reader->lexer);
    if (quoted.ptr) {
        param->quoted = true;
        param->value = lex_unquote(on->report->arena, quoted);
        return;
    }
    span value = take_unquoted(reader->lexer);
    struct lexer token = lexer_on(value);
    param->value = lex_unfold(on->report->arena, value);
    if (!value.len)
        FAULT(on, PARAM_SYNTAX, param->offset, "The parameter %s has no value.",
              QUOTE(written->full_name));
    else if (lex_token(&token).len < value.len && !written->encoded)
        FAULT(on, PARAM_UNQUOTED_SPECIAL, param->value_offset + token.at,
              "The value of the parameter %s, %s, holds %s and so needs quotes.",
              QUOTE(written->full_name), QUOTE(value), QUOTE(span_sub(value, token.at, 1)));
}

static bool is_kept(struct param_reader *reader, const struct mime_param *param) {
    if (++reader->seen <= MOST_PARAMS && has_header_room(reader->on->report, reader->seen))
        return true;
    if (!reader->cut)
        report_gap(reader->on->report, GAP_LIMIT, "header-size", site_at(reader->on, param->offset),
                   "Most parameters beyond the first %zu of a field were not read.",
                   reader->seen - 1);
    reader->cut = true;
    for (size_t i = 0; i < COUNT_OF(decisive); i++) {
        if (span_eq(param->name, decisive[i]) && reader->late_copies[i] < MOST_LATE_COPIES) {
            reader->late_copies[i]++;
            return true;
        }
    }
    return false;
}

static void read_param(struct param_reader *reader) {
    struct lexer *lexer = reader->lexer;
    size_t start = lexer->at;
    struct written written = {.param.offset = lexer_offset(reader)};
    written.full_name = lex_token(lexer);
    lex_cfws(lexer);
    if (!written.full_name.len || !lex_take(lexer, '=')) {
        lexer->at = start;
        span text = skip_to_semicolon(lexer);
        FAULT(reader->on, PARAM_SYNTAX, written.param.offset,
              "%s is not a parameter's name, \"=\" and a value.", QUOTE(span_trim(text)));
        return;
    }
    lex_cfws(lexer);
    read_name(reader->on, &written);
    read_value(reader, &written);
    if (is_kept(reader, &written.param))
        buf_add(&reader->on->work->params, span_of(&written, sizeof written));
}

static void read_written(struct param_reader *reader) {
    const struct subject *on = reader->on;
    struct lexer *lexer = reader->lexer;
    for (lex_cfws(lexer); !lex_done(lexer); lex_cfws(lexer)) {
        size_t offset = lexer_offset(reader);
        if (lex_take(lexer, ';')) {
            lex_cfws(lexer);
            if (at_param_end(lexer))
                FAULT(on, PARAM_EMPTY, offset, "No parameter follows a semicolon.");
            else
                read_param(reader);
        } else if (param_follows(*lexer)) {
            FAULT(on, PARAM_MISSING_SEMICOLON, offset, "No semicolon comes before %s.",
                  QUOTE(span_from(lexer->text, lexer->at)));
            read_param(reader);
        } else {
            span stray = skip_to_semicolon(lexer);
            FAULT(on, PARAM_SYNTAX, offset, "The stray text %s follows a parameter's value.",
                  QUOTE(span_trim(stray)));
        }
    }
}

void check_language(const struct subject *on, size_t offset, span language) {
    size_t length = 0;
    bool valid = true, first_group = true;
    for (size_t at = 0; at < language.len && valid; at++) {
        unsigned char c = language.ptr[at];
        if (c == '-') {
            valid = length > 0;
            length = 0;
            first_group = false;
        } else {
            valid = (first_group ? ascii_is_alpha(c) : ascii_is_alnum(c)) &&
                    ++length <= LANGUAGE_GROUP_MAX;
        }
    }
    if (language.len && !(valid && length))
        FAULT(on, EXTPARAM_LANGUAGE, offset, "%s is not a language tag.", QUOTE(language));
}

/* Takes charset'language' off a starred value, and keeps the charset if that is the first. */
static span take_prefix(const struct subject *on, const struct written *written, bool first,
                        span *charset) {
    span value = written->param.value;
    size_t offset = written->param.value_offset, middle = span_find_byte(value, 0, '\'');
    size_t end = middle == NO_OFFSET ? NO_OFFSET : span_find_byte(value, middle + 1, '\'');
    bool wanted = first && written->section == 0;
    if (wanted && end == NO_OFFSET)
        FAULT(on, EXTPARAM_PREFIX, offset,
              "The value of %s, %s, does not start with charset'language'.",
              QUOTE(written->full_name), QUOTE(value));
    if (end == NO_OFFSET)
        return value;
    if (written->section != 0)
        FAULT(on, EXTPARAM_PREFIX, offset, "%s repeats %s, which belongs to section 0 alone.",
              QUOTE(written->full_name), QUOTE(span_sub(value, 0, end + 1)));
    if (first)
        *charset = span_sub(value, 0, middle);
    check_language(on, offset + written->param.quoted + middle + 1,
                   span_between(value, middle + 1, end));
    return span_from(value, end + 1);
}

static void check_starred_text(const struct subject *on, const struct written *written, span text) {
    const struct mime_param *param = &written->param;
    if (param->quoted) {
        FAULT(on, EXTPARAM_VALUE_SYNTAX, param->value_offset,
              "The value of %s is quoted, which a starred value may not be.",
              QUOTE(written->full_name));
        return;
    }
    for (size_t at = 0; at < text.len; at++) {
        unsigned char c = text.ptr[at];
        if (c == '%' ? hex_pair_value(text, at + 1) >= 0
                     : is_token_char(c) && c != '*' && c != '\'')
            continue;
        FAULT(on, EXTPARAM_VALUE_SYNTAX, param->value_offset + param->value.len - text.len + at,
              "The value of %s holds %s, which must be written as a percent escape.",
              QUOTE(written->full_name), QUOTE(span_sub(text, at, 1)));
        return;
    }
}

static void report_duplicate(const struct subject *on, const struct written *later,
                             const struct written *first) {
    span value = later->param.value, earlier = first->param.value;
    FAULT_CLASH(on, PARAM_DUPLICATE, later->param.offset, site_at(on, first->param.offset),
                "The parameter %s is repeated, and the values %s: %s, then %s.",
                QUOTE(later->full_name), span_eq(value, earlier) ? "are the same" : "differ",
                QUOTE(earlier), QUOTE(value));
}

/* Decodes and joins `count` sorted sections, or one starred value. */
static struct mime_param join(const struct subject *on, const struct written *sections,
                              size_t count) {
    struct mime_param param = sections[0].param;
    struct buf *value = &on->work->octets;
    value->len = 0;
    for (const struct written *section = sections, *used = NULL; section < sections + count;
         section++) {
        if (used && section->section == used->section) {
            report_duplicate(on, section, used);
            continue;
        }
        size_t expected = used ? used->section + 1 : 0;
        if (section->section != expected)
            FAULT(on, EXTPARAM_SECTION_GAP, section->param.offset,
                  "The parameter %s has no section %zu before %s.", QUOTE(param.name), expected,
                  QUOTE(section->full_name));
        if (section->encoded) {
            span text = take_prefix(on, section, !used, &param.charset);
            check_starred_text(on, section, text);
            percent_decode(value, text);
        } else {
            buf_add(value, section->param.value);
        }
        used = section;
    }
    span kept = arena_copy(on->report->arena, buf_span(value));
    param.value = kept.ptr ? kept : SPAN("");
    struct site site = site_at(on, param.value_offset);
    const char *canonical =
        param.charset.len ? check_charset_name(on->report, site, param.charset) : NULL;
    if (canonical)
        check_charset_octets(on->report, site, false, param.charset, canonical, param.value);
    return param;
}

static void check_conflict(const struct subject *on, const struct mime_param *a,
                           const struct mime_param *b) {
    const struct mime_param *first = a->offset < b->offset ? a : b, *later = first == a ? b : a;
    span earlier = mime_param_text(&on->work->arena, first);
    span value = mime_param_text(&on->work->arena, later);
    if (!span_eq(earlier, value))
        FAULT_CLASH(on, EXTPARAM_CONFLICT, later->offset, site_at(on, first->offset),
                    "The parameter %s comes in two forms, with the values %s and %s.",
                    QUOTE(a->name), QUOTE(earlier), QUOTE(value));
}

static int by_name_and_form(const void *left, const void *right) {
    const struct written *a = left, *b = right;
    int order = span_compare(a->param.name, b->param.name);
    order = order ? order : size_compare(a->param.form, b->param.form);
    order = order ? order : size_compare(a->section, b->section);
    return order ? order : size_compare(a->param.offset, b->param.offset);
}

static int by_offset(const void *left, const void *right) {
    const struct mime_param *a = left, *b = right;
    return size_compare(a->offset, b->offset);
}

/* Turns `count` sorted entries of one name and form into parameters, and gives their number. */
static size_t resolve_form(const struct subject *on, const struct written *written, size_t count,
                           struct mime_param *out) {
    if (written->param.form == PARAM_SECTIONS) {
        *out = join(on, written, count);
        return 1;
    }
    for (size_t i = 0; i < count; i++) {
        if (i)
            report_duplicate(on, &written[i], written);
        out[i] = written[i].encoded ? join(on, &written[i], 1) : written[i].param;
    }
    return count;
}

struct mime_params read_params(const struct subject *on, struct lexer *lexer) {
    struct buf *list = &on->work->params;
    list->len = 0;
    read_written(&(struct param_reader){.on = on, .lexer = lexer});
    struct written *written = BUF_ITEMS(list, struct written);
    size_t count = BUF_COUNT(list, struct written), made = 0;
    struct mime_param *params =
        count ? (void *)arena_bytes(on->report->arena, count * sizeof *params) : NULL;
    if (!params)
        return (struct mime_params){0};
    buf_sort(list, sizeof *written, by_name_and_form);
    const struct mime_param *other_form = NULL;
    for (size_t start = 0, end; start < count; start = end) {
        const struct mime_param *head = &written[start].param;
        for (end = start + 1; end < count && written[end].param.form == head->form &&
                              span_eq(written[end].param.name, head->name);)
            end++;
        struct mime_param *first = &params[made];
        made += resolve_form(on, &written[start], end - start, first);
        if (other_form && span_eq(other_form->name, first->name))
            check_conflict(on, other_form, first);
        other_form = first;
    }
    if (made > 1)
        sort_items(params, made, sizeof *params, by_offset);
    return (struct mime_params){params, made};
}
