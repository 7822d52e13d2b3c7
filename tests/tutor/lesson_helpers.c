#include "tutor/lesson_helpers.h"

#include <string.h>

static Text told;

const char *json_file(const char *name, const char *json) {
    Text text = {0};
    for (; *json; json++) {
        text_add_bytes(&text, *json == '\'' ? "\"" : json, 1);
    }
    const char *path = scratch_file(name, text_string(&text));
    array_free(&text);
    return path;
}

Lesson *load_any(const char *name, const char *json) {
    return lesson_load(json_file(name, json), NULL);
}

Lesson *load(const char *name, const char *json) {
    Lesson *lesson = load_any(name, json);
    if (!lesson_usable(lesson)) {
        fail_msg("%s", problems_text(&lesson->problems));
    }
    return lesson;
}

const char *problems_text(const Problems *problems) {
    text_clear(&told);
    ARRAY_EACH (const Problem, problem, &problems->list) {
        text_format(&told, "%s:%u:%u: %s\n", problem->file, problem->line, problem->column,
                    problem->message);
    }
    return text_string(&told);
}

const char *plain(const Player *player, Markup markup) {
    Prose prose = {0};
    text_clear(&told);
    player_prose(player, markup, &prose);
    prose_plain(&prose, &told);
    prose_free(&prose);
    return text_string(&told);
}

void must_accept(Player *player, PlayerCommand command) {
    assert_true(player_do(player, command));
}

void press(Player *player) {
    must_accept(player, (PlayerCommand){.kind = COMMAND_CONTINUE});
    while (player_do(player, (PlayerCommand){.kind = COMMAND_JUDGE})) {
    }
    player_do(player, (PlayerCommand){.kind = COMMAND_WATCHED});
}

void choose(Player *player, const char *words) {
    const QuestionView *question = &player_view(player)->question;
    for (uint32_t i = 0; i < question->options.count; i++) {
        if (strstr(plain(player, question->options.items[i].text), words)) {
            must_accept(player, (PlayerCommand){COMMAND_CHOOSE, .index = i});
            return;
        }
    }
    fail_msg("no option says \"%s\"", words);
}

void answer_page(const Lesson *lesson, Progress *progress, uint32_t page, const char *words) {
    Player *player = player_new(lesson, progress, page, 1);
    choose(player, words);
    press(player);
    player_free(player);
}
