#include "scanner/worker/write_fully.h"

#include <errno.h>
#include <unistd.h>

bool write_fully(int descriptor, span bytes) {
    while (bytes.len) {
        ssize_t written = write(descriptor, bytes.ptr, bytes.len);
        if (written < 0 && errno != EINTR)
            return false;
        bytes = span_from(bytes, written < 0 ? 0 : (size_t)written);
    }
    return true;
}
