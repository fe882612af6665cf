/* The extract command. A worker decodes and names the parts; this process checks each name and
 * creates the file. If one cannot be created, it takes back the others, so that a manifest never
 * stands beside files that it does not describe. */
#include "scanner/cli/batch.h"
#include "scanner/worker/write_fully.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

struct extraction {
    const struct invocation *call;
    int top, folder; /* they differ for a message of an mbox; -1 until they are needed */
    char message_folder[32];
    struct buf written; /* the names in `folder`, each with a NUL */
    bool message_failed, failed, found;
};

static void complain_about(struct extraction *extraction, const char *name) {
    const char *cause = errno == EEXIST ? "it exists, and nothing is overwritten" : strerror(errno);
    complain("cannot create %s/%s%s%s: %s", extraction->call->output_folder,
             extraction->message_folder, *extraction->message_folder ? "/" : "", name, cause);
    extraction->message_failed = extraction->failed = true;
}

static int open_folder(int parent, const char *name) {
    if (mkdirat(parent, name, 0700) != 0 && errno != EEXIST)
        return -1;
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static int open_output_folder(const struct invocation *call) {
    char path[PATH_MAX];
    size_t length = strlen(call->output_folder);
    /* With a slash at its end, a link would be followed. */
    while (length > 1 && call->output_folder[length - 1] == '/')
        length--;
    if (length >= sizeof path) {
        complain("cannot use the folder %s: %s", call->output_folder, strerror(ENAMETOOLONG));
        return -1;
    }
    *(char *)mempcpy(path, call->output_folder, length) = '\0';
    for (char *slash = path; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    int folder = open_folder(AT_FDCWD, path);
    int error = errno;
    struct stat status;
    if (folder < 0)
        complain("cannot use the folder %s: %s", path,
                 lstat(path, &status) == 0 && S_ISLNK(status.st_mode)
                     ? "it is a symbolic link, and no link is followed"
                     : strerror(error));
    return folder;
}

static bool enter_folder(struct extraction *extraction, const struct input *input) {
    if (extraction->top < 0 && (extraction->top = open_output_folder(extraction->call)) < 0) {
        extraction->failed = true;
        return false;
    }
    extraction->folder = extraction->top;
    if (!input->message_index || input->only_message || extraction->call->message)
        return true;
    snprintf(extraction->message_folder, sizeof extraction->message_folder, "message-%zu",
             input->message_index);
    extraction->folder = open_folder(extraction->top, extraction->message_folder);
    if (extraction->folder < 0)
        complain_about(extraction, "");
    return extraction->folder >= 0;
}

static bool wanted(void *context, const struct input *input) {
    struct extraction *extraction = context;
    const struct invocation *call = extraction->call;
    bool other = call->message && call->message != size_max(input->message_index, 1);
    bool unopened = input->fault_kind && !input->message_index;
    if (extraction->failed || (other && !unopened) || (call->message && input->whole_mailbox))
        return false;
    if (call->part && !call->message && input->message_index && !input->only_message) {
        complain("%s is an mbox: say which message with --message", call->operands[0]);
        extraction->failed = true;
        return false;
    }
    extraction->message_failed = input->fault_kind;
    return call->part || input->fault_kind || enter_folder(extraction, input);
}

static void write_file(struct extraction *extraction, const char *name, span bytes) {
    if (extraction->message_failed)
        return;
    int file = openat(extraction->folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0) {
        complain_about(extraction, name);
        return;
    }
    buf_add(&extraction->written, span_of(name, strlen(name) + 1));
    if (!write_fully(file, bytes))
        complain_about(extraction, name);
    if (close(file) != 0 && !extraction->message_failed)
        complain_about(extraction, name);
}

static bool is_safe_name(span name) {
    for (size_t at = 0; at < name.len; at++) {
        unsigned char c = name.ptr[at];
        if (!ascii_is_alnum(c) && c != '.' && c != '-' && c != '_')
            return false;
    }
    return name.len <= NAME_MAX && ascii_is_digit(span_at(name, 0)) &&
           span_ends(name, SPAN(".bin"));
}

static void save_part(void *context, span name, span bytes) {
    struct extraction *extraction = context;
    char terminated[NAME_MAX + 1] = {0};
    if (is_safe_name(name)) {
        write_file(extraction, memcpy(terminated, name.ptr, name.len), bytes);
    } else {
        complain("a worker gave a part the unsafe name %s", QUOTE(name));
        extraction->message_failed = extraction->failed = true;
    }
}

static void save_manifest(void *context, const struct summary_input *, span report) {
    struct extraction *extraction = context;
    write_file(extraction, "manifest.json", report);
    for (span names = buf_span(&extraction->written); extraction->message_failed && names.len;)
        unlinkat(extraction->folder, (const char *)span_cut(&names, '\0').ptr, 0);
    extraction->written.len = 0;
    if (extraction->folder != extraction->top)
        close(extraction->folder);
    extraction->folder = extraction->top;
}

static void name_by_path(struct buf *out, const struct part *part) {
    buf_add(out, part->path);
}

static void print_part(void *context, span path, span bytes) {
    struct extraction *extraction = context;
    if (!extraction->found && span_eq(path, span_cstr(extraction->call->part))) {
        extraction->found = true;
        output_write(bytes);
    }
}

static const char *usage_fault(const struct invocation *call) {
    struct stat status;
    if (call->operand_count != 1)
        return "extract takes one file, or - for standard input";
    if (!call->output_folder == !call->part)
        return "extract needs either -o DIR or --part PATH";
    if (stat(call->operands[0], &status) == 0 && S_ISDIR(status.st_mode))
        return "extract takes a file, not a folder";
    if (call->part && isatty(STDOUT_FILENO))
        return "a part may hold control codes: send it to a file or a pipe, such as | cat -v";
    return NULL;
}

static int conclude(const struct extraction *extraction, const struct summary *summary) {
    const struct invocation *call = extraction->call;
    if (extraction->failed)
        return STATUS_TROUBLE;
    if (!summary->inputs)
        complain("%s has no message %zu", call->operands[0], call->message);
    else if (call->part && !extraction->found && !extraction->message_failed)
        complain("%s has no part %s with content of its own; mhtscan scan lists the parts",
                 call->operands[0], call->part);
    else if (summary->incomplete && !extraction->message_failed)
        complain("%s was not read in full; %s says what is missing", call->operands[0],
                 call->part ? "mhtscan scan" : "manifest.json");
    bool whole = summary->inputs && !summary->incomplete && (!call->part || extraction->found);
    return whole ? STATUS_PASSED : STATUS_TROUBLE;
}

int command_extract(const struct invocation *call) {
    const char *fault = usage_fault(call);
    if (fault)
        complain("%s", fault);
    struct ruleset *rules = fault ? NULL : load_rules(call);
    if (!rules)
        return STATUS_TROUBLE;

    struct render_options manifest = call->render;
    manifest.format = FORMAT_JSON;
    manifest.file_names = true;
    struct extraction extraction = {
        .call = call, .top = -1, .folder = -1, .written = buf_on(call->arena)};
    struct batch_client client = {.context = &extraction,
                                  .rules = rules,
                                  .render = call->part ? NULL : &manifest,
                                  .wanted = wanted,
                                  .take = call->part ? NULL : save_manifest,
                                  .name_part = call->part ? name_by_path : part_file_name,
                                  .part = call->part ? print_part : save_part};
    struct summary summary;
    summary_start(&summary, call->arena, MODE_SCAN);
    struct invocation resolved = with_ignores_resolved(call, rules);
    extraction.failed |= !batch_run(&resolved, &client, &summary) && summary.inputs;
    if (extraction.top >= 0)
        close(extraction.top);
    ruleset_free(rules);
    return conclude(&extraction, &summary);
}
