/* Layout, chips and pacing, over seeded random scenarios. */
#include <math.h>

#include "base/random.h"
#include "scene/chips/chip_placement.h"
#include "scene/layout/vertical_layout.h"
#include "scene/playback/playhead.h"
#include "world/support/random_scenarios.h"

enum {
    USUAL_SEEDS = 60,
    EVENTS_LOOKED_AT = 150,
};

static bool rect_contains(Rect rect, Point point) {
    return point.x >= rect.x && point.x < rect_right(rect) && point.y >= rect.y &&
           point.y < rect_bottom(rect);
}

static bool overlap(Rect a, Rect b) {
    const Rect both = rect_overlap(a, b);
    return both.w > 0.5F && both.h > 0.5F;
}

static bool within(Rect inner, Rect outer) {
    return inner.x >= outer.x - 1 && inner.y >= outer.y - 1 &&
           rect_right(inner) <= rect_right(outer) + 1 &&
           rect_bottom(inner) <= rect_bottom(outer) + 1;
}

static void assert_cards_apart(const Layout *layout) {
    ARRAY_EACH (const LayoutNode, node, &layout->nodes) {
        assert_true(within(node->rect, (Rect){0, 0, layout->size.x, layout->size.y}));
        assert_int_equal(within(node->rect, layout->broker),
                         node->kind == NODE_QUEUE || node->kind == NODE_EXCHANGE);
        for (const LayoutNode *other = layout->nodes.items; other < node; other++) {
            assert_false(overlap(node->rect, other->rect));
        }
    }
}

static uint32_t count_of(const Chip *chip) {
    return chip->style == CHIP_STYLE_MORE ? (uint32_t)strtoul(chip->text + 1, NULL, 10) : 1;
}

/* A paused picture agrees with its numbers. */
static void assert_chips_agree(const Chips *chips, const Layout *layout, const World *world) {
    for (NodeId id = {0}; id.index < layout->nodes.count; id.index++) {
        const LayoutNode *node = &layout->nodes.items[id.index];
        uint32_t shown = 0;
        ARRAY_EACH (const Chip, chip, chips) {
            if (id_equal(chip->node, id) && !chip->travelling) {
                assert_true(within(chip->rect, node->rect));
                shown += count_of(chip);
            }
        }
        if (node->kind == NODE_QUEUE && node->density < CARD_DETAIL_TINY && node->consumed) {
            assert_int_equal(shown, broker_queue_info(world_broker(world), node->queue).total);
        }
    }
}

/* Lays out that world in a room of the dice's choosing; or returns false to leave its run. */
typedef bool (*Arranger)(Layout *layout, const World *world, Rng *rng);

static void assert_stages_sound(Arranger arrange) {
    const Seeds seeds = generate_seeds(USUAL_SEEDS);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        WorldFixture *fixture = random_scenario_fixture(seed);
        Rng rng = {.seed = seed};
        Layout layout = {0};
        Chips chips = {0};
        for (int i = 0; i < EVENTS_LOOKED_AT && world_step(fixture->world, NULL) &&
                        arrange(&layout, fixture->world, &rng);
             i++) {
            assert_cards_apart(&layout);
            chips_place(&chips, &(ChipContext){&layout, fixture->world,
                                               world_now_us(fixture->world), NEVER});
            assert_chips_agree(&chips, &layout, fixture->world);
        }
        array_free(&chips);
        layout_free(&layout);
        fixture_free(fixture);
    }
}

static bool arrange_across(Layout *layout, const World *world, Rng *rng) {
    const Point room = {400 + (float)rng_below(rng, 1200), 200 + (float)rng_below(rng, 700)};
    layout_compute(layout, world, room, 1);
    return true;
}

TEST(cards_keep_apart_and_chips_agree_with_the_counts) {
    assert_stages_sound(arrange_across);
}

/* Returns the wall time that guided playback takes, and tells which signs it showed. */
static double play_guided(WorldFixture *fixture, Pace *signs) {
    const Micros end_us = fixture->scenario->duration_us;
    History *history = history_new(fixture->scenario, (Faults){0}, end_us);
    Playhead playhead = {0};
    playhead_load(&playhead, &(Track){history, {0}, {history_moment_at(history, end_us), end_us}},
                  1, 0);
    playhead_play(&playhead);
    int frames = 0;
    for (Micros before_us = 0; playhead.motion == PLAY_STATE_PLAYING; frames++) {
        playhead_advance(&playhead, 1.0 / 60);
        assert_true(playhead_now_us(&playhead) >= before_us);
        before_us = playhead_now_us(&playhead);
        signs->skipping_idle = signs->skipping_idle || playhead.pace.skipping_idle;
        signs->repeating = signs->repeating || playhead.pace.repeating;
    }
    assert_int_equal(playhead_now_us(&playhead), end_us);
    history_free(history);
    return frames / 60.0;
}

static WorldFixture *one_message(const char *duration, const char *handler) {
    return fixture_new(
        "{'duration': '%s', 'queues': [{'name': 'q'}], 'publishers': [{'name': 'p', "
        "'routing_key': 'q'}], 'consumers': [{'name': 'c', 'queue': 'q', 'handler': %s}]}",
        duration, handler);
}

TEST(guided_playback_slows_for_hops_and_hurries_through_waits) {
    WorldFixture *fixture = one_message("1h", "[{'work': '30m'}, 'ack']");
    Pace signs = {0};
    assert_in_range(play_guided(fixture, &signs), 5, 20);
    assert_true(signs.skipping_idle);
    assert_false(signs.repeating);
    fixture_free(fixture);
}

TEST(guided_playback_speeds_up_a_loop) {
    WorldFixture *fixture = one_message("20s", "[{'nack': {'requeue': true}}]");
    Pace signs = {0};
    assert_in_range(play_guided(fixture, &signs), 8, 30);
    assert_true(signs.repeating);
    fixture_free(fixture);
}

static bool arrange_upright(Layout *layout, const World *world, Rng *rng) {
    const Point least = vertical_layout_min_size(world);
    if (isinf(least.x)) {
        return false;
    }
    const Point room = {least.x + (float)rng_below(rng, 300), least.y + (float)rng_below(rng, 500)};
    vertical_layout_compute(layout, world, room, 1);
    assert_true(layout->size.x * layout->scale < room.x + 1 &&
                layout->size.y * layout->scale < room.y + 1);
    return true;
}

TEST(an_upright_stage_fits_any_room_from_its_least) {
    assert_stages_sound(arrange_upright);
}

/* Each queue has an exchange of its own, and dead-letters to the first. */
static WorldFixture *many_dead_letters(int count) {
    Text lists[3] = {0};
    for (int i = 0; i < count; i++) {
        const char *comma = i ? ", " : "";
        text_format(&lists[0], "%s{'name': 'x%d', 'type': 'fanout'}", comma, i);
        text_format(&lists[1], "%s{'name': 'q%d', 'arguments': {'x-dead-letter-exchange': 'x0'}}",
                    comma, i);
        text_format(&lists[2], "%s{'source': 'x%d', 'destination': 'q%d'}", comma, i, i);
    }
    WorldFixture *fixture =
        fixture_new("{'exchanges': [%s], 'queues': [%s], 'bindings': [%s]}", text_string(&lists[0]),
                    text_string(&lists[1]), text_string(&lists[2]));
    for (int i = 0; i < 3; i++) {
        array_free(&lists[i]);
    }
    return fixture;
}

static void assert_clear_of_cards(const Layout *layout, Curve curve) {
    for (int i = 0; i <= 200; i++) {
        ARRAY_EACH (const LayoutNode, node, &layout->nodes) {
            assert_false(
                rect_contains(rect_inset(node->rect, 1, 1), curve_at(curve, (float)i / 200)));
        }
    }
}

TEST(dead_letter_wires_cross_no_card_and_a_thicket_of_them_folds) {
    for (int count = 3; count <= 30; count += 27) {
        WorldFixture *fixture = many_dead_letters(count);
        Layout layout = {0};
        layout_compute(&layout, fixture->world, (Point){1000, 600}, 1);
        bool folded = false;
        ARRAY_EACH (const LayoutWire, wire, &layout.wires) {
            assert_clear_of_cards(&layout, wire->curve);
            folded |= wire->folded;
        }
        assert_int_equal(folded, count == 30);
        layout_free(&layout);
        fixture_free(fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cards_keep_apart_and_chips_agree_with_the_counts),
        cmocka_unit_test(guided_playback_slows_for_hops_and_hurries_through_waits),
        cmocka_unit_test(guided_playback_speeds_up_a_loop),
        cmocka_unit_test(an_upright_stage_fits_any_room_from_its_least),
        cmocka_unit_test(dead_letter_wires_cross_no_card_and_a_thicket_of_them_folds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
