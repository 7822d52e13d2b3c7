#include "browser/elements.h"

#include <inttypes.h>
#include <stdio.h>

#include "window/common/scroll_area.h"
#include "window/common/selection.h"

enum {
    SAME_LINE_PX = 4
};

typedef struct {
    char text[64];
} ElementId;

static ElementId id_of(Action action) {
    ElementId id;
    snprintf(id.text, sizeof id.text, "%d:%" PRId64 ":%" PRId64, action.verb, action.subject,
             action.detail);
    return id;
}

static bool is_control(const Region *region) {
    return region->action.verb &&
           (region->kind == REGION_CONTROL || (region->kind == REGION_POINTER && *region->label));
}

const Region *elements_find(const Ui *ui, const char *id) {
    for (uint32_t i = ui_first_live_region(ui); i < ui->regions.count; i++) {
        const Region *region = &ui->regions.items[i];
        if (is_control(region) && strcmp(id_of(region->action).text, id) == 0) {
            return region;
        }
    }
    return NULL;
}

static Json box_json(Arena *arena, SDL_Rect box) {
    const Json sides[] = {json_number(box.x), json_number(box.y), json_number(box.w),
                          json_number(box.h)};
    return json_keyed("box", json_list(arena, sides, 4));
}

static Json in_panel_json(int scroll_area) {
    return json_keyed("in_panel",
                      json_bool(scroll_area == SCROLL_PAGE || scroll_area == SCROLL_INSPECTOR));
}

/* The keys that take a learner through a lesson. */
static const char *key_of(Arena *arena, Action action) {
    if (action.verb == ACTION_CHOOSE_OPTION && action.subject < 9) {
        return arena_format(arena, "%d", (int)action.subject + 1);
    }
    return action.verb == ACTION_GO_ON ? "Enter" : action.verb == ACTION_HINT ? "H" : "";
}

static bool is_on_stage(int scroll_area) {
    return scroll_area == SCROLL_STAGE || scroll_area == SCROLL_SECOND_STAGE;
}

/* On the stage, the shape of a thing shows what it is. A screen reader needs a word for that. */
static const char *name_of(Arena *arena, const Region *region) {
    static const char *const KINDS[SELECT_KIND_COUNT] = {
        [SELECT_MESSAGE] = "Message", [SELECT_QUEUE] = "Queue", [SELECT_EXCHANGE] = "Exchange"};
    const char *kind = region->action.verb == ACTION_SELECT && is_on_stage(region->scroll)
                           ? KINDS[selection_of(region->action).kind]
                           : NULL;
    return kind ? arena_format(arena, "%s %s", kind, region->label) : region->label;
}

static Json control_json(Arena *arena, const Region *region) {
    const SDL_Rect hidden = {region->box.x, region->box.y, 0, 0};
    return json_object_of(
        arena, json_keyed("id", json_string(arena_string(arena, id_of(region->action).text))),
        json_keyed("text", json_string(name_of(arena, region))),
        json_keyed("tip", json_string(region->tip ? region->tip : "")),
        json_keyed("tab", json_bool(region->kind == REGION_CONTROL)),
        json_keyed("key", json_string(key_of(arena, region->action))),
        json_keyed("chosen", json_bool(region->chosen)), in_panel_json(region->scroll),
        box_json(arena, SDL_RectEmpty(&region->visible) ? hidden : region->visible));
}

/* Whether the text is only the label of the control that it was drawn on. */
static bool repeats_label(const Ui *ui, const TextPlace *place, const char *text) {
    const Region *control =
        place->regions_before ? &ui->regions.items[place->regions_before - 1] : NULL;
    return control && is_control(control) && strcmp(control->label, text) == 0;
}

/* A label and its figure, such as "Ready" and "12", are read together. */
static bool shares_line(const TextPlace *first, const TextPlace *next) {
    return next->regions_before == first->regions_before && next->scroll == first->scroll &&
           next->decorative == first->decorative && next->start.x >= first->start.x &&
           abs(next->start.y - first->start.y) <= SAME_LINE_PX;
}

/* Joins the spans of the paragraph that begins at `*next`, and moves that past them. */
static const char *join_paragraph(Arena *arena, const Ui *ui, uint32_t *next) {
    const TextPlace *first = &ui->places.items[*next];
    Text text = {0};
    for (; *next < ui->shown.count; ++*next) {
        const TextPlace *place = &ui->places.items[*next];
        const char *span = ui->shown.items[*next];
        if (place != first && !place->continues &&
            (!shares_line(first, place) || repeats_label(ui, place, span))) {
            break;
        }
        text_format(&text, "%s%s", text.count && *span && !place->continues ? " " : "", span);
    }
    const char *joined = arena_string(arena, text_string(&text));
    array_free(&text);
    return joined;
}

static void add_paragraph(Arena *arena, const Ui *ui, uint32_t *next, JsonArray *items) {
    const TextPlace *place = &ui->places.items[*next];
    const char *text = join_paragraph(arena, ui, next);
    const bool heading = place->large && !is_on_stage(place->scroll) && !SDL_isdigit(*text);
    if (*text && !place->decorative && !repeats_label(ui, place, text)) {
        array_push(
            items,
            json_object_of(arena, json_keyed("text", json_string(text)),
                           json_keyed("heading", json_bool(heading)), in_panel_json(place->scroll),
                           box_json(arena, (SDL_Rect){place->start.x, place->start.y, 0, 0})));
    }
}

/* A menu or a dialog shuts off all that was drawn before it, so that is left out. */
static Json items_json(Arena *arena, const Ui *ui, bool modal) {
    JsonArray items = {0};
    const uint32_t first = ui_first_live_region(ui);
    uint32_t text = 0;
    while (modal && text < ui->shown.count && ui->places.items[text].regions_before <= first) {
        text++;
    }
    for (uint32_t i = first; i <= ui->regions.count; i++) {
        while (text < ui->shown.count && ui->places.items[text].regions_before <= i) {
            add_paragraph(arena, ui, &text, &items);
        }
        if (i < ui->regions.count && is_control(&ui->regions.items[i])) {
            array_push(&items, control_json(arena, &ui->regions.items[i]));
        }
    }
    return json_end_list(arena, &items);
}

static Json field_json(Arena *arena, const App *app, bool prompt) {
    const TextBox *box = prompt ? &app->overlay.answer : &shown_session(app)->number;
    const char *label = prompt ? text_string(&app->overlay.title) : "Your answer";
    return json_object_of(arena, json_keyed("label", json_string(label)),
                          json_keyed("value", json_string(text_string(&box->text))),
                          json_keyed("prompt", json_bool(prompt)),
                          json_keyed("selected", json_bool(box->all_selected)),
                          box_json(arena, app->ui.text_box));
}

void elements_describe(App *app, Text *out) {
    Arena arena = {0};
    const Overlay *overlay = &app->overlay;
    const bool modal = overlay_is_open(overlay);
    const bool prompt = overlay->dialog == DIALOG_PROMPT;
    const ElementId focused = id_of(app->ui.focused);
    JsonArray members = {0};
    json_add(&members, "items", items_json(&arena, &app->ui, modal));
    json_add(&members, "focused", json_string(focused.text));
    json_add(&members, "overlay",
             json_string(overlay->dialog ? "Dialog"
                         : overlay->menu ? "Menu"
                                         : ""));
    json_add(&members, "light", json_bool(app->preferences.light_theme));
    json_add(&members, "notice",
             json_string(overlay->notice_s > 0 ? text_string(&overlay->notice) : ""));
    if (prompt || (!modal && session_wants_number(shown_session(app)))) {
        json_add(&members, "field", field_json(&arena, app, prompt));
    }
    const Json json = json_end_object(&arena, &members);
    json_print_line(&json, out);
    arena_free(&arena);
}
