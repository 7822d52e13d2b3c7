/* A question: choosing, and marking. */
#include <math.h>
#include <string.h>

#include "tutor/player_state.h"

void answering_begin(Player *player) {
    const Question *question = player->page.question;
    Answering *answering = &player->answering;
    const uint32_t count = question->kind == QUESTION_NUMBER ? 0 : question->options.count;
    Dice dice = {.seed =
                     hash_string(player->dice.seed + player->setup->showing.draw, player->page.id)};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = question->ordered ? i : dice_roll(&dice, i + 1);
        answering->order[i] = answering->order[place];
        answering->order[place] = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t own = answering->order[i];
        answering->options[i] = (OptionView){.text = question->options.items[own].text,
                                             .part = player->setup->references.parts[own]};
        answering->offered[i] = player_plain(player, answering->options[i].text);
    }
    answering->asked = player_plain(player, question->ask);
    player->view.question = (QuestionView){.options = {answering->options, count}};
    player->view.phase = PHASE_ASKING;
}

bool answering_do(Player *player, Command command) {
    QuestionView *view = &player->view.question;
    if (player->view.phase != PHASE_ASKING) {
        return false;
    }
    const QuestionKind kind = player->page.question->kind;
    if (command.kind == DO_ENTER_NUMBER && kind == QUESTION_NUMBER) {
        view->has_number = isfinite(command.number);
        view->number = view->has_number ? command.number : 0;
        return true;
    }
    if (command.kind != DO_CHOOSE || command.index >= view->options.count) {
        return false;
    }
    for (uint32_t i = 0; i < view->options.count; i++) {
        bool *chosen = &player->answering.options[i].chosen;
        *chosen = kind == QUESTION_SEVERAL ? *chosen != (i == command.index) : i == command.index;
    }
    return true;
}

bool answering_complete(const Player *player) {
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
} Marking;

static void explain(Player *player, Marking *marking, const Option *option, bool mistaken) {
    if (option->feedback) {
        array_push(&player->feedback, option->feedback);
    }
    if (mistaken && option->misconception) {
        marking->shown[marking->shown_count++] = option->misconception;
    }
}

static void mark_number(Player *player, Marking *marking) {
    QuestionView *view = &player->view.question;
    const Question *question = player->page.question;
    const Option *meant = setup_option_for(player->setup, view->number);
    view->right = meant && meant->right;
    view->right_number = gauge_value(&player->setup->references.number, &player->setup->ending);
    text_format(&marking->answer, "%.15g", view->number);
    explain(player, marking, meant ? meant : &(Option){.feedback = question->otherwise},
            !view->right);
}

static void mark_options(Player *player, Marking *marking) {
    QuestionView *view = &player->view.question;
    const Question *question = player->page.question;
    view->right = true;
    for (uint32_t i = 0; i < view->options.count; i++) {
        OptionView *shown = &player->answering.options[i];
        const Option *option = &question->options.items[player->answering.order[i]];
        const bool mistaken = shown->chosen != option->right;
        shown->right = option->right;
        view->right &= !mistaken;
        if (question->kind == QUESTION_SEVERAL ? mistaken : shown->chosen) {
            explain(player, marking, option, mistaken);
        }
        if (shown->chosen) {
            text_format(&marking->answer, "%s%s", marking->answer.count ? "; " : "",
                        player->answering.offered[i]);
        }
    }
}

static Beliefs tested_beliefs(Arena *arena, const Question *question) {
    const char **beliefs = arena_new(arena, MOST_OPTIONS * sizeof *beliefs);
    uint32_t count = 0;
    ARRAY_EACH (const Option, option, &question->options) {
        if (option->misconception &&
            !beliefs_have((Beliefs){beliefs, count}, option->misconception)) {
            beliefs[count++] = option->misconception;
        }
    }
    return (Beliefs){beliefs, count};
}

static const char *feedback_text(Player *player) {
    const char *all = NULL;
    ARRAY_EACH (const Markup, feedback, &player->feedback) {
        const char *next = player_plain(player, *feedback);
        all = all ? arena_format(&player->arena, "%s %s", all, next) : next;
    }
    return all;
}

Entry answering_mark(Player *player) {
    const Question *question = player->page.question;
    Marking marking = {.shown = arena_new(&player->arena, MOST_OPTIONS * sizeof *marking.shown)};
    if (question->kind == QUESTION_NUMBER) {
        mark_number(player, &marking);
    } else {
        mark_options(player, &marking);
    }
    return (Entry){
        .result = player->view.question.right ? PAGE_RIGHT : PAGE_WRONG,
        .question = player->answering.asked,
        .answer = text_keep(&player->arena, &marking.answer),
        .feedback = feedback_text(player),
        .misconceptions = {marking.shown, marking.shown_count},
        .tested = tested_beliefs(&player->arena, question),
    };
}

void answering_reveal(Player *player) {
    const Question *question = player->page.question;
    QuestionView *view = &player->view.question;
    if (!answering_complete(player)) {
        for (uint32_t i = 0; i < view->options.count; i++) {
            player->answering.options[i].chosen =
                question->options.items[player->answering.order[i]].right;
        }
        view->has_number = question->kind == QUESTION_NUMBER;
        view->number = view->has_number
                           ? gauge_value(&player->setup->references.number, &player->setup->ending)
                           : 0;
    }
    answering_mark(player);
}

/* A comma is taken only where it parts thousands: "1,5" and "0,500" are decimals to some. */
double number_typed(const char *text) {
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
