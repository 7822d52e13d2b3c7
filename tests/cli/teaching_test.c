/* The commands of a trainer: render, class, and the import of one queue. */
#include <gif_lib.h>

#include "cli/shell.h"

#define LESSON SOURCE_DIR "/tests/window/lesson.json"
#define DEFINITIONS SOURCE_DIR "/tests/scenario/definitions.json"

static ShellResult in_scratch(const char *commands, int status) {
    const ShellResult outcome = shell("set -e; cd $SCRATCH; %s", commands);
    assert_status(outcome, status);
    return outcome;
}

TEST(an_animation_moves_and_is_the_same_each_time) {
    in_scratch("for name in a b; do acklab render " LESSON
               " --page 2 --only stage --size 320x200 --out $name.gif; done; cmp a.gif b.gif",
               0);
    GifFileType *gif = DGifOpenFileName(scratch_path("a.gif"), NULL);
    assert_int_equal(DGifSlurp(gif), GIF_OK);
    assert_int_equal(gif->SWidth, 320);
    assert_int_equal(gif->SHeight, 200);
    assert_true(gif->ImageCount > 10);
    DGifCloseFile(gif, NULL);
}

TEST(each_part_gives_its_own_picture) {
    assert_string_equal(
        in_scratch("for only in '' --only=stage --only=sequence; do acklab render " LESSON
                   " --page 2 --at end $only --size 640x400 --out part.png; "
                   "cksum <part.png; done | sort -u | grep -c .",
                   0)
            .out,
        "3\n");
}

TEST(mermaid_text_has_the_whole_page) {
    const char *text =
        in_scratch("acklab render " LESSON " --page 2 --out a.mmd; cat a.mmd", 0).out;
    assert_contains(text, "sequenceDiagram");
    assert_contains(text, "crash");
}

TEST(every_page_is_what_it_would_be_alone) {
    const char *out =
        in_scratch("acklab render " LESSON " --all-pages --size 640x400 --out all.png", 0).out;
    assert_contains(out, "Wrote all-5.png.");
    in_scratch("acklab render " LESSON " --page 2 --size 640x400 --out two.png; "
               "cmp two.png all-2.png; test ! -e all-6.png",
               0);
}

TEST(options_that_do_not_fit_together_write_nothing) {
    static const char *const CASES[][2] = {
        {"--out no.gif --at 1s", "leave out --at"},
        {"--out no.gif --size 4000x400", "at most 2560 pixels"},
        {"--out no.mmd --only stage", "leave out --only stage"},
        {"--out no.png --all-pages --page 1", "leave out --page"},
        {"--out no.png --only chart", "sequence"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        const ShellResult outcome = shell("cd $SCRATCH; acklab render " LESSON " %s", CASES[i][0]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, CASES[i][1]);
    }
    assert_lacks(in_scratch("ls", 0).out, "no.");
}

TEST(one_queue_comes_with_its_route_and_its_dead_letters) {
    const char *file = in_scratch("acklab new one.json --from " DEFINITIONS " --queue orders >log; "
                                  "acklab run one.json >log; cat one.json",
                                  0)
                           .out;
    assert_contains(file, "\"events\"");
    assert_contains(file, "\"parked\"");
    assert_lacks(file, "invoices");
    assert_lacks(file, "emails");
    assert_contains(in_scratch("acklab new two.json --from " DEFINITIONS " --queue order", 2).err,
                    "\"orders\"");
    assert_contains(in_scratch("acklab new two.json --queue orders", 2).err, "--from");
}

/* Three learners hand in their progress. Ada finishes with no help, the second learner needs the
 * solution, and the third gives no name and stops after a wrong answer. */
static int hand_in(void **state) {
    (void)state;
    scratch_file("hand-in.sh",
                 "set -e; mkdir course in; cp " LESSON " course/orders.json\n"
                 "take() { printf \"$2\" | acklab play course/orders.json --seed 1 --page $1; }\n"
                 "option() { take 2 'quit\\n' | sed -n \"s/^ *\\([0-9]\\)[.)].*$1.*/\\1/p\"; }\n"
                 "right=$(option 'are Ready'); wrong=$(option 'are gone')\n"
                 "middle='3\\n\\n1\\n\\n'\n"
                 "export XDG_DATA_HOME=$PWD/ada\n"
                 "take 1 \"\\n\\n$right\\n\\n${middle}add 1\\n\\n\\n\"\n"
                 "acklab progress --name Ada --export in/a.json\n"
                 "export XDG_DATA_HOME=$PWD/formula\n"
                 "take 1 \"\\n\\n$wrong\\n\\n${middle}hint\\nhint\\n\\n\\n\"\n"
                 "acklab progress --name '=SUM(1,2);@x' --export in/b.json\n"
                 "export XDG_DATA_HOME=$PWD/nameless\n"
                 "take 2 \"$wrong\\nquit\\n\"\n"
                 "acklab progress --export in/carol.json\n");
    in_scratch(". ./hand-in.sh", 0);
    return 0;
}

TEST(the_class_shows_who_finished_who_needed_the_solution_and_what_they_believe) {
    const char *out = in_scratch("acklab class in --course course | tr -s ' '", 0).out;
    assert_contains(out, " 0 D\n=SUM");
    assert_contains(out, " 1 S\ncarol 0 0 of 1 0 +\n");
    assert_contains(out, "finished by 2 of 3");
    assert_contains(out, "orders, \"A fix\": =SUM(1,2);@x\n");
    assert_contains(out, "2 learners (not corrected yet: 2): A crash loses unacked messages");
}

TEST(no_name_becomes_a_formula) {
    const char *out = in_scratch("acklab class in/*.json --csv", 0).out;
    assert_contains(out, "\nAda,1,");
    assert_contains(out, "\n\"'=SUM(1,2);'@x\",1,");
    assert_contains(out, "\ncarol,0,");
}

TEST(a_damaged_file_is_named_and_the_others_are_still_shown) {
    scratch_file("damaged.json", "{\"format\": 1,\n\"entries\": [}");
    const ShellResult outcome = in_scratch("acklab class damaged.json in/a.json", 2);
    assert_contains(outcome.err, "damaged.json:2:");
    assert_contains(outcome.out, "Ada");
    assert_contains(in_scratch("acklab class course/orders.json", 2).err, "orders.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_animation_moves_and_is_the_same_each_time),
        cmocka_unit_test(each_part_gives_its_own_picture),
        cmocka_unit_test(mermaid_text_has_the_whole_page),
        cmocka_unit_test(every_page_is_what_it_would_be_alone),
        cmocka_unit_test(options_that_do_not_fit_together_write_nothing),
        cmocka_unit_test(one_queue_comes_with_its_route_and_its_dead_letters),
        cmocka_unit_test(
            the_class_shows_who_finished_who_needed_the_solution_and_what_they_believe),
        cmocka_unit_test(no_name_becomes_a_formula),
        cmocka_unit_test(a_damaged_file_is_named_and_the_others_are_still_shown),
    };
    return cmocka_run_group_tests(tests, hand_in, NULL);
}
