#include "reports/check.h"

static const struct check_info checks[CHECK_COUNT + 1] = {
#define CHECK(name, id, level, flags, source, summary, example, advice)                            \
    {id, level, flags, source, summary, example, advice, sizeof(id) - 1, sizeof(source) - 1},
#include "reports/checks/all.def"
#undef CHECK
    {"", LEVEL_NOTE, 0, "", "", "", "", 0, 0},
};

const struct check_info *check_info(enum check check) {
    return &checks[check];
}

enum check check_find(span id) {
    enum check check = 0;
    while (check != CHECK_COUNT && !span_ieq(id, span_cstr(checks[check].id)))
        check++;
    return check;
}
