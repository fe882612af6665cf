#include "scanner/base/buf.h"

#include <stdio.h>
#include <stdlib.h>
#include <unicode/utf8.h>

unsigned char *buf_grow(struct buf *buf, size_t more) {
    if (buf->failed)
        return NULL;
    size_t needed = size_add(size_add(buf->len, more), 1);
    /* Room to spare keeps growth linear, but must not be what breaks the budget. */
    size_t spare = size_min(size_max(buf->capacity, 128), buf->arena->budget->memory_left / 2);
    size_t capacity = size_max(needed, size_add(buf->capacity, spare));
    unsigned char *lodging = buf->ptr && !buf->lodged ? NULL : arena_lodge(buf->arena, capacity);
    unsigned char *ptr =
        lodging ? lodging : arena_resize(buf->arena, buf->lodged ? NULL : buf->ptr, capacity);
    if (!ptr) {
        buf->failed = true;
        buf->capacity = buf->len;
        return NULL;
    }
    if (buf->ptr && buf->lodged)
        memcpy(ptr, buf->ptr, buf->len);
    buf->lodged = lodging != NULL;
    buf->ptr = ptr;
    buf->capacity = capacity;
    return ptr + buf->len;
}

void buf_add_code_point(struct buf *buf, uint32_t code_point) {
    unsigned char *room = buf_reserve(buf, U8_MAX_LENGTH);
    if (!room)
        return;
    if (code_point > 0x10ffff || U_IS_SURROGATE(code_point))
        code_point = 0xfffd;
    size_t len = 0;
    U8_APPEND_UNSAFE(room, len, code_point);
    buf->len += len;
}

void buf_add_hex(struct buf *buf, span bytes) {
    unsigned char *room = buf_reserve(buf, size_mul(bytes.len, 2));
    if (!room)
        return;
    copy_as_hex(room, bytes);
    buf->len += 2 * bytes.len;
}

void buf_printf(struct buf *buf, const char *format, ...) {
    for (size_t size = 128;;) {
        char *room = (char *)buf_reserve(buf, size);
        if (!room)
            return;
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(room, size, format, arguments);
        va_end(arguments);
        if (length < 0)
            return;
        if ((size_t)length < size) {
            buf->len += (size_t)length;
            return;
        }
        size = (size_t)length + 1;
    }
}

span buf_keep(struct buf *buf) {
    enum { SHORT = 128 };
    if (!buf->ptr || buf->lodged || buf->len > SHORT)
        return buf_span(buf);
    span copy = arena_copy(buf->arena, buf_span(buf));
    buf_free(buf);
    return copy.ptr ? copy : buf_span(buf);
}

void sort_items(void *items, size_t count, size_t size,
                int (*compare)(const void *, const void *)) {
    /* Most lists are short and nearly in order, and qsort takes long to start. */
    enum { FEW_MOVES = 64 };
    unsigned char *first = items, held[128];
    size_t moves = size <= sizeof held ? 0 : FEW_MOVES;
    for (size_t next = 1; next < count; next++) {
        size_t at = next;
        for (; at && compare(first + (at - 1) * size, first + next * size) > 0; at--) {
            if (++moves > FEW_MOVES) {
                qsort(items, count, size, compare);
                return;
            }
        }
        if (at == next)
            continue;
        memcpy(held, first + next * size, size);
        memmove(first + (at + 1) * size, first + at * size, (next - at) * size);
        memcpy(first + at * size, held, size);
    }
}
