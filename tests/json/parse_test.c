#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "reader_helpers.h"

static const char *refusal_of(const char *text) {
    const JsonReader *reader = fresh_reader();
    assert_null(json_parse(reader, "t.json", text));
    return reported_problems(reader);
}

TEST(each_mistake_has_its_place_and_cause) {
    static const char *const CASES[][2] = {
        {"", ":1:1: error: the file is empty"},
        {"{\"a\": 1,}", ":1:8: error: JSON allows no trailing comma"},
        {"[1,\n]", ":1:3: error: JSON allows no trailing comma"},
        {"{\n// note\n}", ":2:1: error: JSON has no comments"},
        {"{/* note */}", ":1:2: error: JSON has no comments"},
        {"{'a': 1}", ":1:2: error: single quotes"},
        {"{\"a\": “b”}", ":1:7: error: curly quotes"},
        {"{a: 1}", ":1:2: error: a key needs double quotes"},
        {"{\"a\": 5s}", ":1:7: error: text needs double quotes"},
        {"{\"a\": True}", "in lower case"},
        {"{\"a\": 1 \"b\": 2}", ":1:8: error: a comma is missing"},
        {"{\"a\" 1}", "expected a colon"},
        {"{\"a\": }", "a value is missing"},
        {"{\"a\": \"b\n}", ":1:7: error: this string does not end on its line"},
        {"{\"a\": [1,\n2}", "the ] that closes the [ on line 1"},
        {"{\"a\": 1", "the text ends without the }"},
        {"{\"a\":\u00a01}", "no-break space"},
        {"{\"a\": \"\\.\"}", "for a backslash itself, write two"},
        {"```json\n{}\n```", "Markdown code fence"},
        {"title: x", "this is not a JSON object"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_contains(refusal_of(CASES[i][0]), CASES[i][1]);
    }
}

TEST(what_cjson_lets_through_is_refused) {
    static const char *const CASES[][2] = {
        {"{} {}", "more text follows"},
        {"{\"a\": 1,\n\"a\": 2}", ":2:1: error: duplicate key \"a\", which is also on line 1"},
        {"{\"a\": 1, \"\\u0061\": 2}", "duplicate key"},
        {"[\"a\\u0000b\"]", "cannot hold \\u0000"},
        {"[\"a\\uZZZZ\"]", "four hexadecimal digits"},
        {"[\"\\ud800\"]", "surrogate"},
        {"[\"caf\xe9\"]", ":1:6: error: the file is not UTF-8"},
        {"[\"\xc0\xaf\"]", "not UTF-8"},
        {"\xff\xfe{", "not UTF-8"},
        {"[\"a\tb\"]", "raw tab"},
        {"[\x01 1]", "invisible character"},
        {"[010]", "leading zero"},
        {"[1.]", "does not write a number this way"},
        {"[-.5]", "does not write a number this way"},
        {"[+1]", "does not write a number this way"},
        {"[1e999]", "too large"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_contains(refusal_of(CASES[i][0]), CASES[i][1]);
    }
}

TEST(a_nul_byte_does_not_cut_a_file_short) {
    const char *path = scratch_path("nul.json");
    FILE *file = fopen(path, "wb");
    fwrite("{}\0{", 1, 4, file);
    fclose(file);
    const JsonReader *reader = fresh_reader();
    assert_null(json_load(reader, path));
    assert_contains(reported_problems(reader), "not UTF-8");
}

TEST(keys_keep_their_case_and_numbers_their_digits) {
    const Json *json =
        parse_quoted_json(fresh_reader(), "{'A': 9007199254740991, 'b': [-0.25, 1e3, null]}");
    assert_null(json_get(json, "a"));
    assert_string_equal(printed_json(json), "{'A': 9007199254740991, 'b': [-0.25, 1000, null]}");
}

TEST(one_pass_finds_every_mistake) {
    const char *text = refusal_of("{\n  'a': 1,\n  \"b\": [1, 2,],\n  c: 010 // why\n}");
    assert_string_equal(strstr(text, "t.json:4:6"),
                        "t.json:4:6: error: JSON does not write a number this way; write it like "
                        "10, 0.5 or -3, with no leading zero, plus sign or separator\n"
                        "      c: 010 // why\n"
                        "         ^\n"
                        "t.json:4:10: error: JSON has no comments; remove it, or write it as a "
                        "key: \"comment\": \"...\"\n"
                        "      c: 010 // why\n"
                        "             ^\n");
    assert_contains(text, "t.json:2:3: error: single quotes");
    assert_contains(text, "t.json:3:13: error: JSON allows no trailing comma");
    assert_contains(text, "t.json:4:3: error: a key needs");
}

TEST(a_byte_order_mark_and_any_line_ending_simply_work) {
    assert_non_null(json_parse(fresh_reader(), "t.json", "\uFEFF{\r\n\"a\": 1\r\n}\r\n"));
    assert_contains(refusal_of("\uFEFF{x: 1}"), ":1:2:");
    assert_contains(refusal_of("{\r\n\r\n x: 1}"), ":3:2:");
    assert_contains(refusal_of("{\r\r x: 1}"), ":3:2:");
}

TEST(columns_count_characters_and_the_caret_cells) {
    assert_contains(refusal_of("[\"é日本\", x]"), ":1:9: error");
    assert_contains(refusal_of("[\"é日本\", x]"), "x]\n              ^\n");
}

static const char *repeated(Text *text, const char *first, const char *piece, uint32_t times) {
    text_clear(text);
    text_add(text, first);
    for (uint32_t i = 0; i < times; i++) {
        text_add(text, piece);
    }
    return text_string(text);
}

TEST(limits_are_stated) {
    Text text = {0};
    assert_contains(refusal_of(repeated(&text, "", "[", 100000)), "100 levels of nesting");
    assert_contains(refusal_of(repeated(&text, "[", "x,", 100000)), "only the first 500 errors");
    assert_true(strlen(refusal_of(repeated(&text, "[", "1, ", 100000))) < 400);
    array_free(&text);
    const JsonReader *reader = fresh_reader();
    assert_null(json_load(reader, "/dev/zero"));
    assert_contains(reported_problems(reader), "larger than 32 MiB");
}

static Json random_json(Arena *arena, Rng *rng, uint32_t depth) {
    static const char *const TEXTS[] = {"", "a\"b\\", "\n\t\x1b\x7f", "é😀",
                                        "a rather long text, to wrap"};
    const uint32_t kind = rng_below(rng, depth > 0 ? 7 : 4);
    if (kind < 4) {
        const double number = ((double)rng_below(rng, 2000000) - 1000000) / (kind == 0 ? 1 : 1000);
        return kind < 2    ? json_number(number)
               : kind == 2 ? json_bool(number > 0)
                           : json_string(TEXTS[rng_below(rng, COUNT_OF(TEXTS))]);
    }
    JsonArray children = {0};
    for (uint32_t left = rng_below(rng, 6); left > 0; left--) {
        const char *key = arena_format(arena, "%s%u", TEXTS[left - 1], left);
        json_add(&children, kind == 4 ? NULL : key, random_json(arena, rng, depth - 1));
    }
    return (kind == 4 ? json_end_list : json_end_object)(arena, &children);
}

TEST(what_is_printed_reads_back_the_same) {
    Text text = {0};
    for (uint64_t seed = 0; seed < 300; seed++) {
        const JsonReader *reader = fresh_reader();
        const Json value = random_json(reader->arena, &(Rng){.seed = seed}, 4);
        const Json json = json_list(reader->arena, &value, 1);
        text_clear(&text);
        (seed % 2 ? json_print_file : json_print_line)(&json, &text);
        assert_true(json_equal(&json, json_parse(reader, "t.json", text_string(&text))));
    }
    array_free(&text);
}

TEST(an_edit_leaves_the_original) {
    const JsonReader *reader = fresh_reader();
    const Json *json = parse_quoted_json(reader, "{'a': 1, 'b': 2}");
    const Json changed = json_with(reader->arena, json, json_keyed("a", json_string("x")));
    const Json shorter = json_without(reader->arena, &changed, "b");
    assert_string_equal(printed_json(&changed), "{'a': 'x', 'b': 2}");
    assert_string_equal(printed_json(&shorter), "{'a': 'x'}");
    assert_true(json_equal(json, parse_quoted_json(reader, "{'b': 2, 'a': 1}")));
    assert_false(json_equal(json, &changed));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_has_its_place_and_cause),
        cmocka_unit_test(what_cjson_lets_through_is_refused),
        cmocka_unit_test(a_nul_byte_does_not_cut_a_file_short),
        cmocka_unit_test(keys_keep_their_case_and_numbers_their_digits),
        cmocka_unit_test(one_pass_finds_every_mistake),
        cmocka_unit_test(a_byte_order_mark_and_any_line_ending_simply_work),
        cmocka_unit_test(columns_count_characters_and_the_caret_cells),
        cmocka_unit_test(limits_are_stated),
        cmocka_unit_test(what_is_printed_reads_back_the_same),
        cmocka_unit_test(an_edit_leaves_the_original),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
