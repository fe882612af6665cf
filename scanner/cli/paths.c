#include "scanner/cli/paths.h"

#include "scanner/base/charset.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct folder {
    struct buf names;   /* each is its d_type, its name and a NUL */
    struct buf offsets; /* size_t, into `names`, sorted */
    size_t next;
    size_t path_length;
    dev_t device;
    ino_t inode;
};

void paths_start(struct paths *paths, const struct invocation *call, struct idler idler) {
    struct buf empty = buf_on(call->arena);
    *paths = (struct paths){.call = call,
                            .list = {.idler = idler, .window = empty},
                            .folders = empty,
                            .open_folder = -1,
                            .name = empty};
}

static struct folder *innermost(const struct paths *paths) {
    size_t depth = BUF_COUNT(&paths->folders, struct folder);
    return depth ? BUF_ITEMS(&paths->folders, struct folder) + depth - 1 : NULL;
}

static void close_folder(struct paths *paths) {
    if (paths->open_folder >= 0)
        close(paths->open_folder);
    paths->open_folder = -1;
}

static void leave_folder(struct paths *paths) {
    close_folder(paths);
    buf_free(&innermost(paths)->names);
    buf_free(&innermost(paths)->offsets);
    paths->folders.len -= sizeof(struct folder);
}

static void close_list(struct paths *paths) {
    if (paths->list_name && paths->list.descriptor != STDIN_FILENO)
        close(paths->list.descriptor);
    paths->list_name = NULL;
}

void paths_stop(struct paths *paths) {
    while (innermost(paths))
        leave_folder(paths);
    close_list(paths);
    buf_free(&paths->list.window);
    buf_free(&paths->folders);
    buf_free(&paths->name);
}

static bool refuse(struct path *path, const char *cause) {
    path->kind = PATH_REFUSED;
    path->cause = cause;
    return true;
}

static int by_name(const void *left, const void *right, void *names) {
    return strcmp((const char *)names + *(const size_t *)left + 1,
                  (const char *)names + *(const size_t *)right + 1);
}

/* 0, or the error. */
static int list_folder(struct folder *folder, const char *name) {
    DIR *stream = opendir(name);
    if (!stream)
        return errno;
    const struct dirent *entry;
    while (errno = 0, (entry = readdir(stream))) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        buf_add(&folder->offsets, span_of(&folder->names.len, sizeof(size_t)));
        buf_add_byte(&folder->names, entry->d_type);
        buf_add(&folder->names, span_of(entry->d_name, strlen(entry->d_name) + 1));
    }
    int error = folder->names.failed || folder->offsets.failed ? ENOMEM : errno;
    closedir(stream);
    if (!error && folder->offsets.len)
        qsort_r(folder->offsets.ptr, BUF_COUNT(&folder->offsets, size_t), sizeof(size_t), by_name,
                folder->names.ptr);
    return error;
}

static bool is_inside(const struct paths *paths, const struct stat *status) {
    FOR_EACH(const struct folder, folder, &paths->folders)
        if (folder->device == status->st_dev && folder->inode == status->st_ino)
            return true;
    return false;
}

/* Like the functions below, it gives true if `path` is to be handed out. */
static bool enter_folder(struct paths *paths, struct path *path, const struct stat *status) {
    struct stat link;
    if (is_inside(paths, status))
        return refuse(path, "it is a link that loops back to a folder above it");
    /* A folder of suspect files must not lead the scan elsewhere. */
    if (path->in_folder && lstat(path->name, &link) == 0 && S_ISLNK(link.st_mode))
        return refuse(path, "it is a link to a folder, which is followed only if you name it");
    struct folder *folder = BUF_PUSH(&paths->folders, struct folder);
    if (!folder)
        return refuse(path, strerror(ENOMEM));
    *folder = (struct folder){.names = buf_on(paths->call->arena),
                              .offsets = buf_on(paths->call->arena),
                              .path_length = strlen(path->name),
                              .device = status->st_dev,
                              .inode = status->st_ino};
    close_folder(paths);
    int error = list_folder(folder, path->name);
    if (error)
        leave_folder(paths);
    else
        paths->open_folder = open(path->name, O_PATH | O_DIRECTORY | O_CLOEXEC);
    return error && refuse(path, strerror(error));
}

/* Looks before anything is opened: to open a device or a FIFO may already block or do harm. */
static bool examine(struct paths *paths, struct path *path, bool named) {
    struct stat status;
    if (stat(path->name, &status) != 0)
        return refuse(path, errno == ELOOP ? "it is a loop of symbolic links" : strerror(errno));
    if (S_ISDIR(status.st_mode))
        return enter_folder(paths, path, &status);
    if (S_ISFIFO(status.st_mode) && !named)
        return refuse(path, "it is a FIFO, which is read only if you name it");
    if (S_ISSOCK(status.st_mode))
        return refuse(path, "it is a socket, not a file");
    if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode))
        return refuse(path, "it is a device, not a file");
    path->kind = S_ISFIFO(status.st_mode) ? PATH_PIPE : PATH_FILE;
    return true;
}

/* Keeps the first `kept` bytes of the last name. */
static bool set_name(struct paths *paths, struct path *path, size_t kept, span rest) {
    paths->name.len = kept;
    if (kept && paths->name.ptr[kept - 1] != '/')
        buf_add_byte(&paths->name, '/');
    buf_add(&paths->name, rest);
    buf_add_byte(&paths->name, '\0');
    *path = (struct path){.name = paths->name.failed ? "" : (const char *)paths->name.ptr};
    return !paths->name.failed;
}

static bool step_in_folder(struct paths *paths, struct path *path) {
    struct folder *folder = innermost(paths);
    if (folder->next == BUF_COUNT(&folder->offsets, size_t)) {
        leave_folder(paths);
        return false;
    }
    const unsigned char *entry =
        folder->names.ptr + BUF_ITEMS(&folder->offsets, size_t)[folder->next++];
    if (!set_name(paths, path, folder->path_length, span_cstr((const char *)entry + 1)))
        return refuse(path, strerror(ENOMEM));
    path->in_folder = true;
    if (paths->open_folder >= 0) {
        path->folder = paths->open_folder;
        path->from_folder = (const char *)entry + 1;
    }
    return entry[0] == DT_REG || examine(paths, path, false);
}

static bool use_standard_input(struct paths *paths, struct path *path) {
    *path = (struct path){.kind = PATH_STANDARD_INPUT, .name = "-"};
    if (paths->standard_input_used)
        refuse(path, "standard input can be read only once");
    paths->standard_input_used = true;
    return true;
}

static bool step_in_operands(struct paths *paths, struct path *path) {
    const char *operand = paths->call->operands[paths->next_operand++];
    if (strcmp(operand, "-") == 0)
        return use_standard_input(paths, path);
    return set_name(paths, path, 0, span_cstr(operand)) ? examine(paths, path, true)
                                                        : refuse(path, strerror(ENOMEM));
}

/* PowerShell writes UTF-16, whose NULs would otherwise cut the list into paths such as ".". */
static void decode_if_wide(struct reader *list) {
    size_t mark = strlen("\xff\xfe");
    while (reader_pending(list).len < mark && reader_fill(list))
        continue;
    const char *charset = charset_from_bom(reader_pending(list), &mark);
    if (!charset || charset_extends_ascii(charset))
        return;
    while (reader_fill(list))
        continue;
    struct buf text = buf_on(list->window.arena);
    charset_decode(&text, charset, span_from(reader_pending(list), mark));
    buf_free(&list->window);
    list->window = text;
    if (text.failed)
        list->error = ENOMEM;
}

static bool open_list(struct paths *paths, struct path *path) {
    const char *name = BUF_ITEMS(&paths->call->lists, const char *)[paths->next_list++];
    bool standard = strcmp(name, "-") == 0;
    *path = (struct path){.name = name};
    if (standard && use_standard_input(paths, path) && path->kind == PATH_REFUSED)
        return true;
    int descriptor = standard ? STDIN_FILENO : open(name, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        return refuse(path, strerror(errno));
    reader_start(&paths->list, descriptor, true);
    decode_if_wide(&paths->list);
    paths->list_name = name;
    paths->nul_seen = paths->call->null_separated;
    return false;
}

/* The length of the next entry. No path holds a NUL, so a list that does is separated by them. */
static size_t find_entry(struct paths *paths) {
    for (;;) {
        span pending = reader_pending(&paths->list);
        paths->nul_seen |= !paths->list.offset && span_find_byte(pending, 0, '\0') != NO_OFFSET;
        size_t end = span_find_byte(pending, 0, paths->nul_seen ? '\0' : '\n');
        if (end != NO_OFFSET)
            return end;
        if (pending.len > PATH_MAX || !reader_fill(&paths->list))
            return pending.len;
    }
}

static bool step_in_list(struct paths *paths, struct path *path) {
    struct reader *list = &paths->list;
    size_t length = find_entry(paths);
    span pending = reader_pending(list), entry = span_sub(pending, 0, length);
    bool garbled = length > PATH_MAX || span_find_byte(entry, 0, '\0') != NO_OFFSET;
    if (!pending.len || garbled) {
        *path = (struct path){.name = paths->list_name};
        close_list(paths);
        return garbled ? refuse(path, "it is not a list of paths")
                       : list->error && refuse(path, strerror(list->error));
    }
    if (!list->offset && span_starts(entry, SPAN("\xEF\xBB\xBF")))
        entry = span_from(entry, 3);
    if (!paths->nul_seen && span_ends(entry, SPAN("\r")))
        entry.len--;
    reader_take(list, size_min(length + 1, pending.len));
    if (!entry.len)
        return false;
    return set_name(paths, path, 0, entry) ? examine(paths, path, false)
                                           : refuse(path, strerror(ENOMEM));
}

bool paths_next(struct paths *paths, struct path *path) {
    for (bool found = false; !found;) {
        if (innermost(paths))
            found = step_in_folder(paths, path);
        else if (paths->next_operand < paths->call->operand_count)
            found = step_in_operands(paths, path);
        else if (paths->list_name)
            found = step_in_list(paths, path);
        else if (paths->next_list < BUF_COUNT(&paths->call->lists, const char *))
            found = open_list(paths, path);
        else
            return false;
    }
    return true;
}

size_t paths_count(const struct invocation *call) {
    if (call->lists.len)
        return 0;
    struct paths paths;
    struct path path;
    size_t count = 0;
    paths_start(&paths, call, (struct idler){0});
    while (paths_next(&paths, &path))
        count++;
    paths_stop(&paths);
    return count;
}

bool paths_are_many(const struct invocation *call) {
    struct stat status;
    return call->operand_count != 1 || call->lists.len ||
           (stat(call->operands[0], &status) == 0 && S_ISDIR(status.st_mode));
}
