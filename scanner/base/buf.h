/* A growing run of bytes, or of structs, that its arena frees. After a failure `failed` stays set
 * and further additions are dropped, so a writer need check only once. */
#ifndef MHTSCAN_BASE_BUF_H
#define MHTSCAN_BASE_BUF_H

#include "scanner/base/arena.h"

struct buf {
    struct arena *arena;
    unsigned char *ptr;
    size_t len;
    size_t capacity;
    bool failed;
    bool lodged; /* in the room that the arena started with */
};

static inline struct buf buf_on(struct arena *arena) {
    return (struct buf){.arena = arena};
}

/* The same for one that is sure to be used: it starts with `size` bytes of the arena's first room.
 */
static inline struct buf buf_with_room(struct arena *arena, size_t size) {
    unsigned char *room = arena_lodge(arena, size);
    return (struct buf){arena, room, 0, room ? size : 0, false, room != NULL};
}

static inline span buf_span(const struct buf *buf) {
    return buf->ptr ? span_of(buf->ptr, buf->len) : SPAN("");
}

unsigned char *buf_grow(struct buf *buf, size_t more);

/* Room for `more` bytes after `len`, or NULL. The caller adds what it wrote to `len`. */
static inline unsigned char *buf_reserve(struct buf *buf, size_t more) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): with any capacity, there is a pointer
    return more < buf->capacity - buf->len ? buf->ptr + buf->len : buf_grow(buf, more);
}

static inline void buf_add(struct buf *buf, span bytes) {
    unsigned char *room = bytes.len ? buf_reserve(buf, bytes.len) : NULL;
    if (room) {
        memcpy(room, bytes.ptr, bytes.len);
        buf->len += bytes.len;
    }
}

static inline void buf_add_byte(struct buf *buf, unsigned char byte) {
    unsigned char *room = buf_reserve(buf, 1);
    if (room) {
        *room = byte;
        buf->len++;
    }
}

/* As UTF-8. A surrogate or a value past U+10FFFF becomes U+FFFD. */
void buf_add_code_point(struct buf *buf, uint32_t code_point);
void buf_add_hex(struct buf *buf, span bytes);
void buf_printf(struct buf *buf, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Gives the memory back before the arena goes. The buffer can be used again. */
static inline void buf_free(struct buf *buf) {
    if (buf->ptr && !buf->lodged)
        arena_release(buf->arena, buf->ptr);
    *buf = buf_on(buf->arena);
}
/* Gives the bytes, which last as long as the arena, and ends the use of the buffer. A short one
 * gives up its spare room. */
span buf_keep(struct buf *buf);

/* A buffer as an array. BUF_PUSH gives a zeroed item or NULL, and may move the others. */
static inline void *buf_push(struct buf *buf, size_t size) {
    unsigned char *room = buf_reserve(buf, size);
    if (!room)
        return NULL;
    buf->len += size;
    return memset(room, 0, size);
}

/* As qsort, for any array. */
void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

static inline void buf_sort(struct buf *buf, size_t size,
                            int (*compare)(const void *, const void *)) {
    if (buf->len > size)
        sort_items(buf->ptr, buf->len / size, size, compare);
}
#define BUF_PUSH(buf, type) ((type *)buf_push(buf, sizeof(type)))
#define BUF_ITEMS(buf, type) ((type *)(void *)(buf)->ptr)
#define BUF_COUNT(buf, type) ((buf)->len / sizeof(type))
/* Points `item` at each in turn. The buffer must not grow meanwhile. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH(type, item, buf)                                                                  \
    for (typeof(type) *item = BUF_ITEMS(buf, type),                                                \
                      *item##_end = item ? item + BUF_COUNT(buf, type) : item;                     \
         item != item##_end; item++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
