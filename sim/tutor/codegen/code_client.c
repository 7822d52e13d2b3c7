/* Gives the templates the settings of a consumer's `client`. */
#include "base/memory.h"
#include "scenario/size_limits.h"
#include "tutor/codegen/code_parts.h"
#include "tutor/codegen/literal.h"

typedef ARRAY(TemplateSlot) SlotList;

/* A setting that is a word gives a flag such as "acknowledgeMode=MANUAL". */
static TemplateSlot setting_slot(const TemplateRenderer *renderer, const Json *setting) {
    if (setting->kind == JSON_BOOL) {
        return slot_flag(renderer, setting->key, setting->boolean);
    }
    if (setting->kind == JSON_NUMBER) {
        return (TemplateSlot){setting->key,
                              .text = literal_integer(renderer, (int64_t)setting->number)};
    }
    return slot_flag(renderer, arena_format(renderer->arena, "%s=%s", setting->key, setting->text),
                     true);
}

static const char *queue_list(const TemplateRenderer *renderer, const ConsumerSpec *consumer) {
    Text names = {0};
    ARRAY_EACH (const char *const, queue, &consumer->queues) {
        text_format(&names, "%s%s", names.count ? ", " : "", literal_string(renderer, *queue));
    }
    return text_keep(renderer->arena, &names);
}

const TemplateSlot *slots_with_client(const TemplateRenderer *renderer, const TemplateSlot *slots,
                                      const ConsumerSpec *consumer) {
    const ClientProfile *profile = consumer->client.profile;
    const uint32_t prefetch = consumer->prefetch;
    const uint32_t each = (prefetch + consumer->concurrency - 1) / consumer->concurrency;
    const TemplateSlot added[] = {
        {"queues", .text = queue_list(renderer, consumer)},
        {"prefetch", literal_integer(renderer, prefetch), .is_false = prefetch == 0},
        {"prefetch_per_handler", .text = literal_integer(renderer, each)},
        slot_flag(renderer, "auto_ack", consumer->auto_ack),
        slot_flag(renderer, "runs_all_at_once", consumer->concurrency == MAX_CONCURRENCY),
        slot_flag(renderer, "runs_whole_prefetch", consumer->concurrency == prefetch),
        slot_flag(renderer, "settles_itself", profile && profile->settles_itself),
        {0},
    };
    SlotList all = {0};
    for (; slots->name; slots++) {
        array_push(&all, *slots);
    }
    JSON_EACH (setting, profile ? profile->settings : NULL) {
        array_push(&all, setting_slot(renderer, setting));
    }
    for (size_t i = 0; i < COUNT_OF(added); i++) {
        array_push(&all, added[i]);
    }
    SLICE(TemplateSlot) kept;
    slice_keep(renderer->arena, &kept, &all);
    return kept.items;
}
