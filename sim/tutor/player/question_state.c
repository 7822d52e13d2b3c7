/* A question: choosing, and marking. */
#include <math.h>
#include <string.h>

#include "tutor/player/player_state.h"

void question_state_begin(Player *player) {
    const Question *question = player->page.question;
    QuestionState *question_state = &player->question_state;
    const uint32_t count = question->kind == QUESTION_NUMBER ? 0 : question->options.count;
    Rng rng = {.seed =
                   hash_string(player->rng.seed + player->setup->variant.draw, player->page.id)};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = question->ordered ? i : rng_below(&rng, i + 1);
        question_state->order[i] = question_state->order[place];
        question_state->order[place] = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t own = question_state->order[i];
        question_state->options[i] = (OptionView){.text = question->options.items[own].text,
                                                  .part = player->setup->references.parts[own]};
        question_state->offered[i] = player_plain(player, question_state->options[i].text);
    }
    question_state->asked = player_plain(player, question->ask);
    player->view.question = (QuestionView){.options = {question_state->options, count}};
    player->view.phase = PHASE_ASKING;
}

bool question_state_handle(Player *player, PlayerCommand command) {
    QuestionView *view = &player->view.question;
    if (player->view.phase != PHASE_ASKING) {
        return false;
    }
    const QuestionKind kind = player->page.question->kind;
    if (command.kind == COMMAND_ENTER_NUMBER && kind == QUESTION_NUMBER) {
        view->has_number = isfinite(command.number);
        view->number = view->has_number ? command.number : 0;
        return true;
    }
    if (command.kind != COMMAND_CHOOSE || command.index >= view->options.count) {
        return false;
    }
    for (uint32_t i = 0; i < view->options.count; i++) {
        bool *chosen = &player->question_state.options[i].chosen;
        *chosen = kind == QUESTION_SEVERAL ? *chosen != (i == command.index) : i == command.index;
    }
    return true;
}

bool question_state_complete(const Player *player) {
    bool complete = player->view.question.has_number;
    ARRAY_EACH (const OptionView, option, &player->view.question.options) {
        complete |= option->chosen;
    }
    return complete;
}

typedef struct {
    Text answer;
    const char **shown; /* misconceptions */
    uint32_t shown_count;
} MarkedAnswer;

static void explain(Player *player, MarkedAnswer *marking, const QuestionOption *option,
                    bool mistaken) {
    if (option->feedback) {
        array_push(&player->feedback, option->feedback);
    }
    if (mistaken && option->misconception) {
        marking->shown[marking->shown_count++] = option->misconception;
    }
}

static void mark_number(Player *player, MarkedAnswer *marking) {
    QuestionView *view = &player->view.question;
    const Question *question = player->page.question;
    const QuestionOption *meant = prepared_page_option_for(player->setup, view->number);
    view->right = meant && meant->right;
    view->right_number =
        page_metric_value(&player->setup->references.number, &player->setup->ending);
    text_format(&marking->answer, "%.15g", view->number);
    explain(player, marking, meant ? meant : &(QuestionOption){.feedback = question->otherwise},
            !view->right);
}

static void mark_options(Player *player, MarkedAnswer *marking) {
    QuestionView *view = &player->view.question;
    const Question *question = player->page.question;
    view->right = true;
    for (uint32_t i = 0; i < view->options.count; i++) {
        OptionView *shown = &player->question_state.options[i];
        const QuestionOption *option = &question->options.items[player->question_state.order[i]];
        const bool mistaken = shown->chosen != option->right;
        shown->right = option->right;
        view->right &= !mistaken;
        if (question->kind == QUESTION_SEVERAL ? mistaken : shown->chosen) {
            explain(player, marking, option, mistaken);
        }
        if (shown->chosen) {
            text_format(&marking->answer, "%s%s", marking->answer.count ? "; " : "",
                        player->question_state.offered[i]);
        }
    }
}

static MisconceptionNames tested_beliefs(Arena *arena, const Question *question) {
    const char **beliefs = arena_new(arena, MAX_OPTIONS * sizeof *beliefs);
    uint32_t count = 0;
    ARRAY_EACH (const QuestionOption, option, &question->options) {
        if (option->misconception &&
            !misconceptions_contain((MisconceptionNames){beliefs, count}, option->misconception)) {
            beliefs[count++] = option->misconception;
        }
    }
    return (MisconceptionNames){beliefs, count};
}

static const char *feedback_text(Player *player) {
    const char *all = NULL;
    ARRAY_EACH (const Markup, feedback, &player->feedback) {
        const char *next = player_plain(player, *feedback);
        all = all ? arena_format(&player->arena, "%s %s", all, next) : next;
    }
    return all;
}

ProgressEntry question_state_mark(Player *player) {
    const Question *question = player->page.question;
    MarkedAnswer marking = {.shown =
                                arena_new(&player->arena, MAX_OPTIONS * sizeof *marking.shown)};
    if (question->kind == QUESTION_NUMBER) {
        mark_number(player, &marking);
    } else {
        mark_options(player, &marking);
    }
    return (ProgressEntry){
        .result = player->view.question.right ? PAGE_RIGHT : PAGE_WRONG,
        .question = player->question_state.asked,
        .answer = text_keep(&player->arena, &marking.answer),
        .feedback = feedback_text(player),
        .misconceptions = {marking.shown, marking.shown_count},
        .tested = tested_beliefs(&player->arena, question),
    };
}

void question_state_reveal(Player *player) {
    const Question *question = player->page.question;
    QuestionView *view = &player->view.question;
    if (!question_state_complete(player)) {
        for (uint32_t i = 0; i < view->options.count; i++) {
            player->question_state.options[i].chosen =
                question->options.items[player->question_state.order[i]].right;
        }
        view->has_number = question->kind == QUESTION_NUMBER;
        view->number = view->has_number ? page_metric_value(&player->setup->references.number,
                                                            &player->setup->ending)
                                        : 0;
    }
    question_state_mark(player);
}

/* A comma is taken only where it parts thousands: "1,5" and "0,500" are decimals to some. */
double number_from_text(const char *text) {
    char digits[32] = {0};
    const char *start = text + strspn(text, " \t");
    const size_t length = strspn(start, "0123456789,.-");
    if (length >= sizeof digits || start[length + strspn(start + length, " \t\r\n")]) {
        return NAN;
    }
    for (size_t i = 0, count = 0; i < length; i++) {
        if (start[i] != ',' || i == 0 || start[0] == '0' ||
            strspn(start + i + 1, "0123456789") != 3) {
            digits[count++] = start[i];
        }
    }
    char *end = NULL;
    const double number = strtod(digits, &end);
    return end == digits || *end ? NAN : number;
}
