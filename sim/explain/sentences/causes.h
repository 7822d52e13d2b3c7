/* The sentences that say why an effect was lost or repeated. {step} is the effect's step, or the
 * publish that passes the message on. */
#pragma once

#include "explain/cause/cause.h"
#include "explain/sentences/template.h"

extern const Template CAUSE_SENTENCES[FACT_COUNT];
