/* What becomes of a value: hidden words and URLs are reported, further layers of encoding are taken
 * off by their look, and content is passed on as a child. */
#ifndef MHTSCAN_CONTENT_SCRIPT_REVEAL_H
#define MHTSCAN_CONTENT_SCRIPT_REVEAL_H

#include "scanner/content/script/inspection.h"

/* `at` is where the value is used in the script. Gives whether it held content. */
bool reveal_data(struct inspection *inspection, const struct value *given, size_t at);
/* For text that may be no concern of any script: only an archive, a program or a page counts. */
void reveal_file(struct inspection *inspection, const struct value *given, size_t at);
/* For a value whose use is unknown: its words, the URL that it may be, and its data. */
void reveal_value(struct inspection *inspection, const struct value *value, size_t at);
void reveal_code(struct inspection *inspection, const struct value *value, size_t at);
/* `streamed` markup goes on where the last left off, as that of document.write does, and is
 * collected for written_finish. Any other is parsed by itself. */
void reveal_markup(struct inspection *inspection, const struct value *value, size_t at,
                   bool streamed);
/* `use` is the URL's attribute: "navigate", "request" and so on. */
void reveal_url(struct inspection *inspection, const struct value *value, size_t at, span use,
                enum indicator_role role);
void reveal_keywords(struct inspection *inspection, const struct value *value, size_t at);

#endif
