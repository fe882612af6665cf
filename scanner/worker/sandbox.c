/* The seccomp allow-list and the resource limits of a worker. */
#include "scanner/worker/sandbox.h"

#include "scanner/base/span.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A sanitizer's report needs standard error. */
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define KEEPS_STDERR 1
#endif
#endif
#ifdef __SANITIZE_ADDRESS__
#define KEEPS_STDERR 1
#endif
#ifndef KEEPS_STDERR
#define KEEPS_STDERR 0
#endif

static void close_between(unsigned first, unsigned last) {
    if (first > last || close_range(first, last, 0) == 0)
        return;
    /* Linux before 5.9. */
    for (size_t fd = first, end = size_min(last, (size_t)sysconf(_SC_OPEN_MAX)); fd <= end; fd++)
        close((int)fd);
}

void sandbox_detach(int socket) {
    for (int number = 1; number < SIGSYS; number++)
        if (!KEEPS_STDERR || number != SIGSEGV)
            signal(number, SIG_DFL);
    /* A signal to the whole process group must not end the jobs that the parent is draining. */
    signal(SIGHUP, SIG_IGN);
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);

    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fd != socket && !(KEEPS_STDERR && fd == STDERR_FILENO))
            close(fd);
    if (socket > STDERR_FILENO)
        close_between(STDERR_FILENO + 1, (unsigned)socket - 1);
    close_between((unsigned)size_max((size_t)socket, STDERR_FILENO) + 1, ~0U);
}

/* The limit is counted from here, because a sanitizer or a busy daemon has mapped a lot. */
static size_t address_space_in_use(void) {
    char text[32] = "";
    int fd = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return (size_t)1 << 30;
    ssize_t size = read(fd, text, sizeof text - 1);
    close(fd);
    return size > 0 ? size_mul(strtoul(text, NULL, 10), (size_t)getpagesize()) : (size_t)1 << 30;
}

static bool limit_resources(struct sandbox *sandbox, size_t memory) {
    struct rlimit inherited;
    if (getrlimit(RLIMIT_AS, &inherited) != 0)
        return false;
    sandbox->base = address_space_in_use();
    sandbox->ceiling = size_min(size_add(sandbox->base, memory), inherited.rlim_cur);
    sandbox->limit = sandbox->ceiling;
    /* Without its capabilities, root cannot raise the limits again. */
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {{0}};
    syscall(SYS_capset, &header, none);
    return setrlimit(RLIMIT_AS, &(struct rlimit){sandbox->ceiling, sandbox->ceiling}) == 0 &&
           setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0;
}

static void allow_stack(size_t size) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < size)
        setrlimit(RLIMIT_STACK,
                  &(struct rlimit){size < limit.rlim_max ? size : limit.rlim_max, limit.rlim_max});
}

static int add_rules(scmp_filter_ctx filter, int socket) {
    /* mprotect is for PCRE2's JIT, and sigaltstack for AddressSanitizer. */
    static const int unconditional[] = {
        SCMP_SYS(pread64),        SCMP_SYS(close),         SCMP_SYS(brk),
        SCMP_SYS(munmap),         SCMP_SYS(mremap),        SCMP_SYS(mprotect),
        SCMP_SYS(madvise),        SCMP_SYS(clock_gettime), SCMP_SYS(gettimeofday),
        SCMP_SYS(getrandom),      SCMP_SYS(futex),         SCMP_SYS(sched_yield),
        SCMP_SYS(getpid),         SCMP_SYS(gettid),        SCMP_SYS(rt_sigreturn),
        SCMP_SYS(rt_sigprocmask), SCMP_SYS(exit_group),    SCMP_SYS(restart_syscall),
        SCMP_SYS(sigaltstack),    SCMP_SYS(poll),          SCMP_SYS(ppoll),
    };
    const struct {
        int call;
        struct scmp_arg_cmp test;
    } conditional[] = {
        {SCMP_SYS(recvmsg), {0, SCMP_CMP_EQ, (scmp_datum_t)socket, 0}},
        {SCMP_SYS(write), {0, SCMP_CMP_EQ, (scmp_datum_t)socket, 0}},
        {SCMP_SYS(write), {0, SCMP_CMP_EQ, (scmp_datum_t)(KEEPS_STDERR ? 2 : socket), 0}},
        /* A shared mapping could change a file that was handed over open for writing. */
        {SCMP_SYS(mmap), {3, SCMP_CMP_MASKED_EQ, MAP_SHARED, 0}},
        {SCMP_SYS(mmap2), {3, SCMP_CMP_MASKED_EQ, MAP_SHARED, 0}},
        {SCMP_SYS(prlimit64), {0, SCMP_CMP_EQ, 0, 0}},
        {SCMP_SYS(tgkill), {0, SCMP_CMP_EQ, (scmp_datum_t)getpid(), 0}},
    };
    int error = 0;
    for (size_t i = 0; i < COUNT_OF(unconditional) && !error; i++)
        error = seccomp_rule_add(filter, SCMP_ACT_ALLOW, unconditional[i], 0);
    for (size_t i = 0; i < COUNT_OF(conditional) && !error; i++)
        error = seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, conditional[i].call, 1,
                                       &conditional[i].test);
    return error;
}

bool sandbox_enter(struct sandbox *sandbox, int socket, size_t memory, size_t stack) {
    allow_stack(stack);
    if (!limit_resources(sandbox, memory))
        return false;
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    int error = filter ? add_rules(filter, socket) : -ENOMEM;
    if (!error)
        error = seccomp_load(filter);
    seccomp_release(filter);
    errno = -error;
    return !error;
}

void sandbox_allow_memory(struct sandbox *sandbox, size_t memory) {
    /* In coarse steps, so that a run of small jobs makes no system call. */
    const size_t step = 64 << 20;
    size_t limit = size_min(size_add(sandbox->base, memory | (step - 1)), sandbox->ceiling);
    if (limit != sandbox->limit &&
        setrlimit(RLIMIT_AS, &(struct rlimit){limit, sandbox->ceiling}) == 0)
        sandbox->limit = limit;
}
