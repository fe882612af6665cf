/* The words that reports use for the model's values. They are part of the contract. */
#include "reports/report.h"

const char *level_name(enum level level) {
    static const char names[][NAME_SIZE] = {"note", "warning", "error"};
    return names[level];
}

const char *verdict_name(enum verdict verdict) {
    static const char names[][NAME_SIZE] = {"clean", "incomplete", "suspicious", "dangerous"};
    return names[verdict];
}

const char *severity_name(enum severity severity) {
    static const char names[][NAME_SIZE] = {"none", "info", "low", "medium", "high", "critical"};
    return names[severity];
}

const char *profile_name(enum profile profile) {
    static const char names[][NAME_SIZE] = {"auto", "archive", "mail"};
    return names[profile];
}

const char *reading_name(enum reading reading) {
    static const char names[][NAME_SIZE] = {"rfc", "chromium", "salvage"};
    return names[reading];
}

const char *gap_reason_name(enum gap_reason reason) {
    static const char names[GAP_REASONS][NAME_SIZE] = {"encrypted", "damaged", "limit",
                                                       "unreadable", "internal"};
    return names[reason];
}

const char *indicator_type_name(enum indicator_type type) {
    static const char names[INDICATOR_TYPES][NAME_SIZE] = {"url",   "domain", "ip",
                                                           "email", "unc",    "sha256"};
    return names[type];
}

const char *indicator_role_name(enum indicator_role role) {
    static const char names[INDICATOR_ROLES][NAME_SIZE] = {"loaded", "link", "form",   "macro",
                                                           "script", "text", "header", "file"};
    return names[role];
}
