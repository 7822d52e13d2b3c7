/* The callout of the key moment, and the texts that an author gives. */
#include <string.h>

#include "explain/diagnosis/diagnosis.h"
#include "explain/diagnosis/run_diagnosis.h"
#include "tutor/story/story_search_state.h"

enum {
    CALLOUT_TEXT_BYTES = 150, /* further sentences are left out */
};

static void quote_metric(const void *context, const char *path, const Json *at, Text *out) {
    const RunReader *reader = context;
    Arena arena = {0};
    Problems problems = {0};
    PageMetric metric;
    if (page_metric_read(&(JsonReader){&arena, &problems, NULL}, reader->runs, path, at, &metric)) {
        page_metric_describe(&metric, reader->worlds[metric.run], out);
    }
    problems_free(&problems);
    arena_free(&arena);
}

const char *story_plain_text(StorySearch *search, const RunReader *reader, Markup markup) {
    return markup_plain(&search->arena, markup, (MetricFormatter){quote_metric, .context = reader});
}

static const char *next_sentence(const char *text) {
    const char *stop = strstr(text, ". ");
    return stop ? stop + 2 : text + strlen(text);
}

static const char *first_sentences(Arena *arena, const char *text) {
    const char *end = next_sentence(text);
    while (*end && next_sentence(end) - text <= CALLOUT_TEXT_BYTES) {
        end = next_sentence(end);
    }
    return arena_format(arena, "%.*s", (int)(end - text) - (*end != '\0'), text);
}

/* The first sentence of the diagnosis says what the title says. The rest gives the cause. */
static const char *cause_of_harm(Arena *arena, const World *world, const StoryEvent *event) {
    const char *effect = world_scenario(world)->effects.items[event->effect.index];
    RunDiagnosis diagnosis = diagnose_message(world, event->message);
    const char *text = "";
    ARRAY_EACH (const DiagnosisLine, line, &diagnosis.lines) {
        if (!*text && strcmp(line->name, effect) == 0) {
            text = first_sentences(arena, next_sentence(line->text));
        }
    }
    run_diagnosis_free(&diagnosis);
    return text;
}

/* What is wrong with the part that the callout points at, if it is at least that bad. */
static const char *state_of_part(Arena *arena, const World *world, const StoryEvent *event,
                                 Tone least) {
    const StageTargetKind part = story_event_part(world_scenario(world), event).kind;
    Diagnosis diagnosis = {0};
    if (part == STAGE_TARGET_QUEUE) {
        diagnose_queue(&diagnosis, world, event->queue, event->position.at_us);
    } else if (part == STAGE_TARGET_CONSUMER || part == STAGE_TARGET_PUBLISHER) {
        diagnose_client(&diagnosis, world, event->client, event->position.at_us);
    }
    const char *text =
        first_sentences(arena, diagnosis.tone >= least ? text_string(&diagnosis.text) : "");
    array_free(&diagnosis.text);
    return text;
}

static const char *reason_for_event(Arena *arena, const RunReader *reader) {
    EventText sentence = {0};
    event_text_build(&sentence, reader->worlds[reader->run], reader->records.items,
                     reader->records.count);
    const char *text = first_sentences(arena, text_string(&sentence.why));
    event_text_free(&sentence);
    return text;
}

/* For a part that has nothing to say itself: the first thing that is wrong anywhere. */
static const char *state_of_run(Arena *arena, const World *world) {
    RunDiagnosis diagnosis = diagnose_run(world, 0);
    const char *text = "";
    ARRAY_EACH (const DiagnosisLine, line, &diagnosis.lines) {
        if (!*text && !line->of_effect && line->tone >= TONE_WARNING) {
            text = arena_format(arena, "%s: %s", line->name, first_sentences(arena, line->text));
        }
    }
    run_diagnosis_free(&diagnosis);
    return text;
}

/* A client's diagnosis begins with "It", so it can follow only a title about that client. */
static const char *callout_text(Arena *arena, const RunReader *reader, const StoryEvent *event) {
    const World *world = reader->worlds[event->run];
    const StoryEventType *type = story_event_type(event);
    if (type->importance == IMPORTANCE_HARM) {
        return cause_of_harm(arena, world, event);
    }
    if (event->kind >= STORY_PREFETCH_FULL) {
        const char *own = state_of_part(arena, world, event, TONE_PLAIN);
        return *own ? own : state_of_run(arena, world);
    }
    const StorySentences *sentences = &STORY_SENTENCES[event->kind];
    const bool title_fits =
        type->part == STAGE_TARGET_QUEUE || starts_with(sentences->step.one, "{Client}");
    const char *state = state_of_part(arena, world, event, TONE_WARNING);
    if (*state && title_fits) {
        return state;
    }
    const char *reason = sentences->rule ? sentences->rule : reason_for_event(arena, reader);
    return *reason ? reason : state;
}

void story_set_callout(StorySearch *search, const RunReader *reader, const StoryEvent *event) {
    const World *world = reader->worlds[event->run];
    const StoryPlan *plan = &search->plan;
    Callout *callout = &search->story.callout;
    *callout = (Callout){
        .title = plan->callout.title ? story_plain_text(search, reader, plan->callout.title)
                                     : story_event_title(&search->arena, world, event),
        .text = plan->callout.text ? story_plain_text(search, reader, plan->callout.text)
                : event->kind == STORY_GOAL_MISSED ? plan->missed_goal
                                                   : callout_text(&search->arena, reader, event),
        .run = event->run,
        .part = story_event_part(world_scenario(world), event),
        .colour = story_event_type(event)->colour,
        .message = event->message,
    };
    if (event->kind == STORY_GOAL_MISSED && plan->missed_part.kind) {
        callout->part = plan->missed_part;
    }
    if (plan->callout.part) {
        callout->run = plan->callout_part.run == NO_INDEX ? event->run : plan->callout_part.run;
        callout->part = plan->callout_part.on[callout->run];
    }
    /* An author may point at the harm from an event that is harmless by itself. */
    if (callout->part.kind == STAGE_TARGET_EFFECT && id_valid(event->message) &&
        callout->run == event->run &&
        world_effect_lost(world, (EffectId){callout->part.first}, event->message)) {
        callout->colour = STORY_COLOUR_HARM;
    }
    static const StoryColour COLOURS[] = {[CALLOUT_TONE_GOOD] = STORY_COLOUR_DONE,
                                          [CALLOUT_TONE_WARNING] = STORY_COLOUR_UNACKED,
                                          [CALLOUT_TONE_HARM] = STORY_COLOUR_HARM};
    if (plan->callout.tone != CALLOUT_TONE_OF_EVENT) {
        callout->colour = COLOURS[plan->callout.tone];
    }
}
