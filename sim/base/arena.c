#include "base/arena.h"

#include <stdalign.h>
#include <string.h>

#include "base/memory.h"
#include "base/min_max.h"

/* Many arenas stay small, so the first blocks are small and the later ones are larger. */
enum {
    FIRST_BLOCK_BYTES = 1024,
    LARGEST_BLOCK_BYTES = 16 * 1024,
};

void *arena_new(Arena *arena, size_t size_bytes) {
    const size_t alignment = alignof(max_align_t);
    size_bytes = (MAX(size_bytes, 1) + alignment - 1) / alignment * alignment;
    if (size_bytes > arena->left_bytes) {
        const size_t usual_bytes = CLAMP(arena->size_bytes, FIRST_BLOCK_BYTES, LARGEST_BLOCK_BYTES);
        arena->left_bytes = MAX(size_bytes, usual_bytes);
        arena->next = memory_new(arena->left_bytes);
        array_push(&arena->blocks, arena->next);
    }
    void *piece = arena->next;
    arena->next += size_bytes;
    arena->left_bytes -= size_bytes;
    arena->size_bytes += size_bytes;
    return piece;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size_bytes) {
    void *copy = arena_new(arena, size_bytes);
    return size_bytes ? memcpy(copy, bytes, size_bytes) : copy;
}

char *arena_string(Arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text) + 1);
}

char *arena_format(Arena *arena, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    return text_keep(arena, &text);
}

char *text_keep(Arena *arena, Text *text) {
    char *kept = arena_string(arena, text_string(text));
    array_free(text);
    return kept;
}

void arena_free(Arena *arena) {
    ARRAY_EACH (void *, block, &arena->blocks) {
        free(*block);
    }
    array_free(&arena->blocks);
    *arena = (Arena){0};
}
