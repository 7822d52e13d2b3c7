/* "Did you mean": finds what a mistyped word was meant to be.
 *
 *     Suggestion suggestion = {.typed = name};
 *     ARRAY_EACH (const Queue, queue, &queues) {
 *         suggestion_offer(&suggestion, queue->name);
 *     }
 *     printf("no queue is named \"%s\"%s", name, suggestion_hint(&suggestion).text);
 */
#pragma once

#include <stdint.h>

enum {
    MAX_CHOICES_LISTED = 24
};

/* The words are borrowed. */
typedef struct {
    const char *typed;
    const char *best; /* NULL while no word is close enough */
    uint32_t distance;
    uint32_t offered;
    const char *choices[MAX_CHOICES_LISTED];
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *word);

typedef struct {
    char text[512];
} HintText;

/* The end of a message: `; did you mean "orders"?`, or else `; use one of "a", "b" or "c"`, or
 * nothing if there are no choices or too many. */
HintText suggestion_hint(const Suggestion *suggestion);
