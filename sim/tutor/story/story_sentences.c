/* Every sentence of a story that acklab finds. Each is one whole template. */
#include "explain/wording.h"
#include "tutor/story/story_event.h"

#define POINT(name) (1U << POINT_##name)
#define RANK(importance, weight, colour, part)                                                     \
    IMPORTANCE_##importance, (weight), STORY_COLOUR_##colour, STAGE_TARGET_##part

const StoryEventType STORY_EVENT_TYPES[STORY_KIND_COUNT] = {
    [STORY_PUBLISHED] = {POINT(PUBLISHED), RANK(MINOR, 2, PLAIN, CONSUMER),
                         .step = "{Client} publishes {message}"},
    [STORY_FORWARDED] = {0, RANK(MINOR, 6, PLAIN, CONSUMER),
                         .step = "{Client} publishes a copy of {message}"},
    [STORY_ENQUEUED] = {POINT(ENQUEUED), RANK(MINOR, 1, READY, QUEUE),
                        .step = "{Message} enters {queue}"},
    [STORY_DELIVERED] = {POINT(DELIVERED), RANK(MINOR, 0, UNACKED, QUEUE),
                         .step = "RabbitMQ sends {message} to {client}"},
    [STORY_AUTO_ACKED] = {POINT(DELIVERED), RANK(FIRST_ACK, 6, UNACKED, QUEUE),
                          .step = "RabbitMQ sends {message} and deletes it",
                          "Auto-ack deletes {message} at once"},
    [STORY_RECEIVED] = {POINT(RECEIVED), RANK(PROGRESS, 6, UNACKED, CONSUMER),
                        .step = "{Client} receives {message}"},
    [STORY_REDELIVERED] = {POINT(RECEIVED), RANK(PROGRESS, 5, UNACKED, CONSUMER),
                           .step = "{Message} is delivered again"},
    [STORY_WORK] = {POINT(WORK), RANK(MINOR, 1, UNACKED, CONSUMER),
                    .step = "{Client} works on {message}"},
    [STORY_EFFECT] = {POINT(EFFECT), RANK(PROGRESS, 6, DONE, EFFECT), .step = "{Message} is {done}",
                      NULL, "\"{effect}\" is done for {message}"},
    [STORY_EFFECT_REPEATED] = {POINT(EFFECT), RANK(HARM, 9, HARM, EFFECT),
                               .step = "{Message} is {done} again",
                               "{Message} was {done} more than once",
                               "\"{effect}\" is done again for {message}",
                               "\"{effect}\" was repeated for {message}"},
    [STORY_EFFECT_SKIPPED] = {POINT(EFFECT), RANK(HARM_AVOIDED, 9, DONE, EFFECT),
                              .step = "{Message} is not {done} again",
                              "{Message} was {done} only once",
                              "\"{effect}\" is not repeated for {message}",
                              "\"{effect}\" was done only once for {message}"},
    [STORY_EFFECT_LOST] = {0, RANK(HARM, 9, HARM, EFFECT), .step = "{Message} is never {done}",
                           "{Message} will never be {done}",
                           "\"{effect}\" is never done for {message}",
                           "\"{effect}\" will never be done for {message}"},
    [STORY_EFFECT_FAILED] = {0, RANK(FAILURE, 9, HARM, EFFECT), "{Message} cannot be {done}", NULL,
                             "\"{effect}\" fails for {message}"},
    [STORY_RETRY_WAITS] = {0, RANK(MINOR, 5, UNACKED, CONSUMER),
                           "{Client} waits to try {message} again"},
    [STORY_RETRY_GAVE_UP] = {0, RANK(TIMEOUT, 8, HARM, CONSUMER),
                             "{Client} has no attempt left for {message}",
                             "The last attempt has failed"},
    [STORY_PAUSE] = {0, RANK(FIRST_ACK, 7, PLAIN, CONSUMER),
                     "{Client} stops consuming for a while"},
    [STORY_OUTAGE] = {POINT(FAULT), RANK(PROGRESS, 8, HARM, EFFECT),
                      "An outage of \"{effect}\" begins", NULL, "An outage of \"{effect}\" begins"},
    [STORY_OUTAGE_ENDED] = {0, RANK(PROGRESS, 5, DONE, EFFECT), "The outage of \"{effect}\" ends",
                            NULL, "The outage of \"{effect}\" ends"},
    [STORY_RECORDED] = {POINT(RECORD), RANK(MINOR, 5, PLAIN, CONSUMER),
                        .step = "{Client} records the id of {message}"},
    [STORY_THROW] = {POINT(THROW), RANK(FAILURE, 9, HARM, CONSUMER),
                     .step = "The handler throws on {message}", "The handler threw an exception"},
    [STORY_HANG] = {POINT(FAULT), RANK(FAILURE, 9, HARM, CONSUMER), .step = "{Client} hangs",
                    "The handler never returns"},
    [STORY_ACK] = {POINT(ACK), RANK(PROGRESS, 3, DONE, CONSUMER), .step = "{Client} acks {message}",
                   "The ack is on its way to RabbitMQ"},
    [STORY_ACK_NOT_SENT] = {POINT(ACK), RANK(REQUEUE, 8, HARM, CONSUMER),
                            .step = "The ack for {message} comes too late",
                            "The channel of this delivery is closed"},
    [STORY_ACKED] = {POINT(ACKED), RANK(FIRST_ACK, 5, DONE, QUEUE),
                     .step = "The ack arrives, and {message} is deleted",
                     "RabbitMQ deletes {message} after its ack"},
    [STORY_NACK] = {POINT(NACK), RANK(PROGRESS, 5, HARM, CONSUMER),
                    .step = "{Client} nacks {message}"},
    [STORY_REJECT] = {POINT(REJECT), RANK(PROGRESS, 5, HARM, CONSUMER),
                      .step = "{Client} rejects {message}"},
    [STORY_REQUEUED] = {POINT(REQUEUED), RANK(REQUEUE, 8, READY, QUEUE),
                        .step = "RabbitMQ requeues {message}", "{Message} is Ready again"},
    [STORY_DELAYED] = {0, RANK(REQUEUE, 7, READY, QUEUE), .step = "{Message} waits for its retry"},
    [STORY_DEAD_LETTERED] = {POINT(DEAD_LETTERED), RANK(REQUEUE, 8, HARM, QUEUE),
                             .step = "{Message} is dead-lettered",
                             "{Message} goes to the dead-letter exchange"},
    [STORY_EXPIRED] = {POINT(DEAD_LETTERED), RANK(REQUEUE, 7, READY, QUEUE),
                       .step = "{Message} expires and is dead-lettered",
                       "The TTL of {message} has run out"},
    [STORY_OVER_DELIVERY_LIMIT] = {POINT(DEAD_LETTERED), RANK(TIMEOUT, 9, HARM, QUEUE),
                                   .step = "{Message} is dead-lettered at its limit",
                                   "{Message} has reached the delivery limit"},
    [STORY_DROPPED] = {POINT(DROPPED), RANK(DROP, 9, HARM, QUEUE),
                       .step = "RabbitMQ drops {message}", "{Message} is gone"},
    [STORY_REFUSED] = {POINT(REFUSED), RANK(DROP, 9, HARM, QUEUE),
                       .step = "RabbitMQ refuses {message}", "{Message} did not enter the queue"},
    [STORY_UNROUTABLE] = {POINT(UNROUTABLE), RANK(DROP, 9, HARM, BROKER),
                          .step = "{Message} matches no queue", "{Message} reached no queue"},
    [STORY_RETURNED] = {POINT(RETURNED), RANK(PROGRESS, 7, HARM, CONSUMER),
                        .step = "{Message} returns to {client}"},
    [STORY_CONFIRMED] = {POINT(CONFIRMED), RANK(PROGRESS, 3, DONE, CONSUMER),
                         .step = "RabbitMQ confirms {message}"},
    [STORY_PUBLISH_NACKED] = {POINT(NACK), RANK(PROGRESS, 7, HARM, CONSUMER),
                              .step = "{Client} gets a nack for {message}"},
    [STORY_PUBLISH_LOST] = {POINT(FRAME_LOST), RANK(DROP, 9, HARM, CONSUMER),
                            .step = "{Message} never reaches RabbitMQ"},
    [STORY_DELIVERY_LOST] = {POINT(FRAME_LOST), RANK(MINOR, 4, HARM, CONSUMER),
                             .step = "The delivery of {message} is lost"},
    [STORY_ACK_LOST] = {POINT(FRAME_LOST), RANK(FAILURE, 8, HARM, CONSUMER),
                        .step = "The ack for {message} is lost"},
    [STORY_CONFIRM_LOST] = {POINT(FRAME_LOST), RANK(TIMEOUT, 8, HARM, CONSUMER),
                            .step = "The confirm for {message} is lost"},
    [STORY_FRAME_LOST] = {POINT(FRAME_LOST), RANK(NONE, 0, HARM, CONSUMER),
                          .step = "A frame is lost on the network"},
    [STORY_HANDLER_ENDED] = {POINT(HANDLER_ENDED), RANK(NONE, 0, PLAIN, CONSUMER),
                             .step = "The handler finishes {message}"},
    [STORY_LEFT_UNACKED] = {POINT(HANDLER_ENDED), RANK(FIRST_ACK, 7, UNACKED, CONSUMER),
                            .step = "The handler ends without an ack", "{Message} stays Unacked"},
    [STORY_CRASHED] = {POINT(CRASHED), RANK(FAILURE, 9, HARM, CONSUMER),
                       .step = "{Client} crashes"},
    [STORY_STOPPED] = {POINT(STOPPED), RANK(PROGRESS, 7, PLAIN, CONSUMER),
                       .step = "{Client} stops"},
    [STORY_STARTED] = {POINT(STARTED), RANK(MINOR, 1, PLAIN, CONSUMER), .step = "{Client} starts"},
    [STORY_RESTARTED] = {POINT(STARTED), RANK(MINOR, 2, PLAIN, CONSUMER),
                         .step = "{Client} connects again"},
    [STORY_DISCONNECTED] = {POINT(DISCONNECTED), RANK(FAILURE, 8, HARM, CONSUMER),
                            .step = "{Client} loses its connection"},
    [STORY_CONNECTION_ENDED] = {POINT(DISCONNECTED), RANK(NONE, 0, HARM, CONSUMER),
                                .step = "The connection of {client} ends"},
    [STORY_CONNECTION_CLOSED] = {POINT(DISCONNECTED), RANK(FAILURE, 8, HARM, CONSUMER),
                                 .step = "RabbitMQ closes the connection"},
    [STORY_CHANNEL_CLOSED] = {POINT(CHANNEL_CLOSED), RANK(PROGRESS, 7, PLAIN, CONSUMER),
                              .step = "{Client} closes its channel"},
    [STORY_CHANNEL_ERROR] = {POINT(CHANNEL_CLOSED), RANK(TIMEOUT, 8, HARM, CONSUMER),
                             .step = "RabbitMQ closes the channel"},
    [STORY_ACK_TIMED_OUT] = {POINT(TIMED_OUT), RANK(TIMEOUT, 9, HARM, CONSUMER),
                             .step = "The ack for {message} times out",
                             "RabbitMQ stops waiting for the ack"},
    [STORY_HEARTBEAT_TIMED_OUT] = {POINT(TIMED_OUT) | POINT(DISCONNECTED),
                                   RANK(TIMEOUT, 9, HARM, CONSUMER),
                                   .step = "The heartbeat of {client} times out",
                                   "RabbitMQ drops the silent connection"},
    [STORY_HANDLER_TIMED_OUT] = {POINT(TIMED_OUT) | POINT(THROW), RANK(TIMEOUT, 9, HARM, CONSUMER),
                                 .step = "The handler times out on {message}",
                                 "The handler took too long"},
    [STORY_CONFIRM_TIMED_OUT] = {POINT(TIMED_OUT), RANK(TIMEOUT, 8, HARM, CONSUMER),
                                 .step = "The confirm for {message} times out",
                                 "No confirm arrived in time"},
    [STORY_BROKER_STOPPED] = {POINT(BROKER_STOPPED), RANK(FAILURE, 9, HARM, BROKER),
                              .step = "RabbitMQ stops"},
    [STORY_BROKER_STARTED] = {POINT(BROKER_STARTED), RANK(PROGRESS, 5, PLAIN, BROKER),
                              .step = "RabbitMQ starts again"},
    [STORY_ALARM] = {0, RANK(FAILURE, 8, HARM, BROKER), .step = "RabbitMQ raises its memory alarm",
                     "RabbitMQ blocks all publishers"},
    [STORY_PARTITION] = {POINT(FAULT), RANK(FAILURE, 8, HARM, CONSUMER),
                         .step = "The network cuts off {client}"},
    [STORY_DRAIN] = {POINT(FAULT), RANK(PROGRESS, 6, PLAIN, CONSUMER),
                     .step = "{Client} begins to shut down"},
    [STORY_FAULT] = {POINT(FAULT), RANK(NONE, 0, PLAIN, CONSUMER), .step = "A fault happens"},
    [STORY_PREFETCH_FULL] = {0, RANK(STUCK, 0, UNACKED, CONSUMER),
                             .step = "The prefetch of {client} is full",
                             "{Client} can receive nothing more"},
    [STORY_CONSUMER_HOLDS] = {0, RANK(STUCK, 0, UNACKED, CONSUMER),
                              .step = "{Client} holds {unacked} as Unacked"},
    [STORY_WAITING] = {0, RANK(STUCK, 0, UNACKED, QUEUE),
                       .step = "Ready is {ready}, and Unacked is {unacked}"},
    [STORY_QUEUES_EMPTY] = {0, RANK(NONE, 0, DONE, QUEUE),
                            .step = "No message is left in RabbitMQ"},
};

const char *story_event_rule(const StoryEvent *event) {
    static const char *const RULES[STORY_KIND_COUNT] = {
        [STORY_ACK] = "RabbitMQ keeps its copy until the ack arrives.",
        [STORY_ACKED] = "RabbitMQ kept its copy until the ack arrived.",
        [STORY_AUTO_ACKED] = "RabbitMQ keeps no copy, so it can never deliver it again.",
        [STORY_REQUEUED] = "RabbitMQ has put it back in the queue, and marked it as redelivered.",
        [STORY_THROW] =
            "An exception sends nothing to RabbitMQ. Only an ack, a nack or a reject does.",
        [STORY_RETRY_WAITS] = "The message stays Unacked during all the attempts.",
        [STORY_CONFIRM_LOST] = "RabbitMQ has accepted it, but the publisher cannot know that.",
        [STORY_ACK_LOST] = "RabbitMQ never learns that the work was done.",
    };
    return RULES[event->kind];
}

static const char *fill(Arena *arena, const World *world, const StoryEvent *event, bool title) {
    const Scenario *scenario = world_scenario(world);
    const StoryEventType *type = story_event_type(event);
    const bool has_effect = id_valid(event->effect);
    const char *done = has_effect ? scenario->words.effects.items[event->effect.index].done : NULL;
    const bool plain = has_effect && !done;
    const char *heading = plain ? type->plain_title : type->title;
    const char *step = plain ? type->plain_step : type->step;
    const CountText ready = count_describe(event->ready);
    const CountText unacked = count_describe(event->unacked);
    TextSubject subject = text_subject_new(world);
    subject.client = event->client;
    subject.queue = event->queue;
    subject.message = event->message;
    subject.effect = event->effect;
    Text text = {0};
    text_add_sentence(&text, &(Template){.one = title && heading ? heading : step}, &subject,
                      &(TextValues){.ready = ready.text, .unacked = unacked.text});
    return text_keep(arena, &text);
}

const char *story_event_step_text(Arena *arena, const World *world, const StoryEvent *event) {
    return fill(arena, world, event, false);
}

const char *story_event_title(Arena *arena, const World *world, const StoryEvent *event) {
    return fill(arena, world, event, true);
}
