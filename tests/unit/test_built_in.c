/* The built-in packs as the build has parsed them, against what a user's copy of them would give.
 */
#include "rules/engine/built_in.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Gives the number of nodes. */
static size_t compare(const struct tree *ready, const struct tree *parsed, size_t depth) {
    assert_int_equal(ready->kind, parsed->kind);
    assert_int_equal(ready->line, parsed->line);
    assert_int_equal(!ready->text.ptr, !parsed->text.ptr);
    assert_true(span_eq(ready->text, parsed->text));
    assert_true(!ready->text.ptr || !ready->text.ptr[ready->text.len]);
    size_t kept = 0, nodes = 1;
    for (size_t i = 0; i < parsed->count; i++) {
        const struct tree_entry *entry = &parsed->entries[i];
        if (depth == 1 && word_index("description benign tests", entry->key) >= 0)
            continue;
        assert_true(kept < ready->count);
        assert_true(span_eq(ready->entries[kept].key, entry->key));
        nodes += compare(ready->entries[kept++].value, entry->value, depth + 1);
    }
    assert_int_equal(kept, ready->count);
    return nodes;
}

static void both_forms_give_one_tree(void **) {
    struct budget budget;
    budget_start_unlimited(&budget);
    struct arena arena = arena_on(&budget);
    struct buf errors = buf_on(&arena);
    size_t nodes = 0;
    for (const struct built_in_pack *pack = built_in_packs(); pack->name; pack++) {
        struct tree_file file = {&arena, &errors, pack->name, false};
        const struct tree *parsed = tree_parse(&file, pack->text);
        assert_non_null(parsed);
        nodes += compare(built_in_tree(&arena, pack), parsed, 0);
    }
    assert_true(nodes > 1000);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_forms_give_one_tree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
