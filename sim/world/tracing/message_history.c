#include "world/tracing/message_history.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"

enum {
    EXACT_LENGTH = 256,       /* a sequence keeps all of its first events */
    LONGEST_LOOP_EVENTS = 96, /* how far back a later event looks for the turn before */
    LARGE_TREE_NODES = 131072,
    MAX_KEPT_NODES = 1000000,
};

static_assert(sizeof(MessageEvent) == sizeof(const Step *) + 16, "a MessageEvent has no padding");

static const EventNode *node_at(const EventTree *tree, EventNodeId id) {
    return &tree->nodes.items[id - 1];
}

uint32_t event_tree_length(const EventTree *tree, EventNodeId sequence) {
    return sequence ? node_at(tree, sequence)->length : 0;
}

static uint64_t node_hash(EventNodeId previous, const MessageEvent *event) {
    uint64_t words[2];
    memcpy(words, &event->client, sizeof words);
    return hash_mix(hash_mix(previous + (uintptr_t)event->step, words[0]), words[1]);
}

static bool has_event(const EventNode *node, const MessageEvent *event) {
    return memcmp(&node->event, event, sizeof *event) == 0;
}

/* Returns 0 if the tree does not have that sequence yet. */
static EventNodeId find_next(const EventTree *tree, EventNodeId previous,
                             const MessageEvent *event) {
    HashProbe probe = {.hash = node_hash(previous, event)};
    while (hash_index_next(&tree->nodes_by_event, &probe)) {
        const EventNode *node = &tree->nodes.items[probe.position];
        if (node->previous == previous && has_event(node, event)) {
            return probe.position + 1;
        }
    }
    return 0;
}

static EventNodeId append(EventTree *tree, EventNodeId previous, const MessageEvent *event,
                          bool repeats) {
    const uint32_t length = (event_tree_length(tree, previous) + 1) & INT32_MAX;
    hash_index_add(&tree->nodes_by_event, node_hash(previous, event), tree->nodes.count);
    array_push(&tree->nodes, (EventNode){*event, previous, length & INT32_MAX, repeats});
    return tree->nodes.count;
}

/* The latest place of the event among the last `most` of the sequence, or 0. `only_repeats` says
 * whether all the events from there on are ones that had come before. */
static EventNodeId find_earlier(const EventTree *tree, EventNodeId sequence,
                                const MessageEvent *event, uint32_t most, bool *only_repeats) {
    *only_repeats = true;
    for (; sequence && most > 0; most--) {
        const EventNode *node = node_at(tree, sequence);
        *only_repeats &= node->repeats;
        if (has_event(node, event)) {
            return sequence;
        }
        sequence = node->previous;
    }
    return 0;
}

EventNodeId event_tree_add(EventTree *tree, EventNodeId sequence, const MessageEvent *event) {
    EventNodeId earlier = 0;
    if (event_tree_length(tree, sequence) >= EXACT_LENGTH) {
        bool only_repeats;
        earlier = find_earlier(tree, sequence, event, LONGEST_LOOP_EVENTS, &only_repeats);
        if (earlier && only_repeats) {
            return earlier;
        }
    }
    const EventNodeId known = find_next(tree, sequence, event);
    return known ? known : append(tree, sequence, event, earlier != 0);
}

EventNodeId event_tree_add_once(EventTree *tree, EventNodeId sequence, const MessageEvent *event) {
    const EventNodeId known = find_next(tree, sequence, event);
    bool only_repeats;
    if (known || find_earlier(tree, sequence, event, UINT32_MAX, &only_repeats)) {
        return known ? known : sequence;
    }
    return append(tree, sequence, event, false);
}

void event_tree_read(const EventTree *tree, EventNodeId sequence, MessageEvents *out) {
    const uint32_t length = event_tree_length(tree, sequence);
    array_resize(out, length);
    for (uint32_t i = length; i-- > 0; sequence = node_at(tree, sequence)->previous) {
        out->items[i] = node_at(tree, sequence)->event;
    }
}

void event_tree_visit_storage(EventTree *tree, StorageVisitor *visitor) {
    visit_array(visitor, &tree->nodes);
    visit_array(visitor, &tree->nodes_by_event.cells);
}

void message_histories_add(MessageHistories *histories, MessageId message,
                           const MessageEvent *event) {
    EventNodeId *latest = paged_array_get_or_add(&histories->latest, message.index, sizeof *latest);
    *latest = event_tree_add(&histories->tree, *latest, event);
}

EventNodeId message_histories_latest(const MessageHistories *histories, MessageId message) {
    const EventNodeId *latest = paged_array_find(&histories->latest, message.index, sizeof *latest);
    return latest ? *latest : 0;
}

/* A node comes after the one before it in its sequence, so one pass in each direction is enough:
 * the first marks what is in use, and the second copies it and notes each new id. */
static EventTree copy_nodes_in_use(const EventTree *tree, EventNodeId *new_ids) {
    EventTree copy = {0};
    for (EventNodeId id = tree->nodes.count; id > 0; id--) {
        new_ids[node_at(tree, id)->previous] |= new_ids[id];
    }
    new_ids[0] = 0;
    for (EventNodeId id = 1; id <= tree->nodes.count; id++) {
        const EventNode *node = node_at(tree, id);
        if (new_ids[id]) {
            new_ids[id] = append(&copy, new_ids[node->previous], &node->event, node->repeats);
        }
    }
    return copy;
}

void message_histories_trim(MessageHistories *histories, HistoryUseFinder *find_use,
                            const void *context) {
    const bool full = histories->nodes_in_use > MAX_KEPT_NODES;
    const uint32_t messages = histories->latest.count * PAGE_ITEMS;
    if (histories->tree.nodes.count <
        LARGE_TREE_NODES + histories->nodes_in_use / 2 * 3 + messages) {
        return;
    }
    EventNodeId *new_ids = memory_new((histories->tree.nodes.count + 1) * sizeof *new_ids);
    for (MessageId message = {0}; message.index < messages; message.index++) {
        EventNodeId *latest = paged_array_find(&histories->latest, message.index, sizeof *latest);
        if (latest && *latest) {
            const HistoryUse use = find_use(context, message);
            const bool is_new = *latest > histories->nodes_in_use;
            if (use == HISTORY_NOT_NEEDED || (use == HISTORY_OF_HARM && full && is_new)) {
                *latest = 0;
            }
            new_ids[*latest] = 1;
        }
    }
    const EventTree copy = copy_nodes_in_use(&histories->tree, new_ids);
    for (MessageId message = {0}; message.index < messages; message.index++) {
        EventNodeId *latest = paged_array_find(&histories->latest, message.index, sizeof *latest);
        if (latest) {
            *latest = new_ids[*latest];
        }
    }
    free(new_ids);
    array_free(&histories->tree.nodes);
    hash_index_free(&histories->tree.nodes_by_event);
    histories->tree = copy;
    histories->nodes_in_use = copy.nodes.count;
}

void message_histories_visit_storage(MessageHistories *histories, StorageVisitor *visitor) {
    event_tree_visit_storage(&histories->tree, visitor);
    paged_array_visit_storage(&histories->latest, visitor);
}
