/* Drops root, sizes the process and reports to systemd. */
#include "scanner/daemon/process.h"

#include <errno.h>
#include <grp.h>
#include <malloc.h>
#include <pwd.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

bool process_choose_account(struct account *account, const char *name, struct buf *errors) {
    *account = (struct account){.user = (uid_t)-1, .group = (gid_t)-1};
    if (!name && geteuid() != 0)
        return true;
    if (!name)
        name = getpwnam("mhtscan") ? "mhtscan" : "nobody";
    const struct passwd *entry = getpwnam(name);
    if (!entry) {
        buf_printf(errors, "there is no user named %s\n", name);
        return false;
    }
    if (entry->pw_uid == geteuid())
        return true;
    *account = (struct account){name, entry->pw_uid, entry->pw_gid};
    if (geteuid() == 0 && setegid(account->group) == 0)
        return true;
    buf_printf(errors, "only root can change to the user %s\n", name);
    return false;
}

bool process_become(const struct account *account, struct buf *errors) {
    if (account->name && (initgroups(account->name, account->group) != 0 ||
                          setgid(account->group) != 0 || setuid(account->user) != 0)) {
        buf_printf(errors, "cannot change to the user %s: %s\n", account->name, strerror(errno));
        return false;
    }
    prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
    return true;
}

bool process_find_group(const char *name, gid_t *group, struct buf *errors) {
    const struct group *entry = getgrnam(name);
    if (entry)
        *group = entry->gr_gid;
    else
        buf_printf(errors, "there is no group named %s\n", name);
    return entry != NULL;
}

bool process_can_read(const char *path) {
    return access(path, R_OK) == 0;
}

size_t process_tune(size_t workers) {
    signal(SIGPIPE, SIG_IGN);
    /* Ordinary messages reuse the heap; a large one goes back to the system when it is done. */
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);

    struct rlimit files = {1024, 1024};
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 &&
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max}) == 0)
        files.rlim_cur = files.rlim_max;
    /* A reload needs a second set of workers, and a connection may hold a file. */
    size_t reserved = 32 + 4 * workers;
    return files.rlim_cur > reserved + 32 ? (files.rlim_cur - reserved) / 2 : 16;
}

void process_notify(const char *state) {
    span path = span_cstr(getenv("NOTIFY_SOCKET"));
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!path.len || path.len >= sizeof address.sun_path)
        return;
    memcpy(address.sun_path, path.ptr, path.len);
    if (path.ptr[0] == '@')
        address.sun_path[0] = '\0';
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return;
    sendto(fd, state, strlen(state), MSG_DONTWAIT, (const struct sockaddr *)&address,
           (socklen_t)(offsetof(struct sockaddr_un, sun_path) + path.len));
    close(fd);
}
