#include "tutor/retell.h"

#include "base/memory.h"

static void *tell_surge(const World *world, RecordSlice records) {
    Sentence *sentence = memory_new(sizeof *sentence);
    sentence_tell(sentence, world, records.items, records.count);
    return sentence;
}

static void forget_surge(void *sentence) {
    sentence_free(sentence);
    free(sentence);
}

History *retold_history_new(const Scenario *scenario, Faults faults, Micros end_us) {
    History *history = history_new(scenario, faults, end_us);
    history_set_teller(history, (Teller){tell_surge, forget_surge});
    return history;
}

void retell_gist(Sentence *sentence, const History *history, EventNumber event, RecordSlice gist) {
    const Sentence *told = history_words(history, event);
    if (told) {
        sentence_free(sentence);
        *sentence = (Sentence){.tone = told->tone, .general = told->general};
        text_add(&sentence->what, text_string(&told->what));
        text_add(&sentence->why, text_string(&told->why));
    } else {
        sentence_tell(sentence, history_world(history), gist.items, gist.count);
    }
}

void retell(Sentence *sentence, History *history, EventNumber event) {
    retell_gist(sentence, history, event, history_gist(history, event));
}
