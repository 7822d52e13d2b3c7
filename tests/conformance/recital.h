/* Saying a conversation again to a real broker, and comparing the answers. */
#pragma once

#include "conformance/conversation.h"
#include "conformance/rehearsal.h"

/* `topology` is the conversation's scenario with its times shortened. The venue's vhost has been
 * given its definitions, and the first play relies on them. Appends a line or more to `report`. */
Agreement recite(Venue venue, const Conversation *conversation, const Scenario *topology,
                 Text *report);

/* Whether an argument or a policy key is a time, which a conversation's speedup shortens. */
bool is_time_key(const char *key);
