/* Which effects a message is owed: those that the handlers on its route are expected to apply.
 *
 * The route follows bindings, the `publish` steps of handlers, and the TTL of a queue that has no
 * consumer. It is worked out on the topology that the scenario declares, so a consumer that is
 * down or a queue that was deleted changes nothing. The answers depend on the scenario alone, and
 * so all the copies of a world share one OwedEffects, which remembers them. */
#pragma once

#include "scenario/scenario.h"

typedef struct OwedEffects OwedEffects;
typedef SLICE(EffectId) EffectIds;

/* `broker` has the scenario's topology and nothing else; it is copied. The other arguments are
 * borrowed. Whoever calls owed_new or owed_share calls owed_release once. */
OwedEffects *owed_new(const Scenario *scenario, const Broker *broker, ContentStore *contents);
OwedEffects *owed_share(OwedEffects *owed);
void owed_release(OwedEffects *owed);

/* The next three results are valid until the next call. */

/* For a message that a client publishes. If it reaches no handler, it is owed every effect. */
EffectIds owed_when_published(OwedEffects *owed, ContentId content);

/* For a message that has taken an error path: it has become this dead letter, or a handler begins
 * these steps for it. */
EffectIds owed_as_dead_letter(OwedEffects *owed, ContentId content);
EffectIds owed_by_steps(OwedEffects *owed, const ConsumerSpec *consumer, Steps steps,
                        ContentId content);

/* The queues that a published message must pass to get the effect. The caller frees the array;
 * the names are the scenario's. It is empty if the usual route does not lead to the effect. */
typedef ARRAY(const char *) QueueNames;

QueueNames owed_route_to_effect(OwedEffects *owed, ContentId content, EffectId effect);
