/* acklab play: a lesson as a conversation in plain lines, on the window's player and progress. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text/did_you_mean.h"
#include "cli/find_lesson.h"
#include "cli/output.h"
#include "cli/print/lab_text.h"
#include "cli/print/lesson_text.h"
#include "cli/print/run_text.h"
#include "cli/with_course.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "platform/terminal.h"
#include "tutor/progress/preferences.h"

enum {
    LONGEST_LINE_BYTES = 256
};

typedef struct {
    LessonPrinter printer;
    const CliOptions *options;
    Preferences preferences;
    Languages languages;
    Reference reference;
    bool over;
    Arena arena;
} PlaySession;

/* What was typed: its first word, and the rest. */
typedef struct {
    const char *word;
    const char *rest;
    uint32_t numbers[2]; /* the first in `rest`, from 0; NO_INDEX for one that is missing */
} TypedLine;

static const PlayerView *view_of(const PlaySession *talk) {
    return player_view(talk->printer.player);
}

static bool send(const PlaySession *talk, PlayerCommand command) {
    const bool obeyed = player_do(talk->printer.player, command);
    player_finish_preparing(talk->printer.player);
    return obeyed;
}

static void watch(PlaySession *talk) {
    const PlayerView *view = view_of(talk);
    if (view->page->challenge && view->challenge.replayed != NO_INDEX) {
        const TrialView *trial = &view->challenge.trials.items[view->challenge.replayed];
        print("This is run %u. It has one fault: %s %s.\n", view->challenge.replayed + 1,
              trial->label, trial->place);
    }
    print_lesson_story(&talk->printer);
    send(talk, (PlayerCommand){.kind = COMMAND_WATCHED});
    print_lesson_state(&talk->printer);
    print_lesson_outcome(&talk->printer);
}

static void go_on(PlaySession *talk) {
    const PlayerView *view = view_of(talk);
    const bool turns = view->phase == PHASE_DONE || view->phase == PHASE_BROKEN;
    if (!send(talk, (PlayerCommand){.kind = COMMAND_CONTINUE})) {
        print(view->phase == PHASE_ASKING
                  ? "Answer the question first. Type ? to see the commands.\n"
                  : "This attempt cannot run, so change something first.\n");
        return;
    }
    while (send(talk, (PlayerCommand){.kind = COMMAND_JUDGE})) {
    }
    if (view->finished) {
        print_lesson_summary(&talk->printer);
        if (!view->reviewing) {
            print_lab_offer(talk->options->share, view->lesson);
        }
        talk->over = true;
    } else if (turns) {
        print_lesson_page(&talk->printer);
    } else if (view->phase == PHASE_WATCHING) {
        watch(talk);
    } else {
        print_lesson_outcome(&talk->printer);
    }
}

/* Chooses nothing unless all that was typed makes sense. */
static bool choose(PlaySession *talk, const char *typed) {
    const PlayerView *view = view_of(talk);
    bool wanted[MAX_OPTIONS] = {0};
    uint32_t count = 0;
    for (const char *next = typed; *(next += strspn(next, " ,.")); next++) {
        const uint32_t option = (uint32_t)(*next - '1');
        if (option >= view->question.options.count || isdigit((unsigned char)next[1])) {
            return false;
        }
        count += !wanted[option];
        wanted[option] = true;
    }
    if (count != 1 && view->page->question->kind != QUESTION_SEVERAL) {
        return false;
    }
    for (uint32_t i = 0; i < view->question.options.count; i++) {
        if (wanted[i] != view->question.options.items[i].chosen &&
            (wanted[i] || view->page->question->kind == QUESTION_SEVERAL)) {
            send(talk, (PlayerCommand){COMMAND_CHOOSE, .index = i});
        }
    }
    return count > 0;
}

static void answer(PlaySession *talk, const char *typed) {
    const double number = number_from_text(typed);
    if (view_of(talk)->page->question->kind == QUESTION_NUMBER
            ? !isnan(number) && send(talk, (PlayerCommand){COMMAND_ENTER_NUMBER, .number = number})
            : choose(talk, typed)) {
        if (!view_of(talk)->action.label) { /* otherwise the learner does that next */
            go_on(talk);
        }
    } else {
        print("That is not an answer to this question.\n");
        print_lesson_task(&talk->printer);
    }
}

/* Each of these returns false if it makes no sense now. */

static bool edit(PlaySession *talk, TypedLine line, PlayerCommandKind kind) {
    if ((kind == COMMAND_MOVE_STEP && line.numbers[1] == NO_INDEX) ||
        !send(talk, (PlayerCommand){kind, line.numbers[0], .to = line.numbers[1]})) {
        return false;
    }
    print_lesson_task(&talk->printer);
    ARRAY_EACH (const Markup, feedback, &view_of(talk)->feedback) {
        print_lesson_markup(&talk->printer, "", *feedback);
    }
    return true;
}

static bool hint(PlaySession *talk, TypedLine line, PlayerCommandKind kind) {
    (void)line;
    const ChallengeView *challenge = &view_of(talk)->challenge;
    const uint32_t given = challenge->hints.count;
    if (!send(talk, (PlayerCommand){.kind = kind})) {
        return false;
    }
    if (challenge->hints.count == given) {
        print("This is the solution:\n");
        print_lesson_task(&talk->printer);
        return true;
    }
    print_lesson_markup(&talk->printer, "Hint: ", challenge->hints.items[given]);
    if (challenge->hints.count == view_of(talk)->page->challenge->hints.count) {
        print("If you type hint again, you will see the solution.\n");
    }
    return true;
}

static bool replay(PlaySession *talk, TypedLine line, PlayerCommandKind kind) {
    const bool exists = send(talk, (PlayerCommand){kind, .index = line.numbers[0]});
    if (exists) {
        watch(talk);
    }
    return exists;
}

static bool turn(PlaySession *talk, TypedLine line, PlayerCommandKind kind) {
    PlayerCommand command = {kind, .index = kind == COMMAND_SET_VERSION ? VERSION_COUNT
                                                                        : line.numbers[0]};
    for (Version version = 0; kind == COMMAND_SET_VERSION && version < VERSION_COUNT; version++) {
        command.index = strcmp(line.rest, version_name(version)) == 0 ? version : command.index;
    }
    const bool turned = send(talk, command);
    if (turned) {
        print_lesson_page(&talk->printer);
    }
    return turned;
}

/* The fault strikes where the run stands, and is taken back once its run has been told. */
static bool strike(PlaySession *talk, TypedLine line, PlayerCommandKind kind) {
    const PlayerView *view = view_of(talk);
    if (!view->can_fork) {
        return false;
    }
    const Json members[] = {
        json_keyed("at", json_string("0s")), json_keyed("do", json_string(line.word)),
        json_keyed("target", json_string(arena_string(&talk->arena, line.rest)))};
    const Json json = json_object(&talk->arena, members, COUNT_OF(members));
    const PageRun *run = view->runs.items;
    Problems problems = {0};
    Fault fault;
    if (fault_read(&(JsonReader){&talk->arena, &problems, NULL}, run->scenario, &json, &fault)) {
        send(talk,
             (PlayerCommand){kind, .fault = &fault,
                             .at_us = view->phase == PHASE_DONE ? run->end_us : run->start_us});
        const PageRun *fork = view->runs.items;
        history_seek(fork->history, fork->end);
        print_lesson_story(&talk->printer);
        print_run_state(fork, fork->end_us, (StateDetail){true, true, true});
        send(talk, (PlayerCommand){.kind = COMMAND_DROP_FORK});
        print("Your experiment is over. You are back in the lesson's own run.\n");
    } else {
        print("That fault was not added: %s.\n", problems.list.items[0].message);
    }
    problems_free(&problems);
    return true;
}

static void follow_client(PlaySession *talk) {
    const Language *language = language_find(&talk->languages, talk->preferences.language);
    talk->printer.language = language;
    if (language) {
        send(talk, (PlayerCommand){COMMAND_SET_CLIENT,
                                   .client = client_file_find(language->client->name)});
    }
}

/* Lists the clients and returns false, unless `name` is a client or the language of a library. */
static bool choose_client(PlaySession *talk, const char *name) {
    const Language *language = language_find(&talk->languages, name);
    if (!language ||
        (strcmp(language->id, name) != 0 && strcmp(language->client->name, name) != 0)) {
        ARRAY_EACH (const Language, offered, &talk->languages.list) {
            print("client %s: %s with %s%s\n", offered->client->name, offered->name,
                  offered->library, offered == talk->printer.language ? " (your client)" : "");
        }
        return false;
    }
    snprintf(talk->preferences.language, sizeof talk->preferences.language, "%s", language->id);
    Problems problems = {0};
    if (!preferences_save(&talk->preferences, talk->options->data, &problems)) {
        print_warning("%s", problems_first(&problems));
    }
    problems_free(&problems);
    follow_client(talk);
    return true;
}

static bool change_client(PlaySession *talk, TypedLine line, PlayerCommandKind kind) {
    (void)kind;
    if (choose_client(talk, line.rest)) {
        print("Your client is now %s.\n", talk->printer.language->client->title);
        print_client_facts(talk->printer.language);
        print_lesson_page(&talk->printer);
    }
    return true;
}

static bool look(PlaySession *talk, TypedLine line, PlayerCommandKind kind) {
    (void)kind;
    const PlayerView *view = view_of(talk);
    const bool watched =
        view->phase == PHASE_DONE || (view->page->challenge && view->challenge.goals.count &&
                                      view->challenge.goals.items[0].state != GOAL_UNTRIED);
    if (strcmp(line.word, "state") == 0) {
        print_lesson_state(&talk->printer);
    } else if (view->on_call || (strcmp(line.word, "events") == 0 && !watched)) {
        return false;
    } else if (strcmp(line.word, "events") == 0) {
        print_lesson_events(&talk->printer);
    } else if (!*line.rest || choose_client(talk, line.rest)) {
        print_lesson_code(&talk->printer, true);
    }
    return true;
}

static bool aside(PlaySession *talk, TypedLine line, PlayerCommandKind kind);

typedef struct {
    const char *word;
    const char *usage;
    const char *about;
    bool (*act)(PlaySession *talk, TypedLine line, PlayerCommandKind kind);
    PlayerCommandKind kind; /* where it is one of the player's */
} PlayCommand;

static const PlayCommand VERBS[] = {
    {"set", " SETTING CHOICE",
     "Changes a setting of a challenge. Give the number of the setting and of the choice", edit,
     COMMAND_SET},
    {"add", " STEP [POSITION]", "Adds a step to the handler of a challenge", edit,
     COMMAND_ADD_STEP},
    {"remove", " STEP", "Removes a step from the handler", edit, COMMAND_REMOVE_STEP},
    {"move", " STEP POSITION", "Moves a step of the handler", edit, COMMAND_MOVE_STEP},
    {"hint", "", "Shows the next hint of a challenge. After the last hint, it shows the solution",
     hint, COMMAND_HINT},
    {"replay", " RUN", "Shows one of the runs that tested your attempt", replay, COMMAND_REPLAY},
    {"state", "", "Shows the state of the queues and the clients", .act = look},
    {"events", "", "Lists every event of the page, after the page has run", .act = look},
    {"code", " [LANGUAGE]", "Shows the handlers as client code, unless you are on call",
     .act = look},
    {"client", " [NAME]", "Lists the clients, or chooses yours and says how it behaves",
     .act = change_client},
    {"crash", " NAME", "Crashes a client, if the page allows experiments", strike, COMMAND_FORK},
    {"disconnect", " NAME", "Resets the connection of a client, if the page allows experiments",
     strike, COMMAND_FORK},
    {"define", " [TERM]", "Explains a term of the glossary", .act = aside},
    {"cheat", "", "Shows the cheat sheet", .act = aside},
    {"again", "", "Shows the page again", .act = aside},
    {"back", "", "Goes to the previous page", turn, COMMAND_GO_BACK},
    {"page", " NUMBER", "Goes to that page of the lesson", turn, COMMAND_OPEN_PAGE},
    {"version", " VERSION",
     "Changes the version of RabbitMQ to another one that the lesson supports", turn,
     COMMAND_SET_VERSION},
    {"help", "", "Lists these commands. You can also type ?", .act = aside},
    {"quit", "", "Leaves the lesson. Your progress is already saved", .act = aside},
    {0},
};

static void print_verb(const PlayCommand *verb) {
    print("%s%s: %s.\n", verb->word, verb->usage, verb->about);
}

static bool aside(PlaySession *talk, TypedLine line, PlayerCommandKind kind) {
    (void)kind;
    if (strcmp(line.word, "define") == 0) {
        print_lesson_term(&talk->reference, line.rest);
    } else if (strcmp(line.word, "cheat") == 0) {
        print_lesson_cheat_sheet(&talk->reference, talk->printer.language);
    } else if (strcmp(line.word, "again") == 0) {
        text_clear(&talk->printer.last_code);
        print_lesson_page(&talk->printer);
    } else if (strcmp(line.word, "quit") == 0) {
        talk->over = true;
    } else {
        print("Press Enter to run the page or to continue. Type a number to answer a question.\n");
        for (const PlayCommand *verb = VERBS; verb->word; verb++) {
            print_verb(verb);
        }
    }
    return true;
}

static TypedLine split(char *typed) {
    char *rest = typed + strcspn(typed, " ");
    for (char *next = typed; next < rest; next++) {
        *next = (char)tolower((unsigned char)*next);
    }
    if (*rest) {
        *rest++ = '\0';
    }
    TypedLine line = {typed, rest + strspn(rest, " "), {NO_INDEX, NO_INDEX}};
    for (size_t i = 0; i < COUNT_OF(line.numbers); i++) {
        const long number = strtol(rest, &rest, 10);
        line.numbers[i] = number > 0 && number < INT32_MAX ? (uint32_t)number - 1 : NO_INDEX;
    }
    return line;
}

static void obey(PlaySession *talk, char *typed) {
    if (!*typed) {
        go_on(talk);
        return;
    }
    if (view_of(talk)->phase == PHASE_ASKING && strchr("0123456789-.", *typed)) {
        answer(talk, typed);
        return;
    }
    TypedLine line = split(typed);
    line.word = strcmp(line.word, "?") == 0 ? "help" : line.word;
    Suggestion suggestion = {.typed = line.word};
    for (const PlayCommand *verb = VERBS; verb->word; verb++) {
        if (strcmp(verb->word, line.word) == 0) {
            if (!verb->act(talk, line, verb->kind)) {
                print("You cannot use that command here. ");
                print_verb(verb);
            }
            return;
        }
        suggestion_offer(&suggestion, verb->word);
    }
    print("That is not a command%s\n",
          suggestion.best ? suggestion_hint(&suggestion).text : "; type ? to see the commands.");
}

/* Without the spaces around it; NULL at the end of the input. A longer line is cut short. */
static char *read_line(char line[LONGEST_LINE_BYTES]) {
    size_t length = 0;
    int character = input_read_byte();
    if (character == EOF) {
        return NULL;
    }
    for (; character != EOF && character != '\n'; character = input_read_byte()) {
        if (length + 1 < LONGEST_LINE_BYTES) {
            line[length++] = isspace(character) ? ' ' : (char)character;
        }
    }
    while (length && line[length - 1] == ' ') {
        length--;
    }
    line[length] = '\0';
    return line + strspn(line, " ");
}

static void prompt(const PlaySession *talk) {
    const PlayerView *view = view_of(talk);
    if (view->can_continue) {
        print("Enter: %s", view->button);
    }
    print(view->phase == PHASE_ASKING && !view->can_continue ? "Answer> " : "> ");
    output_flush();
}

/* Says once what keeps progress from being saved, and again only if that changes. */
static void warn_of_trouble(const Progress *progress, Text *told) {
    const char *trouble = progress_save_error(progress);
    if (trouble && strcmp(trouble, text_string(told)) != 0) {
        print_warning("%s", trouble);
        text_clear(told);
        text_add(told, trouble);
    }
}

/* Takes over the player. Returns whether the learner reached the end. */
static bool converse(const CliOptions *options, Player *player, const Progress *progress) {
    output_wrap_lines();
    player_finish_preparing(player);
    PlaySession talk = {.printer = {.player = player}, .options = options};
    Problems problems = {0};
    languages_load(&talk.languages, path_join(&talk.arena, options->share, "assets/clients"),
                   &problems);
    reference_load(&talk.reference, path_join(&talk.arena, options->share, "assets/reference.json"),
                   &problems);
    talk.preferences = preferences_load(options->data, &problems);
    print_problems(&problems);
    talk.printer.languages = &talk.languages;
    follow_client(&talk);
    print("This lesson runs on RabbitMQ %s. Type ? to see the commands, or quit to leave.\n",
          version_name(view_of(&talk)->version));
    if (talk.printer.language) {
        print("Your client is %s. Type client to choose another.\n",
              talk.printer.language->client->title);
    }
    print_lesson_page(&talk.printer);
    Text told = {0};
    char buffer[LONGEST_LINE_BYTES];
    warn_of_trouble(progress, &told);
    while (!talk.over && !output_failed()) {
        prompt(&talk);
        char *line = read_line(buffer);
        print_text(line && stream_is_terminal(stdin) ? "" : "\n");
        if (!line) {
            break;
        }
        obey(&talk, line);
        warn_of_trouble(progress, &told);
    }
    const bool finished = player_view(player)->finished;
    player_free(player);
    array_free(&told);
    array_free(&talk.printer.last_code);
    languages_free(&talk.languages);
    reference_free(&talk.reference);
    problems_free(&problems);
    arena_free(&talk.arena);
    return finished;
}

static uint64_t seed_of(const CliOptions *options) {
    return options->seed ? options->seed : (uint64_t)clock_now();
}

static ExitStatus play_lesson(const CliOptions *options, const Lesson *lesson) {
    const uint32_t page_count = lesson->pages.count + (lesson->cases.count > 0);
    if (options->page > page_count) {
        print_failure("%s has %u page%s", lesson->id, page_count, plural(page_count));
        return EXIT_BAD_INPUT;
    }
    Progress *progress = progress_open(options->data);
    const uint32_t page =
        options->page ? options->page - 1 : progress_of_lesson(progress, lesson).next_page;
    converse(options, player_new(lesson, progress, page, seed_of(options)), progress);
    progress_free(progress);
    return EXIT_OK;
}

static ExitStatus play_review(const CliOptions *options, const Course *course, Progress *progress) {
    Review review = review_make(progress, course);
    Text due = {0};
    review_describe(&review, &due);
    print("%s\n", text_string(&due));
    Player *player =
        review.due.count ? player_for_review(&review, progress, seed_of(options)) : NULL;
    array_free(&due);
    review_free(&review);
    if (player) {
        converse(options, player, progress);
    }
    return EXIT_OK;
}

static ExitStatus play_next(const CliOptions *options, const Course *course, Progress *progress) {
    const Lesson *next = progress_next_lesson(progress, course);
    return next ? play_lesson(options, next) : play_review(options, course, progress);
}

/* Each lesson leads to the next, until the learner leaves one before its end. */
static ExitStatus play_tour(const CliOptions *options, const Course *course, Progress *progress) {
    const Lesson *lesson = progress_next_on_tour(progress, course);
    lesson = lesson ? lesson : course_lesson_after(course, NULL, true);
    while (lesson) {
        const uint32_t page = progress_of_lesson(progress, lesson).next_page;
        if (!converse(options, player_new(lesson, progress, page, seed_of(options)), progress)) {
            return EXIT_OK;
        }
        lesson = course_lesson_after(course, lesson, true);
        if (lesson) {
            print("\nThe next lesson of the tour is \"%s\".\n", lesson->title);
        }
    }
    print("\nThat is the end of the tour. `acklab list` shows the whole course.\n");
    return EXIT_OK;
}

ExitStatus command_play(const CliOptions *options) {
    if (options->tour && (options->review || options->page)) {
        print_failure("--tour chooses its own pages, so it cannot be used with --review or --page");
        return EXIT_BAD_INPUT;
    }
    if (options->tour) {
        return with_course(options, play_tour);
    }
    if (options->review) {
        return with_course(options, play_review);
    }
    const bool whole_course =
        options->operands.count == 0 || path_kind(options->operands.items[0]) == PATH_FOLDER;
    return whole_course ? with_course(options, play_next) : with_lesson(options, play_lesson);
}
