/* Turns a rule's `hit` and `miss` tests into whole inputs. */
#include "rules/engine/compile.h"

#include "scanner/base/charset.h"
#include "scanner/base/codec.h"

#include <openssl/evp.h>

#define PART_KEYS "type body base64 charset filename location content_id"
#define CASE_KEYS PART_KEYS " parts headers raw raw_base64 profile limits input_name note"
#define BOUNDARY "=_rule-test"

static span case_text(struct compiler *compiler, const struct tree *node, const char *key) {
    return tree_text(compiler->file, tree_get(node, key));
}

static void add_base64_lines(struct buf *out, span bytes) {
    enum { LINE_BYTES = 57, LINE_LENGTH = 76 };
    for (; bytes.len; bytes = span_from(bytes, LINE_BYTES)) {
        unsigned char line[LINE_LENGTH + 1];
        int length = EVP_EncodeBlock(line, bytes.ptr, (int)size_min(bytes.len, LINE_BYTES));
        buf_add(out, span_of(line, (size_t)length));
        buf_add(out, SPAN("\r\n"));
    }
}

static void add_between(struct buf *out, const char *before, span value, const char *after) {
    if (value.ptr) {
        buf_add(out, span_cstr(before));
        buf_add(out, value);
        buf_add(out, span_cstr(after));
    }
}

static void add_filename(struct buf *out, span name) {
    buf_add(out, SPAN("Content-Disposition: attachment; filename*=UTF-8''"));
    for (size_t i = 0; i < name.len; i++) {
        unsigned char byte = name.ptr[i];
        if (ascii_is_alnum(byte) || byte == '.' || byte == '-' || byte == '_')
            buf_add_byte(out, byte);
        else
            buf_printf(out, "%%%02X", byte);
    }
    buf_add(out, SPAN("\r\n"));
}

static span part_body(struct compiler *compiler, const struct tree *node) {
    struct buf bytes = buf_on(compiler->file->arena);
    span body = case_text(compiler, node, "body");
    span charset = case_text(compiler, node, "charset");
    if (!tree_get(node, "body") == !tree_get(node, "base64"))
        tree_error(compiler->file, node->line, "a test needs one of body, base64 and raw");
    const char *canonical = charset.ptr ? charset_canonical(charset) : NULL;
    if (body.ptr && !canonical)
        return body;
    if (body.ptr)
        charset_encode(&bytes, canonical, body);
    else
        base64_decode(&bytes, case_text(compiler, node, "base64"), PADDING_RESTARTS);
    return buf_span(&bytes);
}

static span part_type(struct compiler *compiler, const struct tree *node) {
    span type = case_text(compiler, node, "type");
    return type.ptr ? type : SPAN("application/octet-stream");
}

static void add_part(struct compiler *compiler, struct buf *out, const struct tree *node) {
    span type = part_type(compiler, node);
    span charset = case_text(compiler, node, "charset");
    if (!charset.ptr && tree_get(node, "body") && span_istarts(type, SPAN("text/")) &&
        span_find_byte(type, 0, ';') == NO_OFFSET)
        charset = SPAN("utf-8");
    add_between(out, "--" BOUNDARY "\r\nContent-Type: ", type, "");
    add_between(out, "; charset=", charset, "");
    buf_add(out, SPAN("\r\nContent-Transfer-Encoding: base64\r\n"));
    add_between(out, "Content-Location: ", case_text(compiler, node, "location"), "\r\n");
    add_between(out, "Content-ID: <", case_text(compiler, node, "content_id"), ">\r\n");
    if (tree_get(node, "filename"))
        add_filename(out, case_text(compiler, node, "filename"));
    buf_add(out, SPAN("\r\n"));
    add_base64_lines(out, part_body(compiler, node));
    buf_add(out, SPAN("\r\n"));
}

/* A part with a file name is an attachment after a short text. Any other is an archive's page. */
static void add_message(struct compiler *compiler, struct buf *out, const struct tree *node,
                        enum profile profile) {
    if (profile == PROFILE_MAIL)
        buf_add(out, SPAN("From: sender@example.org\r\nTo: user@example.com\r\n"
                          "Date: Mon, 1 Jan 2024 00:00:00 +0000\r\n"));
    const struct tree *headers = tree_get(node, "headers");
    for (size_t i = 0; i < tree_count(headers); i++)
        add_between(out, "", tree_text(compiler->file, tree_item(headers, i)), "\r\n");
    buf_add(out, SPAN("MIME-Version: 1.0\r\nContent-Type: multipart/"));
    span type = part_type(compiler, node);
    if (tree_get(node, "filename"))
        buf_add(out, SPAN("mixed; boundary=\"" BOUNDARY "\"\r\n\r\n--" BOUNDARY
                          "\r\nContent-Type: text/plain\r\n\r\nSee the attachment.\r\n"));
    else
        add_between(out, "related; boundary=\"" BOUNDARY "\"; type=\"", span_cut(&type, ';'),
                    "\"\r\n\r\n");
    add_part(compiler, out, node);
    const struct tree *parts = tree_get(node, "parts");
    for (size_t i = 0; i < tree_count(parts); i++)
        if (tree_check_keys(compiler->file, tree_item(parts, i), PART_KEYS))
            add_part(compiler, out, tree_item(parts, i));
    buf_add(out, SPAN("--" BOUNDARY "--\r\n"));
}

static struct limits case_limits(struct tree_file *file, const struct tree *node) {
    struct limits limits = DEFAULT_LIMITS;
    tree_check_keys(file, node, "input depth parts header_field unpacked");
    tree_number(file, tree_get(node, "input"), &limits.input);
    tree_number(file, tree_get(node, "depth"), &limits.depth);
    tree_number(file, tree_get(node, "parts"), &limits.parts);
    tree_number(file, tree_get(node, "header_field"), &limits.header_field);
    tree_number(file, tree_get(node, "unpacked"), &limits.unpacked);
    return limits;
}

static void compile_case(struct compiler *compiler, const struct tree *node,
                         struct rule_case *test) {
    if (!tree_check_keys(compiler->file, node,
                         test->hit ? CASE_KEYS " severity" : CASE_KEYS " at_most"))
        return;
    test->line = node->line;
    test->severity = compile_severity(compiler, tree_get(node, test->hit ? "severity" : "at_most"));
    int profile =
        tree_choice(compiler->file, tree_get(node, "profile"), "profile", "auto archive mail");
    test->profile = profile < 0 ? PROFILE_AUTO : (enum profile)profile;
    test->limits = case_limits(compiler->file, tree_get(node, "limits"));
    test->input_name = arena_copy(compiler->arena, case_text(compiler, node, "input_name"));
    struct buf input = buf_on(compiler->arena);
    if (tree_get(node, "raw"))
        buf_add(&input, case_text(compiler, node, "raw"));
    else if (tree_get(node, "raw_base64"))
        base64_decode(&input, case_text(compiler, node, "raw_base64"), PADDING_RESTARTS);
    else
        add_message(compiler, &input, node, test->profile);
    test->input = buf_span(&input);
}

static span first_example(struct compiler *compiler, const struct tree *hits) {
    enum { LONGEST = 600 };
    for (size_t i = 0; i < tree_count(hits); i++) {
        const struct tree *hit = tree_item(hits, i);
        const struct tree *text = tree_get(hit, tree_get(hit, "raw") ? "raw" : "body");
        if (!text || text->text.len > LONGEST)
            continue;
        struct buf example = buf_on(compiler->arena);
        add_between(&example, "Input name: ", case_text(compiler, hit, "input_name"), "\n");
        add_between(&example, "Content-Type: ", case_text(compiler, hit, "type"), "\n");
        add_between(&example, "Content-Location: ", case_text(compiler, hit, "location"), "\n");
        add_between(&example, "File name: ", case_text(compiler, hit, "filename"), "\n");
        buf_add(&example, example.len ? SPAN("\n") : NO_SPAN);
        buf_add(&example, span_trim(text->text));
        return arena_copy(compiler->arena, buf_span(&example));
    }
    return NO_SPAN;
}

void compile_cases(struct compiler *compiler, const struct tree *tests) {
    if (!tree_check_keys(compiler->file, tests, "hit miss"))
        return;
    const struct tree *hits = tree_get(tests, "hit");
    const struct tree *misses = tree_get(tests, "miss");
    size_t hit_count = tree_count(hits);
    size_t count = hit_count + tree_count(misses);
    struct rule_case *cases = count ? ARENA_ARRAY(compiler->arena, struct rule_case, count) : NULL;
    if (!cases)
        return;
    for (size_t i = 0; i < count; i++) {
        cases[i].hit = i < hit_count;
        compile_case(compiler, cases[i].hit ? tree_item(hits, i) : tree_item(misses, i - hit_count),
                     &cases[i]);
    }
    compiler->rule->info.example = first_example(compiler, hits);
    compiler->rule->info.cases = cases;
    compiler->rule->info.case_count = count;
}
