/* The packs that are compiled in, as text and as tools/embed_packs.py has parsed them. */
#include "rules/engine/built_in.h"

/* A node is its kind, its line and its size. Then come a scalar's bytes and a NUL, or a list's
 * items, or a map's keys and values in turn. */
enum { LINE_AT = 1, SIZE_AT = 5, CONTENT_AT = 9, BLANK = TREE_MAP + 1 };

static const struct built_in_pack packs[] = {
#include "packs.inc"
    {0},
};

const struct built_in_pack *built_in_packs(void) {
    return packs;
}

static bool take_node(struct arena *arena, span *rest, struct tree *node) {
    unsigned kind = span_at(*rest, 0);
    size_t size = span_le32(*rest, SIZE_AT);
    *node = (struct tree){.line = span_le32(*rest, LINE_AT)};
    *rest = span_from(*rest, CONTENT_AT);
    if (kind == TREE_SCALAR || kind == BLANK) {
        node->text = kind == BLANK ? NO_SPAN : span_sub(*rest, 0, size);
        *rest = span_from(*rest, size + 1);
        return true;
    }
    struct tree_entry *entries = ARENA_ARRAY(arena, struct tree_entry, size + 1);
    struct tree *values = ARENA_ARRAY(arena, struct tree, size + 1);
    for (size_t i = 0; entries && values && i < size; i++) {
        struct tree key = {.line = span_le32(*rest, LINE_AT)};
        if ((kind == TREE_MAP && !take_node(arena, rest, &key)) ||
            !take_node(arena, rest, &values[i]))
            return false;
        entries[i] = (struct tree_entry){key.text, key.line, &values[i]};
    }
    node->kind = (enum tree_kind)kind;
    node->entries = entries;
    node->count = size;
    return entries && values;
}

const struct tree *built_in_tree(struct arena *arena, const struct built_in_pack *pack) {
    span rest = pack->parsed;
    struct tree *root = ARENA_NEW(arena, struct tree);
    return root && take_node(arena, &rest, root) ? root : NULL;
}
