/* Walks with openat(), one component at a time. */
#include "scanner/daemon/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#define NOT_REGULAR "Not a regular file"
#define OUTSIDE "Access denied, not in a folder that mhtscand may read"

static struct walk_entry failure(const char *error) {
    return (struct walk_entry){.descriptor = -1, .error = error};
}

static struct walk_entry close_and_fail(int descriptor, const char *error) {
    close(descriptor);
    return failure(error);
}

struct walk_entry walk_check_file(int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return close_and_fail(descriptor, NOT_REGULAR);
    return (struct walk_entry){descriptor, (size_t)status.st_size, NULL};
}

/* The type is checked before opening, which for a device has effects, and again after. */
static struct walk_entry open_entry(struct walk *walk, int folder, const char *name) {
    struct stat status;
    // NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): dirfd does not fail on Linux
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return failure(strerror(errno));
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return failure(NOT_REGULAR);
    int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return failure(strerror(errno));
    if (S_ISREG(status.st_mode))
        return walk_check_file(fd);
    if (walk->depth == WALK_MAX_DEPTH)
        return close_and_fail(fd, "Folders are nested too deeply");
    DIR *entries = fdopendir(fd);
    if (!entries)
        return close_and_fail(fd, strerror(errno));
    walk->folders[walk->depth].entries = entries;
    walk->folders[walk->depth++].path_size = walk->path.len;
    return failure(NULL);
}

static struct walk_entry open_below(struct walk *walk, int folder, span rest) {
    char name[NAME_MAX + 1] = ".";
    while (rest.len) {
        span next = span_cut(&rest, '/');
        if (!next.len)
            continue;
        if (span_eq(next, SPAN("..")) || next.len > NAME_MAX)
            return close_and_fail(folder, OUTSIDE);
        int inner = openat(folder, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        if (inner < 0)
            return close_and_fail(folder, strerror(errno));
        close(folder);
        folder = inner;
        memcpy(name, next.ptr, next.len);
        name[next.len] = '\0';
    }
    struct walk_entry entry = open_entry(walk, folder, name);
    close(folder);
    return entry;
}

struct walk_entry walk_start(struct walk *walk, const struct buf *permitted, span path) {
    buf_free(&walk->path);
    buf_add(&walk->path, path);
    if (!span_starts(path, SPAN("/")) || span_find_byte(path, 0, '\0') != NO_OFFSET)
        return failure(OUTSIDE);
    for (size_t i = 0; i < BUF_COUNT(permitted, span); i++) {
        span root = BUF_ITEMS(permitted, span)[i];
        if (!span_starts(path, root) || (path.len > root.len && path.ptr[root.len] != '/'))
            continue;
        int folder =
            open(root.len ? (const char *)root.ptr : "/", O_PATH | O_DIRECTORY | O_CLOEXEC);
        return folder < 0 ? failure(strerror(errno))
                          : open_below(walk, folder, span_from(path, root.len));
    }
    return failure(OUTSIDE);
}

struct walk_entry walk_next(struct walk *walk) {
    DIR *entries = walk->folders[walk->depth - 1].entries;
    walk->path.len = size_min(walk->path.len, walk->folders[walk->depth - 1].path_size);
    errno = 0;
    const struct dirent *entry = readdir(entries);
    if (!entry) {
        const char *error = errno ? strerror(errno) : NULL;
        closedir(entries);
        walk->depth--;
        return failure(error);
    }
    if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))
        return failure(NULL);
    if (!span_ends(buf_span(&walk->path), SPAN("/")))
        buf_add_byte(&walk->path, '/');
    buf_add(&walk->path, span_cstr(entry->d_name));
    return open_entry(walk, dirfd(entries), entry->d_name);
}

void walk_end(struct walk *walk) {
    while (walk->depth)
        closedir(walk->folders[--walk->depth].entries);
}
