/* Circular lists through the items of a pool, by index, so that any item can leave in constant
 * time. A zeroed list is empty and ready for use, and owns nothing. */
#pragma once

#include "base/id.h"
#include "base/pool.h"

typedef struct {
    uint32_t previous;
    uint32_t next;
} ListLink;

typedef struct {
    uint32_t first;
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

/* The item after the one with that link; NO_INDEX after the last. */
static inline uint32_t list_next(const List *list, ListLink link) {
    return link.next == list->first ? NO_INDEX : link.next;
}

static inline void list_append(List *list, ListLinks links, uint32_t index) {
    if (list->count++ == 0) {
        list->first = list_link(links, index)->previous = index;
    }
    const uint32_t last = list_link(links, list->first)->previous;
    *list_link(links, index) = (ListLink){last, list->first};
    list_link(links, last)->next = list_link(links, list->first)->previous = index;
}

static inline void list_remove(List *list, ListLinks links, uint32_t index) {
    const ListLink link = *list_link(links, index);
    list_link(links, link.previous)->next = link.next;
    list_link(links, link.next)->previous = link.previous;
    list->first = list->first == index ? link.next : list->first;
    list->count--;
}

/* The first item becomes the last. */
static inline void list_rotate(List *list, ListLinks links) {
    list->first = list_link(links, list->first)->next;
}
