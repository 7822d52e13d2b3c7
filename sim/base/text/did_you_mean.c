#include "base/text/did_you_mean.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "base/min_max.h"
#include "base/text/text.h"

enum {
    LONGEST_COMPARED = 80,
    MAX_EDITS = 3,
    NO_MATCH = 1000,
};

/* Upper and lower case are equal, and so are the separators between words. */
static int fold(char letter) {
    return letter == '-' || letter == ' ' ? '_' : tolower((unsigned char)letter);
}

/* How many letters must be added, removed, changed or swapped; NO_MATCH if more than `most`. */
static uint32_t edit_distance(const char *a, const char *b, uint32_t most) {
    while (*a && fold(*a) == fold(*b)) {
        a++;
        b++;
    }
    if (!*a && !*b) {
        return 0;
    }
    if (most == 0) {
        return NO_MATCH;
    }
    const bool swapped = *a && *b && fold(a[0]) == fold(b[1]) && fold(a[1]) == fold(b[0]);
    const uint32_t removing = *a ? edit_distance(a + 1, b, most - 1) : NO_MATCH;
    const uint32_t adding = *b ? edit_distance(a, b + 1, most - 1) : NO_MATCH;
    const uint32_t changing = *a && *b ? edit_distance(a + 1, b + 1, most - 1) : NO_MATCH;
    const uint32_t swapping = swapped ? edit_distance(a + 2, b + 2, most - 1) : NO_MATCH;
    return 1 + MIN(MIN(removing, adding), MIN(changing, swapping));
}

/* A typing mistake is the closest match. A word with a part added or missing, such as
 * "prefetch_count" for "prefetch", comes after it. */
static uint32_t distance_between(const char *typed, const char *word) {
    const size_t typed_length = strlen(typed);
    const size_t word_length = strlen(word);
    const size_t shorter = MIN(typed_length, word_length);
    const size_t longer = MAX(typed_length, word_length);
    if (longer > LONGEST_COMPARED) {
        return NO_MATCH;
    }
    const uint32_t most = (uint32_t)MIN(longer / 3, MAX_EDITS);
    const uint32_t edits = longer - shorter <= most ? edit_distance(typed, word, most) : NO_MATCH;
    if (edits < NO_MATCH) {
        return edits;
    }
    const bool contained = shorter >= 4 && (strstr(typed, word) || strstr(word, typed));
    return contained ? MAX_EDITS + (uint32_t)(longer - shorter) : NO_MATCH;
}

void suggestion_offer(Suggestion *suggestion, const char *word) {
    if (suggestion->offered < MAX_CHOICES_LISTED) {
        suggestion->choices[suggestion->offered] = word;
    }
    suggestion->offered++;
    const uint32_t distance = distance_between(suggestion->typed, word);
    if (distance < (suggestion->best ? suggestion->distance : NO_MATCH)) {
        suggestion->best = word;
        suggestion->distance = distance;
    }
}

static void list_choices(const Suggestion *suggestion, Text *out) {
    const uint32_t count = suggestion->offered;
    for (uint32_t i = 0; i < count; i++) {
        const char *first = count > 2 ? "; use one of " : "; use ";
        const char *later = i + 1 < count ? ", " : " or ";
        text_format(out, "%s\"%s\"", i == 0 ? first : later, suggestion->choices[i]);
    }
}

HintText suggestion_hint(const Suggestion *suggestion) {
    Text text = {0};
    if (suggestion->best) {
        text_format(&text, "; did you mean \"%s\"?", suggestion->best);
    } else if (suggestion->offered <= MAX_CHOICES_LISTED) {
        list_choices(suggestion, &text);
    }
    HintText hint = {{0}};
    if (text.count < sizeof hint.text) {
        memcpy(hint.text, text_string(&text), text.count);
    }
    array_free(&text);
    return hint;
}
