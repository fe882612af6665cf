/* The words that reports use for the model's values. They are part of the contract. */
#include "reports/report.h"

const char *level_name(enum level level) {
    static const char *const names[] = {"note", "warning", "error"};
    return names[level];
}

const char *verdict_name(enum verdict verdict) {
    static const char *const names[] = {"clean", "incomplete", "suspicious", "dangerous"};
    return names[verdict];
}

const char *severity_name(enum severity severity) {
    static const char *const names[] = {"none", "info", "low", "medium", "high", "critical"};
    return names[severity];
}

const char *profile_name(enum profile profile) {
    static const char *const names[] = {"auto", "archive", "mail"};
    return names[profile];
}

const char *reading_name(enum reading reading) {
    static const char *const names[] = {"rfc", "chromium", "salvage"};
    return names[reading];
}

const char *gap_reason_name(enum gap_reason reason) {
    static const char *const names[GAP_REASONS] = {"encrypted", "damaged", "limit", "unreadable",
                                                   "internal"};
    return names[reason];
}

const char *indicator_type_name(enum indicator_type type) {
    static const char *const names[INDICATOR_TYPES] = {"url",   "domain", "ip",
                                                       "email", "unc",    "sha256"};
    return names[type];
}

const char *indicator_role_name(enum indicator_role role) {
    static const char *const names[INDICATOR_ROLES] = {"loaded", "link", "form",   "macro",
                                                       "script", "text", "header", "file"};
    return names[role];
}
