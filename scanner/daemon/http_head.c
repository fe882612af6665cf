/* The request line, the fields that matter to us, and the query. */
#include "scanner/daemon/http_head.h"

#include "rules/engine/yaml_tree.h"
#include "scanner/base/codec.h"
#include "scanner/conformance/uri.h"

static span next_line(span *rest) {
    span line = span_cut(rest, '\n');
    return span_ends(line, SPAN("\r")) ? span_sub(line, 0, line.len - 1) : line;
}

static bool lists(span list, span token) {
    while (list.len)
        if (span_ieq(span_trim(span_cut(&list, ',')), token))
            return true;
    return false;
}

static bool is_field(span line) {
    size_t colon = span_find_byte(line, 0, ':');
    if (colon == NO_OFFSET || colon == 0)
        return false;
    for (size_t i = 0; i < line.len; i++)
        if (i < colon ? line.ptr[i] <= ' ' : line.ptr[i] < ' ' && line.ptr[i] != '\t')
            return false;
    return true;
}

static const char *parse_field(struct http_head *head, span line) {
    if (!is_field(line))
        return "A header field is malformed.";
    span name = span_cut(&line, ':'), value = span_trim(line);
    bool is_length = span_ieq(name, SPAN("Content-Length"));
    bool is_coding = span_ieq(name, SPAN("Transfer-Encoding"));
    if ((is_length || is_coding) && (head->has_length || head->chunked))
        return "The length of the body is given twice.";
    if (is_length && !span_to_size(value, &head->length))
        return "Content-Length is not a number.";
    if (is_coding && !span_ieq(value, SPAN("chunked")))
        return "The only Transfer-Encoding that is understood is chunked.";
    if (span_ieq(name, SPAN("Content-Encoding")) && !span_ieq(value, SPAN("identity")))
        return "Send the file as it is, without a Content-Encoding.";
    /* The form around the file would be scanned, and reported, as data hidden before it. */
    if (span_ieq(name, SPAN("Content-Type")) && span_istarts(value, SPAN("multipart/form-data")))
        return "Send the file itself as the body, not in a form: curl --data-binary @FILE.";
    head->has_length |= is_length;
    head->chunked |= is_coding;
    if (span_ieq(name, SPAN("Authorization")))
        head->authorization = value;
    head->expects_continue |= span_ieq(name, SPAN("Expect")) && lists(value, SPAN("100-continue"));
    head->closes |= span_ieq(name, SPAN("Connection")) && lists(value, SPAN("close"));
    return NULL;
}

const char *http_parse_head(struct http_head *head, span text) {
    span version = next_line(&text);
    *head = (struct http_head){.method = span_cut(&version, ' ')};
    head->query = span_cut(&version, ' ');
    head->path = span_cut(&head->query, '?');
    head->closes = span_eq(version, SPAN("HTTP/1.0"));
    if (!head->closes && !span_eq(version, SPAN("HTTP/1.1")))
        return "This is not an HTTP/1.1 request.";
    for (span line; (line = next_line(&text)).len;) {
        const char *fault = parse_field(head, line);
        if (fault)
            return fault;
    }
    return NULL;
}

static span decode(struct arena *arena, span text, bool *failed) {
    struct buf out = buf_on(arena);
    for (size_t plus; (plus = span_find_byte(text, 0, '+')) != NO_OFFSET;) {
        percent_decode(&out, span_sub(text, 0, plus));
        buf_add_byte(&out, ' ');
        text = span_from(text, plus + 1);
    }
    percent_decode(&out, text);
    *failed |= out.failed;
    return buf_span(&out);
}

static const char *parse_flag(span value, bool *flag) {
    int index = value.len ? word_index("0 1 false true no yes", value) : 1;
    *flag = index % 2 == 1;
    return index < 0 ? "md5, sha1 and timings are true or false." : NULL;
}

struct query {
    struct scan_options *options;
    span *name;
    struct buf passwords, ignore;
};

static const char *take_option(struct query *query, span key, span value) {
    struct scan_options *options = query->options;
    if (span_eq(key, SPAN("profile"))) {
        int profile = word_index("auto archive mail", value);
        if (profile < 0)
            return "profile is auto, archive or mail.";
        options->profile = (enum profile)profile;
    } else if (span_eq(key, SPAN("base-url")) || span_eq(key, SPAN("base_url"))) {
        if (value.len && !uri_scheme(value).len)
            return "base-url is an absolute URL.";
        options->base_url = value;
    } else if (span_eq(key, SPAN("format"))) {
        return span_ieq(value, SPAN("json")) ? NULL : "The only format is json.";
    } else if (span_eq(key, SPAN("name"))) {
        *query->name = value;
    } else if (span_eq(key, SPAN("password"))) {
        buf_add(&query->passwords, span_of(&value, sizeof value));
    } else if (span_eq(key, SPAN("ignore"))) {
        while (value.len) {
            span id = span_trim(span_cut(&value, ','));
            buf_add(&query->ignore, span_of(&id, id.len ? sizeof id : 0));
        }
    } else if (span_eq(key, SPAN("md5"))) {
        return parse_flag(value, &options->md5);
    } else if (span_eq(key, SPAN("sha1"))) {
        return parse_flag(value, &options->sha1);
    } else if (span_eq(key, SPAN("timings"))) {
        return parse_flag(value, &options->timings);
    } else {
        return "The options are name, profile, base-url, password, ignore, md5, sha1 and timings.";
    }
    return NULL;
}

const char *http_parse_query(span text, struct arena *arena, struct scan_options *options,
                             span *name) {
    struct query query = {options, name, buf_on(arena), buf_on(arena)};
    bool failed = false;
    while (text.len) {
        span value = span_cut(&text, '&'), key = span_cut(&value, '=');
        const char *fault =
            key.len ? take_option(&query, key, decode(arena, value, &failed)) : NULL;
        if (fault)
            return fault;
    }
    options->passwords = BUF_ITEMS(&query.passwords, span);
    options->password_count = BUF_COUNT(&query.passwords, span);
    options->ignore = BUF_ITEMS(&query.ignore, span);
    options->ignore_count = BUF_COUNT(&query.ignore, span);
    return failed || query.passwords.failed || query.ignore.failed
               ? "There is not enough memory for the query."
               : NULL;
}
