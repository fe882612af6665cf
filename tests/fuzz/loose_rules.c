#include "tests/fuzz/loose_rules.h"

#include "rules/engine/packs.h"
#include "tests/fuzz/properties.h"

#include <netdb.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *only_pack;

void real_add_built_in(struct pack_list *) __asm__("__real_packs_add_built_in");
void loose_add_built_in(struct pack_list *list) __asm__("__wrap_packs_add_built_in");
void real_add_path(struct pack_list *, const char *) __asm__("__real_packs_add_path");
void loose_add_path(struct pack_list *list, const char *path) __asm__("__wrap_packs_add_path");

void loose_add_built_in(struct pack_list *list) {
    if (!only_pack)
        real_add_built_in(list);
}

void loose_add_path(struct pack_list *list, const char *path) {
    if (path == only_pack)
        real_add_path(list, path);
}

int real_getaddrinfo(const char *, const char *, const struct addrinfo *,
                     struct addrinfo **) __asm__("__real_getaddrinfo");
int numeric_getaddrinfo(const char *host, const char *port, const struct addrinfo *hints,
                        struct addrinfo **found) __asm__("__wrap_getaddrinfo");

int numeric_getaddrinfo(const char *host, const char *port, const struct addrinfo *hints,
                        struct addrinfo **found) {
    struct addrinfo numeric = *hints;
    numeric.ai_flags |= AI_NUMERICHOST | AI_NUMERICSERV;
    return real_getaddrinfo(host, port, &numeric, found);
}

const char *loose_file(enum loose_file file, span bytes) {
    static struct {
        int descriptor;
        char path[32];
    } files[LOOSE_FILES];
    if (!files[file].path[0]) {
        files[file].descriptor = memfd_create("loose", MFD_CLOEXEC);
        snprintf(files[file].path, sizeof files[file].path, "/proc/self/fd/%d",
                 files[file].descriptor);
    }
    REQUIRE(ftruncate(files[file].descriptor, 0) == 0);
    REQUIRE(!bytes.len ||
            pwrite(files[file].descriptor, bytes.ptr, bytes.len, 0) == (ssize_t)bytes.len);
    return files[file].path;
}

struct ruleset *loose_rules_load(span pack, span policy, struct buf *errors) {
    only_pack = loose_file(LOOSE_PACK, pack);
    struct rule_sources sources = {.paths = &only_pack,
                                   .path_count = 1,
                                   .config = policy.len ? loose_file(LOOSE_POLICY, policy) : NULL,
                                   .documented = true};
    struct ruleset *rules = ruleset_load(&sources, errors);
    only_pack = NULL;
    return rules;
}
