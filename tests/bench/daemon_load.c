/* The load client of daemon.py. It replays prepared requests over a Unix socket, one connection
 * each, so that it takes little of the processors that it shares with the server.
 *
 *     daemon_load SOCKET CLIENTS COUNT REQUESTS
 *
 * In the file REQUESTS, each has a 32-bit big-endian length before it. For each of the COUNT that
 * are sent, it prints the nanoseconds at its start and its end, and the reply's first bytes in hex.
 */
#include "scanner/base/budget.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { MAX_CLIENTS = 256 };

struct exchange {
    span request;
    uint64_t began_ns, ended_ns;
    size_t kept;
    unsigned char reply[400];
};

static struct sockaddr_un address = {.sun_family = AF_UNIX};
static struct exchange *exchanges;
static size_t count;
static atomic_size_t taken;

static void require(bool done, const char *what) {
    if (!done) {
        perror(what);
        exit(EXIT_FAILURE);
    }
}

static void converse(struct exchange *exchange) {
    exchange->began_ns = clock_ns();
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    require(fd >= 0 && connect(fd, (const struct sockaddr *)&address, sizeof address) == 0,
            "connect");
    span request = exchange->request;
    require(send(fd, request.ptr, request.len, MSG_NOSIGNAL) == (ssize_t)request.len, "send");
    unsigned char room[64 << 10];
    for (ssize_t got; (got = read(fd, room, sizeof room)) > 0;) {
        size_t size = size_min((size_t)got, sizeof exchange->reply - exchange->kept);
        memcpy(exchange->reply + exchange->kept, room, size);
        exchange->kept += size;
    }
    close(fd);
    exchange->ended_ns = clock_ns();
}

static void *run_client(void *unused) {
    for (size_t next; (next = taken++) < count;)
        converse(&exchanges[next]);
    return unused;
}

static void load_requests(const char *path) {
    int fd = open(path, O_RDONLY);
    require(fd >= 0, path);
    size_t size = (size_t)lseek(fd, 0, SEEK_END);
    void *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0);
    exchanges = calloc(count, sizeof *exchanges);
    require(start != MAP_FAILED && exchanges, path);
    span all = span_of(start, size);
    for (size_t i = 0, at = 0; i < count; i++) {
        exchanges[i].request = span_sub(all, at + sizeof(uint32_t), span_be32(all, at));
        at = (at + sizeof(uint32_t) + exchanges[i].request.len) % size;
    }
}

int main(int word_count, char **words) {
    if (word_count != 5) {
        fputs("usage: daemon_load SOCKET CLIENTS COUNT REQUESTS\n", stderr);
        return EXIT_FAILURE;
    }
    snprintf(address.sun_path, sizeof address.sun_path, "%s", words[1]);
    size_t clients = size_min(strtoul(words[2], NULL, 10), MAX_CLIENTS);
    count = strtoul(words[3], NULL, 10);
    load_requests(words[4]);
    pthread_t threads[MAX_CLIENTS];
    for (size_t i = 0; i < clients; i++)
        require(pthread_create(&threads[i], NULL, run_client, NULL) == 0, "pthread_create");
    for (size_t i = 0; i < clients; i++)
        pthread_join(threads[i], NULL);
    for (const struct exchange *each = exchanges; each < exchanges + count; each++) {
        printf("%" PRIu64 " %" PRIu64 " ", each->began_ns, each->ended_ns);
        for (size_t at = 0; at < each->kept; at++)
            printf("%02x", each->reply[at]);
        putchar('\n');
    }
    return EXIT_SUCCESS;
}
