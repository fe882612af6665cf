/* The worker pool and its sandbox. An input that begins with "!" tells the worker to misbehave. */
#include "scanner/worker/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#define MAIL "Subject: a\r\nContent-Type: text/plain\r\n\r\nHello.\r\n"

enum { SHRINKING_SIZE = 1 << 20, MAX_DESCRIPTOR = 256 };

struct task {
    struct job job;
    size_t answers;
    unsigned gap_reasons;
    bool abandoned;
    char output[400];
};

static const struct scan_options options = {
    .mode = MODE_VALIDATE,
    .limits = {.input = 1 << 30, .depth = 32, .header_field = 1 << 10, .seconds = 1}};
static const struct render_options render = {.format = FORMAT_JSON, .fail_level = LEVEL_ERROR};

static void add_attempt(struct buf *out, const char *what, long result) {
    buf_printf(out, "%s:%s ", what, result >= 0 ? "done" : errno == EPERM ? "refused" : "failed");
}

static int open_descriptors(int *last) {
    int count = 0;
    for (int fd = 0; fd < MAX_DESCRIPTOR; fd++) {
        if (fd != STDERR_FILENO && (pread(fd, &(char){0}, 1, 0) >= 0 || errno != EBADF)) {
            count++;
            *last = fd;
        }
    }
    return count;
}

static void try_to_leave(struct buf *out) {
    char *const no_words[] = {NULL};
    int own_socket = -1;
    add_attempt(out, "open", open("/dev/null", O_RDONLY));
    add_attempt(out, "stat", stat("/", &(struct stat){0}));
    add_attempt(out, "socket", socket(AF_UNIX, SOCK_STREAM, 0));
    add_attempt(out, "exec", execve("/bin/true", no_words, no_words));
    add_attempt(out, "fork", fork());
    add_attempt(out, "signal", kill(getpid(), 0));
    void *shared = mmap(NULL, 1, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    add_attempt(out, "share", shared == MAP_FAILED ? -1 : 0);
    void *huge = mmap(NULL, (size_t)1 << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    add_attempt(out, "gigabyte", huge == MAP_FAILED ? -1 : 0);
    buf_printf(out, "descriptors:%d", open_descriptors(&own_socket));
}

static void send_frame(struct wire_frame frame) {
    int own_socket = -1;
    open_descriptors(&own_socket);
    if (write(own_socket, &frame, sizeof frame) < 0)
        _exit(EXIT_FAILURE);
    for (;;)
        sched_yield();
}

static const struct report *work(void *context, struct scanner *scanner,
                                 const struct scan_input *input, struct buf *out) {
    span order = input->bytes;
    if (span_eq(order, SPAN("!die")))
        raise(SIGKILL);
    while (span_eq(order, SPAN("!hang")))
        sched_yield();
    if (span_eq(order, SPAN("!huge-frame")))
        send_frame((struct wire_frame){FRAME_ANSWER, SIZE_MAX, 2});
    if (span_eq(order, SPAN("!empty-answer")))
        send_frame((struct wire_frame){FRAME_ANSWER, 0, 0});
    if (span_eq(order, SPAN("!unasked-part")))
        send_frame((struct wire_frame){FRAME_PART, 0, 0});
    if (span_starts(order, SPAN("!wait"))) {
        volatile int *stage = context;
        for (*stage = 1; *stage == 1;)
            sched_yield();
    }
    if (span_eq(order, SPAN("!leave")))
        try_to_leave(out);
    else
        buf_printf(out, "%.*s %zu %c", (int)input->path.len, input->path.ptr, order.len,
                   span_at(order, order.len - 1));
    return scanner_run(scanner, input, &options, NULL);
}

static void on_done(struct job *job, const struct job_result *result) {
    struct task *task = job->context;
    task->answers++;
    task->gap_reasons = result->gap_reasons;
    task->abandoned = result->abandoned;
    snprintf(task->output, sizeof task->output, "%.*s", (int)result->output.len,
             result->output.ptr);
}

static void prepare(struct task *task, span bytes) {
    *task = (struct task){.job = {.input = {.bytes = bytes, .path = SPAN("in")},
                                  .options = &options,
                                  .render = &render,
                                  .done = on_done,
                                  .context = task}};
}

static void prepare_file(struct task *task, int descriptor, size_t offset, size_t length) {
    prepare(task, NO_SPAN);
    task->job.descriptor = descriptor;
    task->job.offset = offset;
    task->job.length = length;
}

static struct pool *start(size_t workers, void *context) {
    struct pool *pool = pool_new(&(struct pool_settings){
        .limits = options.limits, .workers = workers, .work = work, .context = context});
    assert_non_null(pool);
    return pool;
}

static size_t finish(struct pool *pool) {
    while (pool_pending(pool))
        pool_work(pool, true);
    size_t losses = pool_losses(pool);
    pool_free(pool);
    return losses;
}

/* Gives the number of workers lost. */
static size_t run(struct task *tasks, size_t count, size_t workers) {
    struct pool *pool = start(workers, NULL);
    for (size_t i = 0; i < count; i++) {
        while (!pool_has_room(pool))
            pool_work(pool, true);
        pool_submit(pool, &tasks[i].job);
    }
    size_t losses = finish(pool);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(tasks[i].answers, 1);
    return losses;
}

static int file_of(span start_of_file, size_t size) {
    int fd = memfd_create("input", 0);
    assert_true(write(fd, start_of_file.ptr, start_of_file.len) >= 0);
    assert_int_equal(pwrite(fd, "z", 1, (off_t)size - 1), 1);
    return fd;
}

static void a_worker_cannot_leave_its_sandbox(void **) {
    int inherited = file_of(SPAN(""), 1);
    struct task task;
    prepare(&task, SPAN("!leave"));
    assert_int_equal(run(&task, 1, 1), 0);
    assert_string_equal(task.output, "open:refused stat:refused socket:refused exec:refused "
                                     "fork:refused signal:refused share:refused gigabyte:failed "
                                     "descriptors:1");
    close(inherited);
}

static void a_worker_killed_in_a_batch_costs_one_report(void **) {
    enum { COUNT = 600, PERIOD = 97 };
    static struct task tasks[COUNT];
    int fd = file_of(SPAN(MAIL), 100);
    for (size_t workers = 1; workers <= 3; workers++) {
        for (size_t i = 0; i < COUNT; i++) {
            if (i % PERIOD < 2)
                prepare(&tasks[i], SPAN("!die"));
            else if (i % 2)
                prepare_file(&tasks[i], fd, 0, 100);
            else
                prepare(&tasks[i], SPAN(MAIL));
        }
        assert_int_equal(run(tasks, COUNT, workers), 2 * (COUNT / PERIOD + 1));
        for (size_t i = 0; i < COUNT; i++) {
            assert_int_equal(tasks[i].abandoned, i % PERIOD < 2);
            if (tasks[i].abandoned)
                assert_int_equal(tasks[i].gap_reasons, 1 << GAP_INTERNAL);
            else
                assert_string_equal(tasks[i].output, i % 2 ? "in 100 z" : "in 48 \n");
        }
    }
    close(fd);
}

static void assert_only_the_second_fails(span order, enum gap_reason reason) {
    struct task tasks[3];
    prepare(&tasks[0], SPAN(MAIL));
    prepare(&tasks[1], order);
    prepare(&tasks[2], SPAN(MAIL));
    assert_int_equal(run(tasks, COUNT_OF(tasks), 1), 1);
    assert_true(!tasks[0].abandoned && tasks[1].abandoned && !tasks[2].abandoned);
    assert_int_equal(tasks[1].gap_reasons, 1U << reason);
}

static void a_hang_is_a_time_limit(void **) {
    assert_only_the_second_fails(SPAN("!hang"), GAP_LIMIT);
}

static void a_worker_that_talks_nonsense_is_replaced(void **) {
    assert_only_the_second_fails(SPAN("!huge-frame"), GAP_INTERNAL);
    assert_only_the_second_fails(SPAN("!empty-answer"), GAP_INTERNAL);
    assert_only_the_second_fails(SPAN("!unasked-part"), GAP_INTERNAL);
}

static void inputs_of_any_size_arrive_whole(void **) {
    enum { SIZE = 5 << 20 };
    static const size_t lengths[] = {1, 32 << 10, (32 << 10) + 1, (128 << 10) + 1, SIZE - 1, 7};
    int fd = file_of(SPAN(""), SIZE);
    void *start_of_file = mmap(NULL, SIZE, PROT_READ, MAP_PRIVATE, fd, 0);
    struct task tasks[2 * COUNT_OF(lengths)];
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        prepare(&tasks[2 * i], span_from(span_of(start_of_file, SIZE), SIZE - lengths[i]));
        prepare_file(&tasks[2 * i + 1], fd, SIZE - lengths[i], lengths[i]);
    }
    assert_int_equal(run(tasks, COUNT_OF(tasks), 1), 0);
    for (size_t i = 0; i < COUNT_OF(tasks); i++) {
        char expected[40];
        snprintf(expected, sizeof expected, "in %zu z", lengths[i / 2]);
        assert_string_equal(tasks[i].output, expected);
    }
    munmap(start_of_file, SIZE);
    close(fd);
}

static void a_file_that_shrinks_is_unreadable(void **) {
    void *page = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    volatile int *stage = page;
    int fd = file_of(SPAN("!wait"), SHRINKING_SIZE);
    struct task mapped, copied;
    prepare_file(&mapped, fd, 0, SHRINKING_SIZE);
    prepare_file(&copied, fd, 0, 100);
    struct pool *pool = start(1, page);
    pool_submit(pool, &mapped.job);
    pool_submit(pool, &copied.job);
    pool_send(pool);
    while (*stage != 1)
        usleep(1000);
    assert_int_equal(ftruncate(fd, 10), 0);
    *stage = 2;
    assert_int_equal(finish(pool), 1);
    assert_int_equal(mapped.gap_reasons, 1 << GAP_UNREADABLE);
    assert_int_equal(copied.gap_reasons, 1 << GAP_UNREADABLE);
    munmap(page, sizeof(int));
    close(fd);
}

static void check_names(struct job *job, const struct job_result *result) {
    *(size_t *)job->context += 1;
    assert_true(result->verdict <= VERDICT_DANGEROUS && result->severity <= SEVERITY_CRITICAL);
    for (size_t i = 0; i < GAP_REASONS; i++)
        for (size_t at = 0; at < result->gap_kinds[i].len; at++)
            assert_in_range(result->gap_kinds[i].ptr[at], '-', 'z');
}

static void a_damaged_summary_is_refused_or_harmless(void **) {
    struct budget budget;
    budget_start_unlimited(&budget);
    struct arena arena = arena_on(&budget);
    struct buf out = buf_on(&arena);
    wire_add_failure(&out, &(struct job){.options = &(struct scan_options){0}},
                     (struct scan_failure){GAP_LIMIT, "a kind\n", "Why."});
    span summary = span_from(buf_span(&out), sizeof(struct wire_frame));
    size_t delivered = 0;
    struct job job = {.done = check_names, .context = &delivered};
    for (size_t length = 0; length <= summary.len; length++)
        wire_deliver_answer(&job, NO_SPAN, span_sub(summary, 0, length));
    assert_int_equal(delivered, 1);
    for (size_t at = sizeof(struct wire_frame); at < out.len; at++) {
        for (size_t value = 0; value < 256; value++) {
            out.ptr[at]++;
            wire_deliver_answer(&job, NO_SPAN, summary);
        }
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worker_cannot_leave_its_sandbox),
        cmocka_unit_test(a_worker_killed_in_a_batch_costs_one_report),
        cmocka_unit_test(a_hang_is_a_time_limit),
        cmocka_unit_test(a_worker_that_talks_nonsense_is_replaced),
        cmocka_unit_test(inputs_of_any_size_arrive_whole),
        cmocka_unit_test(a_file_that_shrinks_is_unreadable),
        cmocka_unit_test(a_damaged_summary_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
