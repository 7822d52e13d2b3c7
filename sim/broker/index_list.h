/* A circular, doubly linked list of the items of a pool. The links are indices, and any item can be
 * removed in constant time. A zeroed list is empty. It owns nothing. */
#pragma once

#include "base/containers/pool.h"
#include "base/typed_id.h"

typedef struct {
    uint32_t previous;
    uint32_t next;
} IndexListLink;

typedef struct {
    uint32_t first;
    uint32_t count;
} IndexList;

/* Says which member of a pool's items holds the links. It is valid until the pool grows. */
typedef struct {
    char *first;
    size_t stride_bytes;
} IndexListLinks;

#define INDEX_LIST_LINKS(pool, member)                                                             \
    ((IndexListLinks){(char *)&(pool)->slots.items->member, sizeof *(pool)->slots.items})

static inline IndexListLink *index_list_link(IndexListLinks links, uint32_t index) {
    return (IndexListLink *)(void *)(links.first + index * links.stride_bytes);
}

/* NO_INDEX if the list is empty. */
static inline uint32_t index_list_first(const IndexList *list) {
    return list->count ? list->first : NO_INDEX;
}

/* The item after the one with that link; NO_INDEX after the last. */
static inline uint32_t index_list_next(const IndexList *list, IndexListLink link) {
    return link.next == list->first ? NO_INDEX : link.next;
}

static inline void index_list_append(IndexList *list, IndexListLinks links, uint32_t index) {
    if (list->count++ == 0) {
        list->first = index_list_link(links, index)->previous = index;
    }
    const uint32_t last = index_list_link(links, list->first)->previous;
    *index_list_link(links, index) = (IndexListLink){last, list->first};
    index_list_link(links, last)->next = index_list_link(links, list->first)->previous = index;
}

static inline void index_list_remove(IndexList *list, IndexListLinks links, uint32_t index) {
    const IndexListLink link = *index_list_link(links, index);
    index_list_link(links, link.previous)->next = link.next;
    index_list_link(links, link.next)->previous = link.previous;
    list->first = list->first == index ? link.next : list->first;
    list->count--;
}

/* The first item becomes the last. */
static inline void index_list_rotate(IndexList *list, IndexListLinks links) {
    list->first = index_list_link(links, list->first)->next;
}
