/* Descriptions of rules, checks and facts, as text or as lines of JSON, for the commands `rules`,
 * `explain` and `facts`. These print text unless they are asked for JSON. */
#ifndef MHTSCAN_CLI_DESCRIBE_H
#define MHTSCAN_CLI_DESCRIBE_H

#include "rules/engine/catalogue.h"
#include "rules/engine/field.h"
#include "scanner/cli/commands.h"

void describe_rule(struct buf *out, const struct rule_info *rule, bool json);
void describe_check(struct buf *out, const struct check_info *check, bool json);
void describe_list(struct buf *out, const struct list_info *list, bool json);
void describe_fact(struct buf *out, const struct fact_info *fact, bool json);

/* False, after saying so, for any other format. */
bool is_text_or_json(const struct invocation *call);
bool wants_json(const struct invocation *call);
/* Prints `out`, and gives `status` unless memory ran out. */
int finish_text(const struct buf *out, int status);

#endif
