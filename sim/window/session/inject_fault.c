/* The faults that a user causes during a run. Each is read as a lesson file would write it, and
 * forks the run at the present moment. */
#include <stdlib.h>
#include <string.h>

#include "sandbox/record_lesson.h"
#include "tutor/lesson/field_types.h"
#include "window/playback/fault_choices.h"
#include "window/session/session.h"

static void fork_with(LessonSession *session, const Json *edited_lesson, const Fault *fault) {
    Playback *playback = &session->playback;
    if (playback->playhead.motion == PLAY_STATE_SEEKING) {
        overlay_notice(
            session->overlay,
            "acklab is still jumping to that moment. Wait for it, or press Esc to stop it here.");
        return;
    }
    const PlayPosition position = playback_stop(playback);
    const RunMoment now = {playback_world(playback), position.at_us};
    const Micros at_us = edited_lesson ? record_fault_time_us(edited_lesson, now) : now.now_us;
    if (session_do(session,
                   (PlayerCommand){.kind = COMMAND_FORK, .fault = fault, .at_us = at_us})) {
        playhead_seek_moment(&playback->playhead, 0, position);
        playhead_play(&playback->playhead);
    }
}

/* `text` is the fault without its target and its trigger. */
static void inject_fault(LessonSession *session, const Json *edited_lesson, const char *text,
                         ClientId client) {
    Problems problems = {0};
    const Scenario *scenario = playback_scenario(&session->playback);
    Arena *arena = &session->faults;
    const JsonReader reader = {.arena = arena, .problems = &problems};
    Json *json = arena_new(arena, sizeof *json);
    *json =
        json_with(arena, json_parse(&reader, "a fault", text), json_keyed("at", json_string("0s")));
    if (id_valid(client)) {
        const ClientTarget target = client_target(scenario, client);
        *json = json_with(arena, json, json_keyed("target", target_json(arena, scenario, target)));
    }
    Fault *fault = arena_new(arena, sizeof *fault);
    if (!fault_read(&reader, scenario, json, fault)) {
        overlay_notice(session->overlay, "%s", problems_first(&problems));
    } else if (session->live) {
        session->live->add_fault(session->live->context, fault);
    } else {
        fork_with(session, edited_lesson, fault);
    }
    problems_free(&problems);
}

static void inject_outage(LessonSession *session, const Json *edited_lesson, const char *text,
                          EffectId effect) {
    Arena *arena = &session->ui->frame;
    const char *name = playback_scenario(&session->playback)->effects.items[effect.index];
    const Json fault =
        json_with(arena, json_literal(arena, text),
                  json_keyed("target", json_string(arena_format(arena, "effects.%s", name))));
    inject_fault(session, edited_lesson, json_line(arena, &fault), NO_ID(ClientId));
}

static void ack_typed_tag(LessonSession *session, const Json *edited_lesson, ClientId client) {
    const char *answer = overlay_answer(session->overlay);
    const size_t digits = strspn(answer, "0123456789");
    if (digits == 0 || digits > 9 || answer[digits]) {
        overlay_show_error(session->overlay, "A delivery tag is a whole number, such as 1.");
        return;
    }
    const char *ack =
        settle_fault_json(&session->ui->frame, SETTLE_ACK, strtoull(answer, NULL, 10));
    overlay_close(session->overlay);
    inject_fault(session, edited_lesson, ack, client);
}

bool inject_fault_act(LessonSession *session, const Json *edited_lesson, Action action) {
    if (!session->playback.player_view->can_fork) {
        return false;
    }
    switch (action.verb) {
    case ACTION_INJECT_FAULT:
        inject_fault(session, edited_lesson, fault_choice_json((uint32_t)action.subject),
                     (ClientId){(uint32_t)action.detail});
        break;
    case ACTION_INJECT_OUTAGE:
        inject_outage(session, edited_lesson, fault_choice_json((uint32_t)action.subject),
                      (EffectId){(uint32_t)action.detail});
        break;
    case ACTION_SETTLE:
        inject_fault(session, edited_lesson,
                     settle_fault_json(&session->ui->frame,
                                       (SettleKind)(action.subject % SETTLE_KIND_COUNT),
                                       (uint64_t)action.detail),
                     (ClientId){(uint32_t)(action.subject / SETTLE_KIND_COUNT)});
        break;
    case ACTION_ASK_TAG:
        overlay_prompt(session->overlay, "Ack any delivery tag",
                       "Try a tag that was already acked, or a tag that was never delivered.", "1",
                       action_of(ACTION_ACK_TAG, action.subject));
        break;
    case ACTION_ACK_TAG:
        ack_typed_tag(session, edited_lesson, (ClientId){(uint32_t)action.subject});
        break;
    default:
        return false;
    }
    return true;
}
