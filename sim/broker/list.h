/* Doubly linked lists through the items of a pool, by index, so that any item can leave in constant
 * time. A zeroed list is empty and ready for use, and owns nothing. */
#pragma once

#include "base/id.h"
#include "base/pool.h"

typedef struct {
    uint32_t previous;
    uint32_t next; /* NO_INDEX after the last */
} ListLink;

typedef struct {
    uint32_t first;
    uint32_t last;
    uint32_t count;
} List;

/* Where the links are: one member of each of the pool's items. Valid until the pool grows. */
typedef struct {
    char *first;
    size_t stride_bytes;
} ListLinks;

#define LINKS(pool, member)                                                                        \
    ((ListLinks){(char *)&(pool)->slots.items->member, sizeof *(pool)->slots.items})

static inline ListLink *list_link(ListLinks links, uint32_t index) {
    return (ListLink *)(void *)(links.first + index * links.stride_bytes);
}

/* NO_INDEX if the list is empty. */
static inline uint32_t list_first(const List *list) {
    return list->count ? list->first : NO_INDEX;
}

static inline void list_append(List *list, ListLinks links, uint32_t index) {
    *list_link(links, index) = (ListLink){list->count ? list->last : NO_INDEX, NO_INDEX};
    *(list->count++ ? &list_link(links, list->last)->next : &list->first) = index;
    list->last = index;
}

static inline void list_remove(List *list, ListLinks links, uint32_t index) {
    const ListLink link = *list_link(links, index);
    *(link.previous == NO_INDEX ? &list->first : &list_link(links, link.previous)->next) =
        link.next;
    *(link.next == NO_INDEX ? &list->last : &list_link(links, link.next)->previous) = link.previous;
    list->count--;
}
