#include "scanner/cli/console.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int output_error;
static bool output_is_terminal, status_shown;

/* Or the next file or socket would take its number. Opened the wrong way, it still fails in use. */
static void occupy_if_closed(int descriptor, int access) {
    if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", access) < 0)
        _exit(STATUS_TROUBLE);
}

void console_start(void) {
    static char buffer[64 << 10];
    occupy_if_closed(STDIN_FILENO, O_WRONLY);
    occupy_if_closed(STDOUT_FILENO, O_RDONLY);
    occupy_if_closed(STDERR_FILENO, O_RDONLY);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    output_is_terminal = isatty(STDOUT_FILENO);
}

bool is_screen(int descriptor) {
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool wants_colour(enum colour choice, int descriptor) {
    const char *refusal = getenv("NO_COLOR");
    return choice == COLOUR_AUTO ? is_screen(descriptor) && !(refusal && *refusal)
                                 : choice == COLOUR_ALWAYS;
}

void show_status(const char *line) {
    if (line || status_shown)
        fprintf(stderr, "%s\033[K\r", line ? line : "");
    status_shown = line;
}

bool output_write(span bytes) {
    if (output_is_terminal && bytes.len)
        show_status(NULL);
    if (!output_error && bytes.len && fwrite(bytes.ptr, 1, bytes.len, stdout) < bytes.len)
        output_error = errno;
    return !output_error;
}

bool output_flush(void) {
    if (!output_error && fflush(stdout) != 0)
        output_error = errno;
    return !output_error;
}

bool output_finish(void) {
    if (output_flush() && ferror(stdout))
        output_error = EIO;
    if (output_error)
        complain("the output is incomplete: %s",
                 output_error == EPIPE ? "its reader closed the pipe" : strerror(output_error));
    return !output_error;
}

void complain(const char *format, ...) {
    struct budget budget;
    budget_start_unlimited(&budget);
    struct arena arena = arena_on(&budget);
    va_list arguments;
    va_start(arguments, format);
    span message = arena_vprintf(&arena, format, arguments);
    va_end(arguments);

    struct buf line = buf_on(&arena);
    buf_add(&line, SPAN("mhtscan: "));
    utf8_add_visible(&line, message);
    buf_add_byte(&line, '\n');
    span text = message.ptr && !line.failed ? buf_span(&line) : SPAN("mhtscan: out of memory\n");
    output_flush();
    show_status(NULL);
    fwrite(text.ptr, 1, text.len, stderr);
    arena_free(&arena);
}

void complain_of_lines(span lines) {
    while (lines.len) {
        span line = span_cut(&lines, '\n');
        complain("%.*s", (int)line.len, (const char *)line.ptr);
    }
}
