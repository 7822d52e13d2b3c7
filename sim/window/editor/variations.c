#include "window/editor/variations.h"

#include <string.h>

#include "base/min_max.h"
#include "sandbox/analysis/comparison.h"
#include "sandbox/editing/edit_value.h"
#include "sandbox/editing/form.h"
#include "window/common/style.h"

enum {
    ENTRIES_IN_MENU = 6, /* from each list; the others can be varied from their own forms */
    LONGEST_LABEL_BYTES = 200,
    MODERATE_CHOICES = 6,
};

static void add_settings(PlaceList *places, Arena *arena, LessonItem item,
                         const char *const *keys) {
    for (; *keys; keys++) {
        array_push(places, json_path_member(arena, item_json_path(arena, item), *keys));
    }
}

PlaceList usual_settings(Arena *arena, const Json *lesson) {
    static const struct {
        LessonListKind list;
        const char *keys[5];
    } USUAL[] = {
        {LIST_CONSUMERS, {"prefetch", "instances", "concurrency", "auto_ack"}},
        {LIST_QUEUES, {"type"}},
        {LIST_PUBLISHERS, {"count", "every", "confirms"}},
    };
    PlaceList places = {0};
    for (int i = 0; i < 3; i++) {
        const LessonListKind list = USUAL[i].list;
        for (uint32_t at = 0; at < MIN(json_count(list_get(lesson, list)), ENTRIES_IN_MENU); at++) {
            add_settings(&places, arena, (LessonItem){list, at}, USUAL[i].keys);
        }
    }
    array_push(&places, json_path_member(arena, json_path_in_scenario(arena, "broker"), "version"));
    array_push(&places, json_path_in_scenario(arena, "latency"));
    for (uint32_t i = 0; i < places.count; i++) {
        places.items[i] = json_path_as_written(arena, lesson, places.items[i]);
    }
    return places;
}

void variations_pick_setting(Variations *variations, Document *document, const JsonPath *place) {
    Arena *arena = &document->arena;
    VariedSetting *setting = &variations->setting;
    const Json *choices = json_keep(arena, value_choices(arena, document_json(document), place));
    const Json *own = json_path_get(document_json(document), place);
    *setting = (VariedSetting){json_path_copy(arena, place),
                               json_path_setting_name(arena, document_json(document), place),
                               .plan = {.values = *choices, .metric = setting->plan.metric}};
    setting->plan.path = setting->path;
    setting->plan.values.children.count = MIN(choices->children.count, MAX_PLOT_POINTS);
    setting->sides[0] = setting->sides[1] = own ? own : json_item(choices, 0);
    for (uint32_t i = 0; i < MIN(choices->children.count, MODERATE_CHOICES); i++) {
        const Json *choice = json_item(choices, i);
        setting->sides[1] = json_equal(choice, setting->sides[0]) ? setting->sides[1] : choice;
    }
    if (json_path_has_key(place,
                          "prefetch")) { /* 0 means no limit, so it is left out of the plot */
        setting->plan.values = json_splice(arena, choices, 0, 1, NULL);
    }
}

static ScenarioVariant variant_of(const Variations *variations, Document *document,
                                  const Json *value) {
    Arena *arena = &document->arena;
    const VariedSetting *setting = &variations->setting;
    const char *text = value_to_text(arena, setting->place->type, value);
    return (ScenarioVariant){
        strlen(text) < LONGEST_LABEL_BYTES ? arena_format(arena, "%s %s", setting->place->key, text)
                                           : setting->place->key,
        scenario_with(arena, document_scenario(document), setting->path, value)};
}

const Json *variations_comparison(const Variations *variations, Document *document,
                                  const Json *bare, Problems *problems) {
    ScenarioVariant variants[2] = {{"Pinned", variations->pinned},
                                   {"Now", json_get(bare, "scenario")}};
    for (int i = 0; i < 2 && variations->compare_mode == COMPARE_VALUES; i++) {
        variants[i] = variant_of(variations, document, variations->setting.sides[i]);
    }
    if (!variants[0].scenario || !variants[1].scenario) {
        problem_add(problems, "the setting %s no longer exists", variations->setting.path);
        return NULL;
    }
    const Json *json = comparison_lesson(&document->arena, bare, variants);
    Lesson *lesson = lesson_from_json("Sandbox", json);
    const bool usable = lesson_usable(lesson);
    problems_take_errors(problems, &lesson->problems, "");
    lesson_free(lesson);
    return usable ? json : NULL;
}

const char *sweep_values_text(Ui *ui, const VariedSetting *setting) {
    Text text = {0};
    ARRAY_EACH (const Json, value, &setting->plan.values.children) {
        text_format(&text, "%s%s", text.count ? ", " : "",
                    value_to_text(&ui->frame, setting->place->type, value));
    }
    return text_for_frame(ui, &text);
}
