/* SCM_RIGHTS in both directions. */
#include "scanner/worker/descriptors.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

union control {
    struct cmsghdr header;
    unsigned char bytes[CMSG_SPACE(DESCRIPTORS_MAX * sizeof(int))];
};

ssize_t descriptors_receive(struct descriptors *queue, size_t most, int socket, void *room,
                            size_t size) {
    union control control;
    struct msghdr message = {.msg_iov = &(struct iovec){room, size},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    ssize_t received = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
    if (received < 0)
        return received;
    bool lost = message.msg_flags & MSG_CTRUNC;
    const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS) {
        for (size_t at = CMSG_LEN(0); at < header->cmsg_len; at += sizeof(int)) {
            int fd;
            memcpy(&fd, control.bytes + at, sizeof fd);
            lost |= queue->count >= most;
            if (lost)
                close(fd);
            else
                queue->items[queue->count++] = fd;
        }
    }
    if (lost)
        errno = EMFILE;
    return lost ? -1 : received;
}

int descriptors_take(struct descriptors *queue) {
    if (!queue->count)
        return -1;
    int fd = queue->items[0];
    memmove(queue->items, queue->items + 1, --queue->count * sizeof(int));
    return fd;
}

static struct iovec vector_of(span bytes) {
    struct iovec vector = {.iov_len = bytes.len};
    memcpy(&vector.iov_base, &bytes.ptr, sizeof vector.iov_base); /* it is only read */
    return vector;
}

ssize_t descriptors_send(struct descriptors *queue, int socket, span first, span second) {
    struct iovec vectors[] = {vector_of(first), vector_of(second)};
    struct msghdr message = {.msg_iov = vectors, .msg_iovlen = COUNT_OF(vectors)};
    union control control = {.bytes = {0}};
    size_t size = queue->count * sizeof(int);
    if (size) {
        control.header.cmsg_len = CMSG_LEN(size);
        control.header.cmsg_level = SOL_SOCKET;
        control.header.cmsg_type = SCM_RIGHTS;
        memcpy(control.bytes + CMSG_LEN(0), queue->items, size);
        message.msg_control = &control;
        message.msg_controllen = CMSG_SPACE(size);
    }
    ssize_t sent = sendmsg(socket, &message, MSG_NOSIGNAL);
    if (sent > 0)
        queue->count = 0;
    return sent;
}
