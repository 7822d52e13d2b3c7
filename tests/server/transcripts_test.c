/* What a real RabbitMQ answered, line for line, is what acklab serve answers. */
#include "platform/file.h"
#include "server/transcript.h"
#include "testing.h"
#include "json/parse.h"

TEST(every_transcript_matches) {
    Arena arena = {0};
    Paths paths;
    Text differences = {0};
    assert_true(folder_list(&arena, "tests/server/transcripts", &paths, NULL));
    assert_true(paths.count > 0);
    ARRAY_EACH (const char *const, path, &paths) {
        Text recorded = {0};
        Text played = {0};
        assert_true(file_read(*path, MAX_FILE_BYTES, &recorded, NULL));
        transcript_play_on_acklab(text_string(&recorded), &played);
        if (transcript_differs(text_string(&recorded), text_string(&played), &differences)) {
            text_format(&differences, "  in %s\n", *path);
        }
        array_free(&recorded);
        array_free(&played);
    }
    assert_string_equal(text_string(&differences), "");
    arena_free(&arena);
}

TEST(the_comparison_sees_a_wrong_answer_and_an_extra_one) {
    static const char *const WRONG[] = {"a> tx.select\na< tx.commit-ok\n", "a> tx.select\n"};
    for (size_t i = 0; i < 2; i++) {
        Text played = {0};
        Text difference = {0};
        transcript_play_on_acklab(WRONG[i], &played);
        assert_true(transcript_differs(WRONG[i], text_string(&played), &difference));
        assert_contains(text_string(&difference), "played:   a< tx.select-ok");
        array_free(&played);
        array_free(&difference);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_transcript_matches),
        cmocka_unit_test(the_comparison_sees_a_wrong_answer_and_an_extra_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
