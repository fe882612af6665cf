#include "reports/writers/text_layout.h"

void add_heading(struct screen screen, const char *heading) {
    buf_add_byte(screen.out, '\n');
    add_styled(screen, STYLE_BOLD, heading);
    buf_add_byte(screen.out, '\n');
}

void add_column(struct screen screen, enum style style, const char *text, size_t width) {
    add_styled(screen, style, text);
    add_spaces(screen.out, width - size_min(width, strlen(text)));
}

void add_rest(struct screen screen, size_t rest, const char *hint) {
    if (!rest)
        return;
    set_style(screen, STYLE_FAINT);
    add_string(screen.out, "  and ");
    add_number(screen.out, rest);
    buf_printf(screen.out, " more%s", hint);
    set_style(screen, STYLE_PLAIN);
    buf_add_byte(screen.out, '\n');
}
