#include "scanner/base/arena.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* A first chunk is small, so that glibc serves it from its quickest cache. */
enum { FIRST_CHUNK = 992, LARGEST_CHUNK = 65536 };

struct arena_block {
    struct arena_block *next, *previous;
    size_t size;
    max_align_t data[];
};

static struct arena_block *block_of(void *data) {
    return (struct arena_block *)(void *)((char *)data - offsetof(struct arena_block, data));
}

void *arena_resize(struct arena *arena, void *block, size_t size) {
    struct budget *budget = arena->budget;
    struct arena_block *old = block ? block_of(block) : NULL;
    size_t available = size_add(budget->memory_left, old ? old->size : 0);
    size_t total = size_add(size, sizeof *old);
    if (total > available || total > PTRDIFF_MAX) {
        budget->out_of_memory = true;
        return NULL;
    }
    int error_before = errno;
    struct arena_block *fresh = old ? realloc(old, total) : malloc(total);
    if (!fresh) {
        budget->allocation_failed = true;
        return NULL;
    }
    errno = error_before; /* malloc may have succeeded at its second try */
    if (!block)
        *fresh = (struct arena_block){.next = arena->blocks};
    fresh->size = total;
    *(fresh->previous ? &fresh->previous->next : &arena->blocks) = fresh;
    if (fresh->next)
        fresh->next->previous = fresh;
    budget->memory_left = available - total;
    return fresh->data;
}

static void free_block(struct budget *budget, struct arena_block *block) {
    budget->memory_left = size_add(budget->memory_left, block->size);
    free(block);
}

void arena_release(struct arena *arena, void *block) {
    if (!block)
        return;
    struct arena_block *old = block_of(block);
    *(old->previous ? &old->previous->next : &arena->blocks) = old->next;
    if (old->next)
        old->next->previous = old->previous;
    free_block(arena->budget, old);
}

void arena_free_blocks(struct arena *arena) {
    for (struct arena_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free_block(arena->budget, block);
    }
}

unsigned char *arena_bytes_elsewhere(struct arena *arena, size_t size) {
    if (size_add(size, 1) > LARGEST_IN_CHUNK)
        return arena_resize(arena, NULL, size);
    size_t least = size + alignof(max_align_t);
    size_t chunk_size = size_max(arena->chunk_size ? arena->chunk_size * 8 : FIRST_CHUNK, least);
    chunk_size = size_min(chunk_size, LARGEST_CHUNK);
    unsigned char *chunk = arena_resize(arena, NULL, chunk_size);
    if (!chunk)
        return NULL;
    arena->next = chunk;
    arena->left = arena->chunk_size = chunk_size;
    return arena_from_chunk(arena, size);
}

void *arena_alloc(struct arena *arena, size_t size) {
    void *bytes = arena_bytes(arena, size);
    return bytes ? memset(bytes, 0, size) : NULL;
}

static unsigned char *terminated_room(struct arena *arena, span text) {
    unsigned char *room = text.ptr ? arena_bytes(arena, size_add(text.len, 1)) : NULL;
    if (room)
        room[text.len] = 0;
    return room;
}

span arena_copy(struct arena *arena, span text) {
    unsigned char *copy = terminated_room(arena, text);
    return copy ? span_of(memcpy(copy, text.ptr, text.len), text.len) : NO_SPAN;
}

span arena_lower(struct arena *arena, span text) {
    unsigned char *copy = terminated_room(arena, text);
    if (!copy)
        return NO_SPAN;
    copy_lowered(copy, text);
    return span_of(copy, text.len);
}

/* The text of the conversion at `*format`, which moves past it. Absent for any but the usual. */
static span convert(const char **format, va_list *arguments, unsigned char digits[DECIMAL_SIZE]) {
    const char *mark = *format;
    if (mark[1] == 's') {
        *format += 2;
        return span_cstr(va_arg(*arguments, const char *));
    }
    if (mark[1] == 'z' && mark[2] == 'u') {
        *format += 3;
        return span_decimal(digits, va_arg(*arguments, size_t));
    }
    if (mark[1] == 'd') {
        *format += 2;
        int number = va_arg(*arguments, int);
        return number < 0 ? NO_SPAN : span_decimal(digits, (size_t)number);
    }
    return NO_SPAN;
}

/* vsnprintf takes long to start, and most formats only join strings and counts. Gives -1 for any
 * other, and if the result does not fit. */
static int join(char *out, size_t size, const char *format, va_list *arguments) {
    unsigned char digits[DECIMAL_SIZE];
    size_t len = 0;
    while (*format) {
        const char *start = format;
        span piece = *format == '%'
                         ? convert(&format, arguments, digits)
                         : span_of(start, (size_t)((format = strchrnul(start, '%')) - start));
        if (!piece.ptr || piece.len >= size - len)
            return -1;
        memcpy(out + len, piece.ptr, piece.len);
        len += piece.len;
    }
    return (int)len;
}

span arena_vprintf(struct arena *arena, const char *format, va_list arguments) {
    char usual[512];
    va_list first, second;
    va_copy(first, arguments);
    va_copy(second, arguments);
    int length = join(usual, sizeof usual, format, &first);
    if (length < 0)
        length = vsnprintf(usual, sizeof usual, format, second);
    va_end(first);
    va_end(second);
    if (length < 0)
        return NO_SPAN;
    size_t len = (size_t)length;
    if (len < sizeof usual)
        return arena_copy(arena, span_of(usual, len));
    char *text = (char *)arena_bytes(arena, len + 1);
    if (!text)
        return NO_SPAN;
    vsnprintf(text, len + 1, format, arguments);
    return span_of(text, len);
}

span arena_printf(struct arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    span text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}
