#include "scanner/cli/options.h"

#include "rules/engine/yaml_tree.h"

#define PATH_HELP                                                                                  \
    "PATH is a file, a folder (walked in sorted order) or - for standard input. An\n"              \
    "mbox gives one report for each message.\n"

const struct command commands[] = {
    {"scan", command_scan, "[OPTION]... PATH...",
     "Judge files: findings, indicators, hashes and a verdict",
     "Reads each input as every kind of reader would, unpacks what it carries, and\n"
     "gives a verdict: dangerous, suspicious, incomplete or clean.\n\n" PATH_HELP,
     "Exit status: 0 if all was read and nothing reached the failing level; 1 for a\n"
     "finding of medium or more; else 2 if anything could not be read in full.\n\n"
     "Examples:\n"
     "  mhtscan scan invoice.mht\n"
     "  mhtscan scan --summary quarantine/ > reports.jsonl\n"
     "  mhtscan scan --format html message.eml > report.html\n"},
    {"validate", command_validate, "[OPTION]... PATH...", "Check files against the RFCs",
     "Lists each deviation from the RFCs for MIME and MHTML, with its place, its\n"
     "source and what to do. It applies no rules and unpacks no containers.\n\n" PATH_HELP,
     "Exit status: 0 if all was read and nothing reached the failing level; 1 for an\n"
     "error; else 2 if anything could not be read in full.\n\n"
     "Examples:\n"
     "  mhtscan validate --notes page.mhtml\n"
     "  mhtscan validate --fail-on warning --format junit out/ > junit.xml\n"},
    {"extract", command_extract, "[OPTION]... FILE -o DIR\n[OPTION]... FILE --part PATH",
     "Write out the decoded parts of a file",
     "Writes each decoded part under a harmless name that ends in .bin, and the scan's\n"
     "report as manifest.json. It overwrites nothing and follows no link.\n",
     "Exit status: 0 if all was read and written, else 2.\n\n"
     "Examples:\n"
     "  mhtscan extract invoice.mht -o parts\n"
     "  mhtscan extract invoice.mht --part 1.2 | sha256sum\n"},
    {"explain", command_explain, "[OPTION]... ID...", "Say what a deviation or a finding means",
     "Gives the meaning of each id, its source, an example and what to do. A family,\n"
     "such as xml, stands for all of its ids.\n",
     "Examples:\n"
     "  mhtscan explain xml.external-entity\n"
     "  mhtscan explain location.duplicate\n"},
    {"rules", command_rules,
     "list [OPTION]... [PACK|ID]...\ncheck [OPTION]... [PACK]...\ntest [OPTION]... [PACK|ID]...\n"
     "fields [FACT]...\nlists [OPTION]... [NAME]...",
     "List, check and test rule packs",
     "list shows the rules. check loads packs and the policy, and reports every error.\n"
     "test scans each rule's hit and miss examples. fields shows what rules can test,\n"
     "and lists the data lists that packs and the policy can add to.\n\n"
     "PACK is a YAML file or a folder of them. ID is a rule or a family of rules.\n",
     "Exit status: 0 if all is well, 1 if a test fails, 2 if a pack does not load.\n\n"
     "Examples:\n"
     "  mhtscan rules test my-rules.yaml\n"
     "  mhtscan rules check --config policy.yaml\n"
     "  mhtscan rules fields url\n"},
    {"facts", command_facts, "[OPTION]... PATH...", "Show the facts that rules can see in a file",
     "Prints a line for each fact: its part, its offset in the input, its kind and the\n"
     "fields that are not empty, zero or false. Long text is cut short. Among many\n"
     "inputs, each line starts with the name of its own.\n",
     "Exit status: 0 if all was read, else 2.\n\n"
     "Examples:\n"
     "  mhtscan facts invoice.mht | grep ' url '\n"},
};
const size_t command_count = COUNT_OF(commands);

#define REPORTING "scan validate"
#define SCANNING "scan extract facts"
#define READING "scan validate extract facts"

const struct option_info option_table[OPTION_COUNT] = {
    [OPTION_FORMAT] =
        {"format", 'f', "FORMAT", REPORTING " explain rules facts", "Output",
         "text, json, sarif, junit or html (default: text on a\nterminal, else json)"},
    [OPTION_COLOR] = {"color", 0, "WHEN", REPORTING, "Output",
                      "auto, always or never; auto honours NO_COLOR"},
    [OPTION_NOTES] = {"notes", 0, NULL, "validate", "Output",
                      "list each note in text, not only their number"},
    [OPTION_VERBOSE] = {"verbose", 'v', NULL, REPORTING, "Output",
                        "cut no list short, and show passing inputs in full"},
    [OPTION_SUMMARY] = {"summary", 0, NULL, REPORTING, "Output",
                        "end with a summary, as a batch does on a terminal"},
    [OPTION_TIMINGS] = {"timings", 0, NULL, REPORTING, "Output",
                        "add the time that each input took"},
    [OPTION_OUTPUT] = {"output", 'o', "DIR", "extract", "Output",
                       "the folder to write to; it is made if need be"},
    [OPTION_PART] = {"part", 0, "PATH", "extract", "Output",
                     "write only this part, such as 1.2, to standard output"},
    [OPTION_MESSAGE] = {"message", 0, "N", "extract", "Output",
                        "take only this message of an mbox"},
    [OPTION_MD5] = {"md5", 0, NULL, "scan extract", "Output", "add MD5 hashes"},
    [OPTION_SHA1] = {"sha1", 0, NULL, "scan extract", "Output", "add SHA-1 hashes"},

    [OPTION_FILES_FROM] = {"files-from", 0, "FILE", REPORTING " facts", "Input",
                           "read more paths from FILE or -, one a line"},
    [OPTION_NULL] = {"null", '0', NULL, REPORTING " facts", "Input",
                     "those paths end in NUL, as from find -print0"},
    [OPTION_NO_SPLIT] = {"no-split", 0, NULL, READING, "Input",
                         "take each file for one message, never for an mbox"},
    [OPTION_PROFILE] = {"profile", 0, "PROFILE", READING, "Input",
                        "archive, mail, or auto to go by the header (default)"},
    [OPTION_BASE_URL] = {"base-url", 0, "URL", READING, "Input", "where the file was fetched from"},
    [OPTION_PASSWORD] = {"password", 0, "WORD", SCANNING, "Input",
                         "try it on locked archives; may be repeated"},
    [OPTION_EVERY_READING] = {"every-reading", 0, NULL, READING, "Input",
                              "use all three readings even where they should agree"},
    [OPTION_JOBS] = {"jobs", 'j', "N", READING, "Input",
                     "worker processes (default: one for each core)"},

    [OPTION_RULES] = {"rules", 0, "PATH", SCANNING " rules explain", "Policy",
                      "add a rule pack or a folder of them; may be repeated"},
    [OPTION_CONFIG] = {"config", 0, "FILE", NULL, "Policy", "the site's policy and limits"},
    [OPTION_IGNORE] =
        {"ignore", 0, "ID", REPORTING " extract", "Policy",
         "leave out an id, a family such as qp, or a prefix;\nmay be repeated or hold commas"},
    [OPTION_FAIL_ON] = {"fail-on", 0, "LEVEL", REPORTING, "Policy",
                        "exit with 1 from this level up\n"
                        "scan: info, low, medium (default), high, critical\n"
                        "validate: note, warning, error (default)"},
    [OPTION_EXIT_ZERO] = {"exit-zero", 0, NULL, REPORTING, "Policy",
                          "never exit with 1; what was not read still gives 2"},

    [OPTION_MAX_INPUT] = {"max-input", 0, "SIZE", READING, "Limits",
                          "bytes of one input; sizes take K, M or G (1G)"},
    [OPTION_MAX_DEPTH] = {"max-depth", 0, "N", READING, "Limits", "levels of nesting (32)"},
    [OPTION_MAX_PARTS] = {"max-parts", 0, "N", READING, "Limits",
                          "parts (10,000, or one for each KiB of input)"},
    [OPTION_MAX_HEADER_FIELD] = {"max-header-field", 0, "SIZE", READING, "Limits",
                                 "bytes of one header field (256K)"},
    [OPTION_MAX_UNPACKED] = {"max-unpacked", 0, "SIZE", SCANNING, "Limits",
                             "bytes unpacked (256M, or four times the input)"},
    [OPTION_MAX_SECONDS] = {"max-seconds", 0, "N", READING, "Limits", "time for one input (30)"},

    [OPTION_HELP] = {"help", 'h', NULL, NULL, "General", "show this help"},
    [OPTION_VERSION] = {"version", 'V', NULL, NULL, "General", "show the version"},
};

bool option_applies(const struct option_info *option, const struct command *command) {
    return !option->commands || word_index(option->commands, span_cstr(command->name)) >= 0;
}

enum { HELP_COLUMN = 26 };

static void add_option_help(struct buf *out, const struct option_info *option) {
    size_t start = out->len;
    if (option->letter)
        buf_printf(out, "  -%c, ", option->letter);
    buf_printf(out, "%s--%s", option->letter ? "" : "      ", option->name);
    if (option->value)
        buf_printf(out, " %s", option->value);
    if (out->len - start >= HELP_COLUMN) {
        buf_add_byte(out, '\n');
        start = out->len;
    }
    for (span rest = span_cstr(option->help); rest.len; start = out->len) {
        span line = span_cut(&rest, '\n');
        buf_printf(out, "%*s%.*s\n", (int)(HELP_COLUMN - (out->len - start)), "", (int)line.len,
                   (const char *)line.ptr);
    }
}

static void add_overview(struct buf *out) {
    buf_add(out, SPAN("Usage: mhtscan COMMAND [OPTION]... [ARGUMENT]...\n\n"
                      "Tells whether an MHTML archive or a MIME mail conforms, and whether it is\n"
                      "dangerous. It never runs what it reads, and opens no network connection.\n\n"
                      "Commands:\n"));
    for (size_t i = 0; i < command_count; i++)
        buf_printf(out, "  %-10s%s\n", commands[i].name, commands[i].summary);
    buf_add(out, SPAN("\nmhtscan COMMAND --help lists a command's options; --version shows the "
                      "version.\n"));
}

void add_help(struct buf *out, const struct command *command) {
    if (!command) {
        add_overview(out);
        return;
    }
    const char *label = "Usage:";
    for (span rest = span_cstr(command->forms); rest.len; label = "   or:") {
        span form = span_cut(&rest, '\n');
        buf_printf(out, "%s mhtscan %s %.*s\n", label, command->name, (int)form.len,
                   (const char *)form.ptr);
    }
    buf_printf(out, "\n%s", command->details);
    const char *group = "";
    for (const struct option_info *option = option_table; option < option_table + OPTION_COUNT;
         option++) {
        if (!option_applies(option, command))
            continue;
        if (strcmp(group, option->group) != 0)
            buf_printf(out, "\n%s:\n", group = option->group);
        add_option_help(out, option);
    }
    buf_printf(out, "\n%s", command->closing);
}
