/* Reads a scenario's `words`, which say what its messages and its effects are called. */
#include "base/text/utf8.h"
#include "scenario/reader/draft.h"

static const JsonType WORD_TYPE = {TYPE_STRING, .noun = "a few words",
                                   .size_bytes = sizeof(const char *), .min = 1, .max = 80};

static const JsonField EFFECT_WORDS_FIELDS[] = {
    {"title", VALUE_AT(EffectWords, title, &WORD_TYPE),
     "The heading of the effect on the stage, such as \"Card charges\"."},
    {"does", VALUE_AT(EffectWords, does, &WORD_TYPE),
     "The words between a client and a message in a sentence, such as \"charges the card for\"."},
    {"done", VALUE_AT(EffectWords, done, &WORD_TYPE),
     "The word that follows \"The message was\", such as \"charged\"."},
    {"symbol", VALUE_AT(EffectWords, symbol, &WORD_TYPE),
     "One character that stands for the effect on the stage, such as $."},
    {0},
};

static void finish_effect_words(const JsonReader *reader, const Json *json, void *out) {
    const char *rest = ((const EffectWords *)out)->symbol;
    if (rest && utf8_next(&rest) && *rest) {
        problem_error(reader->problems, json_get(json, "symbol"),
                      "a symbol is one character, such as \"$\"");
    }
}

static const JsonType EFFECT_WORDS_TYPE = {OBJECT_OF(EffectWords, "the words for an effect"),
                                           .fields = EFFECT_WORDS_FIELDS,
                                           .finish = finish_effect_words};

static const JsonField WORDS_FIELDS[] = {
    {"message", VALUE_AT(ScenarioWords, message, &WORD_TYPE),
     "The word for one message, such as \"payment\"."},
    {"messages", VALUE_AT(ScenarioWords, messages, &WORD_TYPE),
     "The word for several messages. Default: the word for one message with an s added."},
    {"effects", MAP_AT(ScenarioWords, effects, &EFFECT_WORDS_TYPE),
     "The words for each effect, by the name of the effect."},
    {0},
};

const JsonType WORDS_TYPE = {OBJECT_OF(ScenarioWords, "words"), .fields = WORDS_FIELDS};

/* A page can add an effect to the scenario, so a name that it does not have is no error. */
static void warn_if_misspelled(const JsonReader *reader, const ScenarioDraft *draft,
                               const Json *member) {
    Suggestion suggestion = {.typed = member->key};
    name_index_offer(&draft->names, NAME_KIND_EFFECT, &suggestion);
    if (suggestion.best && !json_get(json_get(draft->words, "effects"), suggestion.best)) {
        problem_at_key(reader->problems, SEVERITY_WARNING, member, "no effect is named \"%s\"%s",
                       member->key, suggestion_hint(&suggestion).text);
    }
}

void words_resolve(const JsonReader *reader, ScenarioDraft *draft) {
    ScenarioWords given = {.message = "message"};
    const uint32_t count = draft->scenario.effects.count;
    EffectWords *effects = arena_new(reader->arena, (count + 1) * sizeof *effects);
    if (draft->words && json_read(reader, draft->words, &WORDS_TYPE, &given) &&
        given.effects.count) {
        const EffectWords *next = given.effects.items;
        ARRAY_EACH (const Json, member, &json_get(draft->words, "effects")->children) {
            if (json_is_comment_key(member)) {
                continue;
            }
            const NameEntry *effect = name_index_find(&draft->names, NAME_KIND_EFFECT, member->key);
            if (effect) {
                effects[effect->first] = *next;
            } else {
                warn_if_misspelled(reader, draft, member);
            }
            next++;
        }
    }
    draft->scenario.words = (ScenarioWords){
        given.message,
        given.messages ? given.messages : arena_format(reader->arena, "%ss", given.message),
        {effects, count}};
}
