/* The built-in packs, and those on disk. */
#include "rules/engine/packs.h"

#include "rules/engine/built_in.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static struct pack *add_pack(struct pack_list *list, const char *name) {
    struct pack *pack = BUF_PUSH(&list->packs, struct pack);
    if (pack)
        pack->file = (struct tree_file){.arena = list->arena, .errors = list->errors, .name = name};
    return pack;
}

void packs_add_built_in(struct pack_list *list) {
    for (const struct built_in_pack *source = built_in_packs(); source->name; source++) {
        struct pack *pack = add_pack(list, source->name);
        if (!pack)
            return;
        pack->built_in = true;
        pack->text = source->text;
        pack->root = list->documented ? tree_parse(&pack->file, pack->text)
                                      : built_in_tree(list->arena, source);
    }
}

static bool seen_before(struct pack_list *list, const struct stat *status) {
    const uint64_t identity[] = {status->st_dev, status->st_ino};
    span key = span_of(identity, sizeof identity);
    for (size_t at = 0; at < list->seen.len; at += key.len)
        if (span_starts(span_from(buf_span(&list->seen), at), key))
            return true;
    buf_add(&list->seen, key);
    return false;
}

/* Under `mhtscan rules`, the source of a built-in pack stands in for it, so that a change can be
 * tested without a build. */
static struct pack *built_from(struct pack_list *list, const char *path) {
    FOR_EACH(struct pack, pack, &list->packs) {
        if (list->documented && pack->built_in && strcmp(path, pack->file.name) == 0)
            return pack;
    }
    return NULL;
}

static void add_file(struct pack_list *list, const char *path) {
    struct pack *pack = built_from(list, path);
    if (!pack && !(pack = add_pack(list, path)))
        return;
    pack->built_in = false;
    pack->text = tree_read(&pack->file);
    pack->root = tree_parse(&pack->file, pack->text);
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static void add_entry(struct pack_list *list, const char *path, bool named);

static void add_folder(struct pack_list *list, const char *path) {
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_visible, by_name);
    int cause = errno;
    struct pack *failure = count < 0 ? add_pack(list, path) : NULL;
    if (failure)
        tree_error(&failure->file, 0, "cannot be read: %s", strerror(cause));
    const char *separator = span_ends(span_cstr(path), SPAN("/")) ? "" : "/";
    for (int i = 0; i < count; i++) {
        span inner = arena_printf(list->arena, "%s%s%s", path, separator, entries[i]->d_name);
        if (inner.ptr)
            add_entry(list, (const char *)inner.ptr, false);
        free(entries[i]);
    }
    free(entries);
}

static void add_entry(struct pack_list *list, const char *path, bool named) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool folder = exists && S_ISDIR(status.st_mode);
    bool wanted = named || folder || span_iends(span_cstr(path), SPAN(".yaml")) ||
                  span_iends(span_cstr(path), SPAN(".yml"));
    if (!wanted || (exists && seen_before(list, &status)))
        return;
    if (folder)
        add_folder(list, path);
    else
        add_file(list, path);
}

void packs_add_path(struct pack_list *list, const char *path) {
    add_entry(list, path, true);
}
