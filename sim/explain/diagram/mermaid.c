#include <ctype.h>
#include <string.h>

#include "base/text/utf8.h"
#include "explain/diagram/sequence_diagram.h"
#include "explain/sentences/diagram.h"

/* A colon is plain between words, except in Mermaid's own prefixes "wrap:" and "nowrap:". */
static bool is_plain(const char *text, const char *at) {
    if (*at == ':') {
        return at[1] == ' ' && (at - text < 4 || !starts_with(at - 4, "wrap"));
    }
    return isalnum((unsigned char)*at) || strchr(" ,.-_", *at);
}

/* Mermaid gives meaning to much punctuation, so all but the plainest is written as an entity. */
static void add_escaped(Text *out, const char *text) {
    for (const char *next = text; *next;) {
        const char *start = next;
        const uint32_t character = utf8_next(&next);
        if (character == NOT_UTF8 || is_control(character)) {
            text_add(out, " ");
        } else if (character < 0x80 && is_plain(text, start)) {
            text_add_bytes(out, start, 1);
        } else {
            text_format(out, "#%u;", character);
        }
    }
    text_add(out, "\n");
}

void sequence_diagram_mermaid(const SequenceDiagram *sequence, const World *world, Text *out) {
    text_add(out, "sequenceDiagram\n");
    for (uint32_t i = 0; i < sequence->lanes.count; i++) {
        text_format(out, "    participant L%u as ", i);
        add_escaped(out, lane_name(world, sequence->lanes.items[i]));
    }
    ARRAY_EACH (const SequenceRow, row, &sequence->rows) {
        const uint32_t from = sequence_diagram_lane_position(sequence, row->from);
        if (row->kind == ROW_NOTE) {
            text_format(out, "    Note over L%u: ", from);
        } else {
            text_format(out, "    L%u%sL%u: ", from, row->kind == ROW_ARROW ? "->>" : "--x",
                        sequence_diagram_lane_position(sequence, row->to));
        }
        add_escaped(out, text_string(&row->label));
    }
    if (sequence->omitted > 0) {
        const TextSubject subject =
            text_subject_with_count(text_subject_new(world), sequence->omitted);
        text_add(out, "    Note over L0: ");
        text_add_sentence(out, &DIAGRAM_LABELS[LABEL_OMITTED], &subject, NULL);
        text_add(out, "\n");
    }
}
