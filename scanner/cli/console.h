/* Standard output and standard error, beyond what commands.h declares. */
#ifndef MHTSCAN_CLI_CONSOLE_H
#define MHTSCAN_CLI_CONSOLE_H

#include "scanner/cli/commands.h"

/* Makes a closed pipe or a full disk an error instead of a signal. */
void console_start(void);
/* False once standard output has failed. */
bool output_flush(void);
/* Flushes, and says why if any output was lost. */
bool output_finish(void);
/* Whether the descriptor is a terminal that takes control sequences. */
bool is_screen(int descriptor);
bool wants_colour(enum colour choice, int descriptor);
/* Shows a line on standard error until anything else is written. NULL takes it away. */
void show_status(const char *line);

#endif
