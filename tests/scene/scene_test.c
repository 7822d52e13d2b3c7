/* Layout, chips and pacing, over seeded random scenarios. */
#include <math.h>

#include "base/random.h"
#include "scene/activity/handler_progress.h"
#include "scene/activity/outside_world.h"
#include "scene/activity/recent_records.h"
#include "scene/chips/chip_motion.h"
#include "scene/chips/chip_placement.h"
#include "scene/playback/playhead.h"
#include "world/support/random_pipelines.h"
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

static void assert_outside_apart(const Layout *layout, const World *world) {
    OutsideCards cards = {0};
    outside_place(&cards, world, layout->outside);
    assert_true(within(layout->outside, (Rect){0, 0, layout->size.x, layout->size.y}));
    ARRAY_EACH (const LayoutNode, node, &layout->nodes) {
        assert_false(overlap(node->rect, layout->outside));
    }
    ARRAY_EACH (const OutsideCard, card, &cards) {
        assert_true(within(card->rect, layout->outside));
        assert_true(card == cards.items || !overlap(card->rect, card[-1].rect));
        for (const OutsideItem *item = card->items; item < card->items + card->count; item++) {
            assert_true(within(item->rect, card->rect));
            assert_false(overlap(item->rect, card->header) || overlap(item->rect, card->footer));
            assert_true(item == card->items || !overlap(item->rect, item[-1].rect));
        }
    }
    array_free(&cards);
}

/* Each state of a queue is drawn in its own track, and a paused picture agrees with its numbers. */
static void assert_chips_agree(const Chips *chips, const ChipContext *context, NodeId id) {
    const LayoutNode *node = &context->layout->nodes.items[id.index];
    uint32_t in_ready = 0;
    uint32_t in_unacked = 0;
    uint32_t in_all = 0;
    ARRAY_EACH (const Chip, chip, chips) {
        if (!id_equal(chip->node, id) || chip->travelling) {
            continue;
        }
        assert_true(within(chip->rect, node->rect));
        for (const Chip *other = chips->items; other < chip; other++) {
            assert_false(overlap(chip->rect, other->rect));
        }
        in_all += chip->count;
        if (node->kind == NODE_QUEUE) {
            in_ready += within(chip->rect, queue_card(node).ready.track) ? chip->count : 0;
            in_unacked += within(chip->rect, queue_card(node).unacked.track) ? chip->count : 0;
        }
    }
    if (node->kind == NODE_QUEUE && node->density < CARD_DETAIL_TINY) {
        const QueueInfo info = shown_queue_info(context, node->queue);
        assert_int_equal(in_ready, info.ready + info.delayed);
        assert_int_equal(in_unacked, info.unacked);
        assert_int_equal(in_all,
                         broker_queue_info(world_broker(context->world), node->queue).total);
    } else if (node->kind == NODE_CONSUMER && node->density < CARD_DETAIL_TINY) {
        assert_int_equal(in_all, world_consumer(context->world, node->consumer).held);
    }
}

static ChipContext context_of(const WorldFixture *fixture, const Layout *layout,
                              const MovingChips *moving) {
    return (ChipContext){layout,
                         fixture->world,
                         {fixture->records.items, fixture->records.count},
                         world_now_us(fixture->world),
                         NEVER,
                         {true, true, true, true, true, true},
                         &moving->unsent};
}

/* Each event is seen in another room. */
static void assert_stages_sound(WorldFixture *fixture, uint64_t seed) {
    Rng rng = {.seed = seed};
    Layout layout = {0};
    MovingChips moving = {0};
    for (int i = 0; i < EVENTS_LOOKED_AT && world_step(fixture->world, &fixture->records); i++) {
        const Point room = {400 + (float)rng_below(&rng, 1200), 120 + (float)rng_below(&rng, 700)};
        layout_compute(
            &layout, fixture->world,
            (LayoutOptions){room, 1, (OutsideColumn)rng_below(&rng, 3), rng_below(&rng, 4) > 0});
        assert_cards_apart(&layout);
        assert_outside_apart(&layout, fixture->world);
        const ChipContext context = context_of(fixture, &layout, &moving);
        chips_at_rest(&moving, context);
        for (NodeId id = {0}; id.index < layout.nodes.count; id.index++) {
            assert_chips_agree(&moving.chips, &context, id);
        }
    }
    moving_chips_free(&moving);
    layout_free(&layout);
    fixture_free(fixture);
}

TEST(cards_keep_apart_and_chips_agree_with_the_counts) {
    const Seeds seeds = generate_seeds(USUAL_SEEDS);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        assert_stages_sound(random_scenario_fixture(seed), seed);
    }
}

TEST(the_same_holds_for_pipelines) {
    const Seeds seeds = generate_seeds(USUAL_SEEDS / 3);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        assert_stages_sound(random_pipeline_fixture(seed, PIPELINE_WITH_FAILURES), seed);
    }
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
        "{'duration': '%s', 'queues': [{'name': 'q'}], 'publishers': [{'name': 'p', 'routing_key': "
        "'q'}], 'consumers': [{'name': 'c', 'queue': 'q', 'handler': %s}]}",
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

/* A stage in a usual room, on a run with one queue and one consumer. */
typedef struct {
    WorldFixture *fixture;
    Layout layout;
    MovingChips moving;
} TestStage;

static void stage_lay_out(TestStage *stage) {
    layout_compute(&stage->layout, stage->fixture->world,
                   (LayoutOptions){{1030, 430}, 1, OUTSIDE_SHOWN, true});
}

static TestStage stage_new(uint32_t messages, const char *consumer, const char *faults) {
    TestStage stage = {
        .fixture = fixture_new("{'duration': '1m', 'queues': [{'name': 'q'}], 'publishers': "
                               "[{'name': 'p', 'routing_key': 'q', 'count': %u}], 'consumers': "
                               "[{'name': 'c', 'queue': 'q', %s}], 'faults': [%s]}",
                               messages, consumer, faults)};
    stage_lay_out(&stage);
    return stage;
}

static void stage_free(TestStage *stage) {
    moving_chips_free(&stage->moving);
    layout_free(&stage->layout);
    fixture_free(stage->fixture);
}

static ChipContext stage_context(const TestStage *stage) {
    return context_of(stage->fixture, &stage->layout, &stage->moving);
}

/* Runs up to the first event with such a notice. Returns a copy of the world before that event. */
static World *run_to_notice(TestStage *stage, NoticeKind kind) {
    for (;;) {
        World *before = world_copy(stage->fixture->world);
        const uint32_t first = stage->fixture->records.count;
        fixture_step(stage->fixture);
        for (uint32_t i = first; i < stage->fixture->records.count; i++) {
            if (record_is_notice(&stage->fixture->records.items[i], kind)) {
                return before;
            }
        }
        world_free(before);
    }
}

/* The visible chip of that style and text; NULL if there is none. */
static const Chip *find_chip(const TestStage *stage, ChipStyle style, const char *text) {
    ARRAY_EACH (const Chip, chip, &stage->moving.chips) {
        if (chip->style == style && strcmp(chip->text, text) == 0 && chip->opacity > 0) {
            return chip;
        }
    }
    return NULL;
}

TEST(the_hollow_copy_stays_until_its_ack_reaches_it_and_the_next_delivery_follows) {
    TestStage stage = stage_new(2, "'prefetch': 1, 'handler': [{'work': '1s'}, 'ack']", "");
    World *earlier = run_to_notice(&stage, NOTICE_ACKED);
    const ChipContext after = stage_context(&stage);
    ChipContext before = after;
    before.world = earlier;
    before.recent.count -= last_event_of(after.recent).count;

    chips_at_rest(&stage.moving, before);
    const Chip *copy = find_chip(&stage, CHIP_STYLE_UNACKED, "1");
    assert_true(copy->opacity == 1);
    assert_true(overlap(copy->rect, find_chip(&stage, CHIP_STYLE_ACK, "ack tag 1")->rect));

    chips_in_motion(&stage.moving, before, after, 0.5F);
    assert_non_null(find_chip(&stage, CHIP_STYLE_DELETED, "1"));
    assert_non_null(find_chip(&stage, CHIP_STYLE_READY, "2"));
    assert_null(find_chip(&stage, CHIP_STYLE_DELIVERED, "2"));

    chips_in_motion(&stage.moving, before, after, 1);
    assert_non_null(find_chip(&stage, CHIP_STYLE_UNACKED, "2"));
    assert_non_null(find_chip(&stage, CHIP_STYLE_DELIVERED, "2"));
    world_free(earlier);
    stage_free(&stage);
}

TEST(a_requeued_message_is_seen_in_ready_before_it_goes_out_again) {
    TestStage stage = stage_new(1, "'handler': [{'nack': {'requeue': true}}]", "");
    world_free(run_to_notice(&stage, NOTICE_REQUEUED));
    ChipContext context = stage_context(&stage);
    assert_int_equal(broker_queue_info(world_broker(context.world), (QueueId){0}).ready, 0);
    chips_at_rest(&stage.moving, context);
    assert_non_null(find_chip(&stage, CHIP_STYLE_READY, "1"));
    assert_null(find_chip(&stage, CHIP_STYLE_DELIVERED, "1"));
    assert_int_equal(shown_queue_info(&context, (QueueId){0}).ready, 1);

    context.now_us += stage.fixture->scenario->latency_us * 9 / 10;
    chips_at_rest(&stage.moving, context);
    assert_null(find_chip(&stage, CHIP_STYLE_READY, "1"));
    assert_non_null(find_chip(&stage, CHIP_STYLE_DELIVERED, "1"));
    stage_free(&stage);
}

TEST(a_lost_ack_stays_on_its_wire) {
    TestStage stage = stage_new(1, "'handler': [{'work': '1s'}, 'ack'], 'reconnect_after': '10s'",
                                "{'do': 'disconnect', 'target': 'c', 'after': {'step': 'ack'}}");
    fixture_run_until(stage.fixture, 5 * SECOND);
    chips_at_rest(&stage.moving, stage_context(&stage));
    assert_true(find_chip(&stage, CHIP_STYLE_ACK, "ack tag 1")->lost);
    stage_free(&stage);
}

TEST(an_ack_on_a_blocked_connection_waits_outside_the_broker_and_keeps_its_slot) {
    TestStage stage = {
        .fixture = fixture_new(
            "{'duration': '1m', 'queues': [{'name': 'q'}], 'publishers': [{'name': 'p', "
            "'routing_key': 'q', 'count': 2, 'every': '1s', 'connection': 'app'}], "
            "'consumers': [{'name': 'c', 'queue': 'q', 'prefetch': 1, 'connection': 'app', "
            "'handler': [{'work': '2s'}, 'ack']}], "
            "'faults': [{'do': 'memory_alarm', 'at': '500ms', 'for': '10s'}]}")};
    stage_lay_out(&stage);
    fixture_run_until(stage.fixture, 5 * SECOND);
    chips_at_rest(&stage.moving, stage_context(&stage));
    assert_true(find_chip(&stage, CHIP_STYLE_ACK, "ack tag 1")->rect.x >
                rect_right(stage.layout.broker));
    assert_non_null(find_chip(&stage, CHIP_STYLE_UNACKED, "1"));
    assert_non_null(find_chip(&stage, CHIP_STYLE_USED_SLOT, ""));
    fixture_run_until(stage.fixture, 11 * SECOND);
    chips_at_rest(&stage.moving, stage_context(&stage));
    assert_null(find_chip(&stage, CHIP_STYLE_ACK, "ack tag 1"));
    stage_free(&stage);
}

TEST(a_delivery_has_the_same_number_on_its_way_and_in_its_consumer) {
    TestStage stage = stage_new(1, "'handler': [{'work': '1s'}, {'nack': {'requeue': true}}]", "");
    for (uint32_t delivery = 2; delivery <= 4; delivery++) {
        world_free(run_to_notice(&stage, NOTICE_REQUEUED));
        ChipContext context = stage_context(&stage);
        context.now_us += stage.fixture->scenario->latency_us * 9 / 10;
        chips_at_rest(&stage.moving, context);
        assert_int_equal(find_chip(&stage, CHIP_STYLE_DELIVERED, "1")->deliveries, delivery);
        fixture_run_until(stage.fixture, context.now_us + SECOND / 2);
        chips_at_rest(&stage.moving, stage_context(&stage));
        assert_int_equal(find_chip(&stage, CHIP_STYLE_RUNNING, "1")->deliveries, delivery);
    }
    stage_free(&stage);
}

TEST(an_old_delivery_keeps_its_number_when_its_message_is_delivered_again) {
    TestStage stage = stage_new(
        1, "'reconnect_after': '1s', 'concurrency': 3, 'handler': [{'work': '30s'}, 'ack']",
        "{'do': 'disconnect', 'target': 'c', 'at': '1s'}, {'do': 'disconnect', 'target': 'c', "
        "'at': '3s'}");
    fixture_run_until(stage.fixture, 5 * SECOND);
    chips_at_rest(&stage.moving, stage_context(&stage));
    const Chip *first = find_chip(&stage, CHIP_STYLE_STALE, "1");
    assert_false(first->redelivered);
    assert_int_equal(first[1].deliveries, 2);
    assert_int_equal(first[2].deliveries, 3);
    stage_free(&stage);
}

TEST(tokens_shrink_and_then_become_a_bar) {
    float heights[2];
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t counts[] = {2, 10, 500};
        TestStage stage = stage_new(counts[i], "'start': '50s', 'handler': ['ack']", "");
        world_run_until(stage.fixture->world, 40 * SECOND);
        chips_at_rest(&stage.moving, stage_context(&stage));
        if (i < 2) {
            heights[i] = find_chip(&stage, CHIP_STYLE_READY, "1")->rect.h;
        } else {
            assert_non_null(find_chip(&stage, CHIP_STYLE_READY_BAR, "500"));
        }
        stage_free(&stage);
    }
    assert_true(heights[0] > 44 && heights[1] < heights[0]);
}

static void assert_lines(const TestStage *stage, const char *expected) {
    static const char MARKS[] = {
        [LINE_TO_COME] = '.', [LINE_DONE] = '+',    [LINE_RUNNING] = '>', [LINE_HUNG] = '=',
        [LINE_FAILED] = 'x',  [LINE_SKIPPED] = '-', [LINE_FALSE] = 'n'};
    const ChipContext context = stage_context(stage);
    HandlerProgress progress;
    handler_progress(&progress, context.world, context.recent, (ConsumerId){0}, context.now_us);
    char marks[MAX_HANDLER_LINES + 1] = "";
    for (uint32_t i = 0; i < progress.count; i++) {
        marks[i] = MARKS[progress.lines[i].state];
    }
    assert_string_equal(marks, expected);
}

TEST(a_handler_shows_which_steps_are_done_running_skipped_and_failed) {
    TestStage stage = stage_new(1,
                                "'handler': [{'if': {'redelivered': true}, 'then': ['return']}, "
                                "{'work': '1s'}, 'throw', 'ack']",
                                "");
    assert_lines(&stage, ".....");
    fixture_run_until(stage.fixture, SECOND / 2);
    assert_lines(&stage, "n->..");
    fixture_run_until(stage.fixture, 2 * SECOND);
    assert_lines(&stage, "n-+x-");
    stage_free(&stage);
}

TEST(a_handler_whose_records_are_gone_still_shows_which_branch_it_took) {
    TestStage stage = stage_new(1,
                                "'handler': [{'if': {'redelivered': true}, 'then': ['return'], "
                                "'else': [{'work': '1s'}, {'work': '5s'}]}, 'ack']",
                                "");
    fixture_run_until(stage.fixture, 2 * SECOND);
    assert_lines(&stage, "n--+>.");
    stage.fixture->records.count = 0;
    assert_lines(&stage, "n--+>.");
    stage_free(&stage);
}

/* The numbers of the messages on the first card, each with how often it had the effect. */
static void assert_effect_rows(const TestStage *stage, Rect rect, const char *expected) {
    OutsideCards cards = {0};
    outside_place(&cards, stage->fixture->world, rect);
    Text text = {0};
    for (const OutsideItem *row = cards.items->items; row < cards.items->items + cards.items->count;
         row++) {
        text_format(&text, "%u:%u ",
                    scenario_message_number(stage->fixture->scenario, row->message), row->times);
    }
    assert_string_equal(text_string(&text), expected);
    array_free(&text);
    array_free(&cards);
}

TEST(effects_are_listed_in_the_order_in_which_they_happened) {
    TestStage stage = stage_new(
        3, "'prefetch': 1, 'instances': 2, 'handler': [{'work': '1s'}, {'effect': 'e'}, 'ack']",
        "{'do': 'partition', 'target': 'c-2', 'at': '1500us', 'for': '5s'}");
    fixture_run(stage.fixture);
    assert_effect_rows(&stage, stage.layout.outside, "1:1 3:1 2:1 ");
    stage_free(&stage);
}

TEST(a_message_that_never_has_its_effect_stands_in_its_turn) {
    TestStage stage = stage_new(
        3,
        "'prefetch': 1, 'restart_after': '1s', 'handler': ['ack', {'work': '1s'}, {'effect': 'e'}]",
        "{'do': 'crash', 'target': 'c', 'at': '500ms'}");
    fixture_run(stage.fixture);
    assert_effect_rows(&stage, stage.layout.outside, "1:0 2:1 3:1 ");
    stage_free(&stage);
}

TEST(a_small_card_shows_the_harm_before_the_rest) {
    TestStage stage =
        stage_new(300, "'prefetch': 1, 'restart_after': '1s', 'handler': [{'effect': 'e'}, 'ack']",
                  "{'do': 'crash', 'target': 'c', 'after': {'step': 'effect', 'message': 'p-2'}}");
    world_run_until(stage.fixture->world, MINUTE);
    assert_effect_rows(&stage, (Rect){0, 0, 180, 110}, "2:2 300:1 ");
    const EffectView view = world_effect(stage.fixture->world, (EffectId){0});
    assert_true(view.once == 299 && view.repeated == 1);
    stage_free(&stage);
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
        layout_compute(&layout, fixture->world,
                       (LayoutOptions){{1000, 600}, 1, OUTSIDE_NONE, true});
        bool folded = false;
        ARRAY_EACH (const LayoutWire, wire, &layout.wires) {
            assert_clear_of_cards(&layout, wire->pieces[0]);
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
        cmocka_unit_test(the_same_holds_for_pipelines),
        cmocka_unit_test(guided_playback_slows_for_hops_and_hurries_through_waits),
        cmocka_unit_test(guided_playback_speeds_up_a_loop),
        cmocka_unit_test(
            the_hollow_copy_stays_until_its_ack_reaches_it_and_the_next_delivery_follows),
        cmocka_unit_test(a_requeued_message_is_seen_in_ready_before_it_goes_out_again),
        cmocka_unit_test(a_lost_ack_stays_on_its_wire),
        cmocka_unit_test(
            an_ack_on_a_blocked_connection_waits_outside_the_broker_and_keeps_its_slot),
        cmocka_unit_test(a_delivery_has_the_same_number_on_its_way_and_in_its_consumer),
        cmocka_unit_test(an_old_delivery_keeps_its_number_when_its_message_is_delivered_again),
        cmocka_unit_test(a_handler_whose_records_are_gone_still_shows_which_branch_it_took),
        cmocka_unit_test(a_message_that_never_has_its_effect_stands_in_its_turn),
        cmocka_unit_test(tokens_shrink_and_then_become_a_bar),

        cmocka_unit_test(a_handler_shows_which_steps_are_done_running_skipped_and_failed),
        cmocka_unit_test(effects_are_listed_in_the_order_in_which_they_happened),
        cmocka_unit_test(a_small_card_shows_the_harm_before_the_rest),
        cmocka_unit_test(dead_letter_wires_cross_no_card_and_a_thicket_of_them_folds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
