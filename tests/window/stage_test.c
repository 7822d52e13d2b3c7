/* What the stage shows of a page: its details, its action and its callout. */
#include "window/driver.h"

#define STAGE_LESSON "tests/window/stage.json"

static void finish_first_page(WindowDriver *driver) {
    driver_key(driver, SDLK_RETURN);
    driver_wait(driver);
}

TEST(a_word_appears_only_when_the_page_has_its_detail) {
    static const char *const WORDS[] = {"Prefetch: 1 of 1", "tag 1", "channel", "charge()",
                                        "Card charges"};
    WindowDriver driver = driver_with(STAGE_LESSON);
    finish_first_page(&driver);
    assert_shows(&driver, "Holds 1 payment");
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        assert_hides(&driver, WORDS[i]);
    }
    driver_key(&driver, SDLK_RETURN);
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        assert_shows(&driver, WORDS[i]);
    }
    driver_close(&driver);
}

TEST(the_action_stands_under_its_part_and_leads_to_the_callout) {
    WindowDriver driver = driver_with(STAGE_LESSON);
    finish_first_page(&driver);
    const SDL_Rect before = driver_find(&driver, "worker")->box;
    driver_key(&driver, SDLK_RETURN);
    const SDL_Rect worker = driver_find(&driver, "worker")->box;
    assert_int_equal(worker.x, before.x);

    const SDL_Rect button = ui_find(&driver.app->ui, action_of(ACTION_GO_ON, 1))->box;
    assert_in_range(button.y - (worker.y + worker.h), 1, 30);
    assert_in_range(button.x + button.w / 2, worker.x, worker.x + worker.w);
    assert_hides(&driver, "One charge too many");
    driver_click_at(&driver, (SDL_Point){button.x + button.w / 2, button.y + button.h / 2});
    driver_wait(&driver);
    assert_shows(&driver, "One charge too many");
    assert_shows(&driver, "2nd delivery");
    assert_shows(&driver, "twice");
    assert_shows(&driver, "Payments 2 and 3");
    driver_close(&driver);
}

/* Opens a lesson with one page, and plays it to its key moment. `keys` go into the lesson. */
static WindowDriver play(const char *scenario, const char *moment, const char *keys) {
    Text text = {0};
    text_format(&text,
                "{'format': 1, 'title': 'T', 'scenario': {'duration': '20s', %s}, %s 'pages': "
                "[{'title': 'P', 'text': 'Watch.', 'panels': ['ledger'], 'until': 'end', 'story': "
                "[{'at': %s, 'text': 'Now'}], 'callout': {'title': 'Here'}}]}",
                scenario, keys, moment);
    ARRAY_EACH (char, character, &text) {
        *character = (char)(*character == '\'' ? '"' : *character);
    }
    WindowDriver driver = driver_with(scratch_file("lesson.json", text_string(&text)));
    array_free(&text);
    finish_first_page(&driver);
    assert_shows(&driver, "Here");
    return driver;
}

TEST(an_outbox_shows_its_row_until_the_relay_has_its_confirm) {
    static const char SCENARIO[] =
        "'queues': [{'name': 'a'}, {'name': 'b'}], 'publishers': [{'name': 'shop', 'routing_key': "
        "'a', 'count': 1}, {'name': 'relay', 'outbox': true, 'routing_key': 'b', 'every': '5s'}], "
        "'consumers': [{'name': 'w', 'queue': 'a', 'handler': [{'effect': {'name': 'save', "
        "'outbox': 'relay'}}, 'ack']}]";
    WindowDriver driver = play(SCENARIO, "{'publishers.relay.published': 1}", "");
    assert_shows(&driver, "1 in outbox");
    assert_shows(&driver, "Outbox");
    assert_hides(&driver, "The table is empty");
    assert_hides(&driver, "s1");
    driver_close(&driver);
    driver = play(SCENARIO, "{'publishers.relay.confirmed': 1}", "");
    assert_shows(&driver, "The table is empty");
    driver_close(&driver);
}

TEST(order_is_marked_only_in_a_lesson_that_is_about_it) {
    static const char SCENARIO[] =
        "'queues': [{'name': 'q'}], 'publishers': [{'name': 'p', 'routing_key': 'q', 'count': 2}], "
        "'consumers': [{'name': 'slow', 'queue': 'q', 'prefetch': 1, 'handler': [{'work': '2s'}, "
        "{'effect': 'e'}, 'ack']}, {'name': 'fast', 'queue': 'q', 'prefetch': 1, 'handler': "
        "[{'effect': 'e'}, 'ack']}]";
    WindowDriver driver =
        play(SCENARIO, "{'effects.e.applied': 2}", "'expect': {'effects.e.out_of_order': 1},");
    assert_shows(&driver, "out of order");
    driver_close(&driver);
    driver = play(SCENARIO, "{'effects.e.applied': 2}", "");
    assert_hides(&driver, "out of order");
    driver_close(&driver);
}

TEST(a_paused_consumer_shows_its_time_and_gets_no_deliveries) {
    WindowDriver driver =
        play("'queues': [{'name': 'q'}], 'publishers': [{'name': 'p', 'routing_key': 'q', 'count': "
             "2}], 'consumers': [{'name': 'c', 'queue': 'q', 'prefetch': 1, 'handler': [{'pause': "
             "'10s'}, {'work': '3s'}, 'ack']}]",
             "{'consumers.c.acked': 1}", "");
    assert_shows(&driver, "paused, 7 s left");
    assert_shows(&driver, "no deliveries");
    driver_close(&driver);
}

TEST(a_resend_is_not_counted_as_another_message) {
    WindowDriver driver =
        play("'queues': [{'name': 'q'}], 'publishers': [{'name': 'p', 'routing_key': 'q', 'count': "
             "2, 'every': '1s', 'confirms': true, 'resend': true, 'confirm_timeout': '2s'}], "
             "'faults': [{'do': 'partition', 'target': 'p', 'at': '500ms', 'for': '3s'}]",
             "{'publishers.p.published': 3}", "");
    assert_shows(&driver, "1 sent again");
    assert_hides(&driver, "3 sent");
    driver_close(&driver);
}

TEST(a_connection_that_the_broker_closed_is_not_called_lost) {
    WindowDriver driver =
        play("'queues': [{'name': 'q'}], 'consumers': [{'name': 'c', 'queue': 'q', 'setup': "
             "[{'op': 'basic.qos', 'prefetch_size': 2}], 'handler': ['ack']}]",
             "{'consumers.c.connections_lost': 1}", "");
    driver_key(&driver, SDLK_END);
    driver_wait(&driver);
    assert_shows(&driver, "Error 540");
    assert_hides(&driver, "lost");
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_word_appears_only_when_the_page_has_its_detail),
        cmocka_unit_test(the_action_stands_under_its_part_and_leads_to_the_callout),
        cmocka_unit_test(an_outbox_shows_its_row_until_the_relay_has_its_confirm),
        cmocka_unit_test(order_is_marked_only_in_a_lesson_that_is_about_it),
        cmocka_unit_test(a_paused_consumer_shows_its_time_and_gets_no_deliveries),
        cmocka_unit_test(a_resend_is_not_counted_as_another_message),
        cmocka_unit_test(a_connection_that_the_broker_closed_is_not_called_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
