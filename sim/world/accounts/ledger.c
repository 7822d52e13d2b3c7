#include "world/accounts/ledger.h"

/* What one effect knows of one id: two flags, and above them how often it was applied. */
typedef uint32_t EffectStatus;

enum {
    MARK_MISSING = 1, /* it is owed, and has not been applied */
    MARK_ONCE = 2,    /* the unique record that a `once` effect writes */
    MARK_APPLICATION = 4,
};

static EffectStatus mark_of(const EffectLedger *effect, MessageId message) {
    const EffectStatus *mark = paged_array_find(&effect->marks, message.index, sizeof *mark);
    return mark ? *mark : 0;
}

void ledger_add_queue(Ledger *ledger, QueueId queue) {
    if (queue.index >= ledger->queues.count) {
        array_resize(&ledger->queues, queue.index + 1);
    }
}

static QueueInbox *queue_book(const Ledger *ledger, QueueId queue) {
    return &ledger->queues.items[queue.index];
}

void ledger_expect_effect(Ledger *ledger, EffectId effect, MessageId message, bool has_copy) {
    EffectLedger *book = &ledger->effects.items[effect.index];
    EffectStatus *mark = paged_array_get_or_add(&book->marks, message.index, sizeof *mark);
    if (*mark == 0) {
        *mark = MARK_MISSING;
        book->missing++;
        book->lost += !has_copy;
    }
}

void ledger_last_copy_gone(Ledger *ledger, MessageId message) {
    ARRAY_EACH (EffectLedger, effect, &ledger->effects) {
        effect->lost += mark_of(effect, message) == MARK_MISSING;
    }
}

void ledger_copy_returned(Ledger *ledger, MessageId message) {
    ARRAY_EACH (EffectLedger, effect, &ledger->effects) {
        effect->lost -= mark_of(effect, message) == MARK_MISSING;
    }
}

static void note_latest(LatestIds *ids, LatestId id) {
    ids->items[ids->count++ % LATEST_IDS_KEPT] = id;
}

StepOutcome ledger_apply(Ledger *ledger, const Step *step, MessageId message, bool out_of_order) {
    EffectLedger *effect = &ledger->effects.items[step->effect.id.index];
    EffectStatus *mark = paged_array_get_or_add(&effect->marks, message.index, sizeof *mark);
    effect->missing -= *mark == MARK_MISSING;
    *mark &= ~(EffectStatus)MARK_MISSING;
    note_latest(&effect->latest,
                (LatestId){message, step->effect.once && *mark & MARK_ONCE, out_of_order});
    if (step->effect.once) {
        if (*mark & MARK_ONCE) {
            return OUTCOME_EFFECT_SKIPPED;
        }
        *mark |= MARK_ONCE;
    }
    const bool first = *mark < MARK_APPLICATION;
    *mark += MARK_APPLICATION;
    effect->applied++;
    effect->applied_ids += first;
    effect->repeated_ids += *mark / MARK_APPLICATION == 2;
    return first ? OUTCOME_DONE : OUTCOME_EFFECT_REPEATED;
}

uint32_t ledger_applications(const Ledger *ledger, EffectId effect, MessageId message) {
    return mark_of(&ledger->effects.items[effect.index], message) / MARK_APPLICATION;
}

bool ledger_is_missing(const Ledger *ledger, EffectId effect, MessageId message) {
    return mark_of(&ledger->effects.items[effect.index], message) == MARK_MISSING;
}

bool ledger_similar(const Ledger *ledger, MessageId a, MessageId b) {
    ARRAY_EACH (const EffectLedger, effect, &ledger->effects) {
        if (mark_of(effect, a) != mark_of(effect, b)) {
            return false;
        }
    }
    return true;
}

bool ledger_record(Ledger *ledger, QueueId queue, MessageId message) {
    bool *recorded =
        paged_array_get_or_add(&queue_book(ledger, queue)->inbox, message.index, sizeof(bool));
    const bool is_new = !*recorded;
    *recorded = true;
    if (is_new) {
        note_latest(&ledger->recorded, (LatestId){.message = message});
    }
    return is_new;
}

bool ledger_recorded(const Ledger *ledger, QueueId queue, MessageId message) {
    const bool *recorded =
        paged_array_find(&queue_book(ledger, queue)->inbox, message.index, sizeof(bool));
    return recorded && *recorded;
}

void ledger_visit_storage(Ledger *ledger, StorageVisitor *visitor) {
    visit_array(visitor, &ledger->effects);
    ARRAY_EACH (EffectLedger, effect, &ledger->effects) {
        paged_array_visit_storage(&effect->marks, visitor);
    }
    visit_array(visitor, &ledger->queues);
    ARRAY_EACH (QueueInbox, queue, &ledger->queues) {
        paged_array_visit_storage(&queue->inbox, visitor);
    }
}
