#include "cli/print/lesson_text.h"

#include <string.h>

#include "base/min_max.h"
#include "cli/output.h"
#include "cli/print/run_text.h"

enum {
    MAX_TRIALS_TOLD = 12,
    MAX_HANDLERS_TOLD = 3,
};

static void print_prose(const char *before, Prose *prose, const char *after) {
    Text text = {0};
    prose_plain(prose, &text);
    if (text.count) {
        print("%s%s%s", before, text_string(&text), after);
    }
    array_free(&text);
    prose_free(prose);
}

static void print_entry(const char *before, Markup markup, const char *after) {
    Prose prose = {0};
    reference_prose(markup, &prose);
    print_prose(before, &prose, after);
}

void print_lesson_markup(const LessonPrinter *printer, const char *before, Markup markup) {
    Prose prose = {0};
    player_prose(printer->player, markup, &prose);
    print_prose(before, &prose, "\n");
}

void print_lesson_state(const LessonPrinter *printer) {
    const PlayerView *view = player_view(printer->player);
    /* A diagnosis would give the answer to an open question. The feedback on a failed attempt has
     * the cause already. */
    const StateDetail detail = {
        .queue_type = view->page->details[DETAIL_QUEUE_TYPE],
        .diagnosis = !view->future_hidden,
        .causes = !view->future_hidden && view->phase != PHASE_EDITING,
    };
    ARRAY_EACH (const PageRun, run, &view->runs) {
        const bool ended = view->phase == PHASE_DONE || view->phase == PHASE_WATCHING ||
                           world_events(history_world(run->history)) > run->start;
        const Micros now_us = ended ? run->end_us : run->start_us;
        if (ended) {
            history_seek(run->history, run->end);
        }
        if (view->on_call) {
            print_run_dashboard(run, now_us);
        } else {
            print_run_state(run, now_us, detail);
        }
    }
}

static void spell_code(const LessonPrinter *printer, const PageRun *run, Text *out) {
    ClientCode code = {0};
    const Scenario *scenario = run->scenario;
    for (uint32_t i = 0, told = 0; i < scenario->instances.count && told < MAX_HANDLERS_TOLD;
         told++) {
        const ConsumerSpec *consumer = scenario->instances.items[i].spec;
        const Language *language =
            language_of_consumer(printer->languages, printer->language, consumer);
        code_render(&code, language, &scenario->instances.items[i]);
        i += consumer->instances;
        text_format(out, "%s%sThe code of %s, in %s with %s:\n", run->label ? run->label : "",
                    run->label ? ". " : "", consumer->client.name, language->name,
                    language->library);
        ARRAY_EACH (const CodeLine, line, &code.lines) {
            if (*line->text) {
                text_format(out, "    %s\n", line->text);
            }
        }
    }
    code_free(&code);
}

void print_lesson_code(LessonPrinter *printer, bool even_if_unchanged) {
    Text text = {0};
    ARRAY_EACH (const PageRun, run, &player_view(printer->player)->runs) {
        if (printer->language) {
            spell_code(printer, run, &text);
        }
    }
    if (even_if_unchanged || strcmp(text_string(&text), text_string(&printer->last_code)) != 0) {
        print_text(text_string(&text));
    }
    array_free(&printer->last_code);
    printer->last_code = text;
}

void print_lesson_events(const LessonPrinter *printer) {
    ARRAY_EACH (const PageRun, run, &player_view(printer->player)->runs) {
        history_seek(run->history, run->end);
        print_run_events(run, run->start, page_run_end_moment(run));
    }
}

static void print_callout(const Callout *callout, const char *heading) {
    if (callout->title) {
        const bool ends = strchr(".?!", callout->title[MAX(strlen(callout->title), 1) - 1]);
        print("%s: %s%s%s%s\n", heading, callout->title, ends ? "" : ".", *callout->text ? " " : "",
              callout->text);
    }
}

void print_lesson_story(const LessonPrinter *printer) {
    const PlayerView *view = player_view(printer->player);
    const Story *story = view->story;
    if (!story) {
        return;
    }
    print_text(story->count ? "What happened:\n" : "");
    for (uint32_t i = 0; i < story->count; i++) {
        const StoryStep *step = &story->steps[i];
        const char *side = view->runs.items[step->run].label;
        print("  %u. %s (%s%sat %s).\n", i + 1, step->text, side ? side : "", side ? ", " : "",
              time_describe(step->position.at_us).text);
    }
    Text heading = {0};
    text_format(&heading, story->count ? "Step %u is the key moment" : "Note", story->key + 1);
    print_callout(&story->callout, text_string(&heading));
    array_free(&heading);
}

void print_lesson_summary(const LessonPrinter *printer) {
    const PlayerView *view = player_view(printer->player);
    if (view->reviewing) {
        print("\nYou have finished this review.\n");
        return;
    }
    print("\nYou have finished the lesson \"%s\".\n", view->lesson->title);
    print_text(view->lesson->learned.count ? "This is what you learned:\n" : "");
    ARRAY_EACH (const Markup, sentence, &view->lesson->learned) {
        print_lesson_markup(printer, "- ", *sentence);
    }
}

static void recite_question(const LessonPrinter *printer, const PlayerView *view) {
    const Question *question = view->page->question;
    print_lesson_markup(printer, "Question: ", question->ask);
    for (uint32_t i = 0; i < view->question.options.count; i++) {
        print("  %u. ", i + 1);
        print_lesson_markup(printer, "", view->question.options.items[i].text);
    }
    if (question->kind == QUESTION_NUMBER) {
        print("Type a number%s%s.\n", question->unit ? ", in " : "",
              question->unit ? question->unit : "");
    } else if (question->kind == QUESTION_SEVERAL) {
        print("Several answers can be right. Type the number of each, such as 1 3.\n");
    } else {
        print("Type the number of your answer.\n");
    }
}

static void recite_setting(const ChallengeSetting *setting, uint32_t number, uint32_t chosen) {
    const Json *choices = setting->choices->children.items;
    print("Setting %u (%s) is now: %s. You can choose:", number, setting->label,
          choices[chosen].key);
    for (uint32_t i = 0; i < setting->choices->children.count; i++) {
        print("%s (%u) %s", i ? ";" : "", i + 1, choices[i].key);
    }
    print(".\n");
}

static void recite_steps(const char *heading, const StepView *steps, uint32_t count) {
    print("%s:%s\n", heading, count ? "" : " nothing.");
    for (uint32_t i = 0; i < count; i++) {
        print("  %u. %s%s\n", i + 1, steps[i].label, steps[i].kept ? " (cannot be removed)" : "");
    }
}

static void recite_goals(const ChallengeView *challenge) {
    static const char *const states[] = {"Goal", "Goal met", "Goal not met"};
    ARRAY_EACH (const GoalView, goal, &challenge->goals) {
        print("%s: %s.%s%s\n", states[goal->state], goal->text, *goal->detail ? " " : "",
              goal->detail);
    }
}

static void recite_challenge(const PlayerView *view) {
    const Challenge *challenge = view->page->challenge;
    const ChallengeView *now = &view->challenge;
    for (uint32_t i = 0; i < challenge->settings.count; i++) {
        recite_setting(&challenge->settings.items[i], i + 1, now->attempt.choices[i]);
    }
    if (challenge->handler.steps) {
        recite_steps(challenge->handler.label, now->handler.items, now->handler.count);
        recite_steps("Steps that you can add", now->offered.items, now->offered.count);
    }
}

static void recite_commands(const PlayerView *view) {
    const ChallengeView *now = &view->challenge;
    bool removable = now->offered.count > 0;
    ARRAY_EACH (const StepView, step, &now->handler) {
        removable |= !step->kept;
    }
    print("%sYou can type these commands: %s%s%s%shint.\n",
          now->searches ? "acklab tests your attempt many times, each time with a fault at a "
                          "different moment.\n"
                        : "",
          view->page->challenge->settings.count > 0 ? "set SETTING CHOICE, " : "",
          now->offered.count > 0 ? "add STEP, " : "", removable ? "remove STEP, " : "",
          view->page->challenge->handler.steps ? "move STEP TO, " : "");
}

void print_lesson_task(const LessonPrinter *printer) {
    const PlayerView *view = player_view(printer->player);
    if (view->phase == PHASE_ASKING) {
        recite_question(printer, view);
    } else if (view->phase == PHASE_EDITING) {
        recite_challenge(view);
    }
}

static void recite_answer(const LessonPrinter *printer, const PlayerView *view) {
    const QuestionView *question = &view->question;
    print(question->right ? "That is right.\n" : "That is not right.\n");
    if (!question->right && view->page->question->kind == QUESTION_NUMBER) {
        print("The right answer is %.15g.\n", question->right_number);
    }
    ARRAY_EACH (const OptionView, option, &question->options) {
        if (!question->right && option->right) {
            print_lesson_markup(printer, "The right answer is: ", option->text);
        }
    }
}

static void recite_failing_trials(const ChallengeView *challenge) {
    uint32_t failing = 0;
    for (uint32_t i = 0; i < challenge->trials.count; i++) {
        const TrialView *trial = &challenge->trials.items[i];

        if (!trial->holds && ++failing <= MAX_TRIALS_TOLD) {
            print_text(failing == 1 ? "These runs fail. Type replay and a number to see one:\n"
                                    : "");
            print("  replay %u: %s %s. The result is \"%s\".\n", i + 1, trial->label, trial->place,
                  trial->word);
        }
    }
    if (failing > MAX_TRIALS_TOLD) {
        print("  In total, %u runs fail.\n", failing);
    }
}

void print_lesson_outcome(const LessonPrinter *printer) {
    const PlayerView *view = player_view(printer->player);
    if (view->page->question) {
        recite_answer(printer, view);
    } else if (view->page->challenge) {
        recite_goals(&view->challenge);
        recite_failing_trials(&view->challenge);
        print(view->phase == PHASE_DONE ? "You solved it.\n" : "It is not solved yet.\n");
    }
    ARRAY_EACH (const Markup, feedback, &view->feedback) {
        print_lesson_markup(printer, "", *feedback);
    }
    if (view->phase != PHASE_DONE) {
        return;
    }
    if (view->plot) {
        print_run_plot(view->plot);
    }
    print_lesson_markup(printer, "", view->page->after);
    print_lesson_markup(printer, "Takeaway: ", view->page->takeaway);
    if (view->client_notes.own) {
        print_entry("With your client: ", view->client_notes.own, "\n");
    }
}

void print_lesson_page(LessonPrinter *printer) {
    const PlayerView *view = player_view(printer->player);
    print("\n%s, page %u of %u. %s: %s\n", view->lesson->title, view->page_index + 1,
          view->page_states.count, page_heading(view->page), view->page->title);
    if (view->client_notes.shown) {
        print_lesson_markup(printer, "", view->client_notes.shown);
    }
    print_lesson_markup(printer, "", view->page->text);
    if (view->phase == PHASE_BROKEN) {
        print("This page cannot be run.\n");
        print_problems(view->problems);
        return;
    }
    if (view->page->panels[PANEL_CODE] && !view->on_call && !view->page->challenge) {
        print_lesson_code(printer, false);
    }
    const bool has_run_before = view->phase == PHASE_DONE && page_has_run(view->page);
    if (view->phase == PHASE_DONE || !page_has_run(view->page)) {
        print_lesson_story(printer);
    }
    if (!view->page->challenge && !has_run_before &&
        (page_restarts(view->page) || view->page->from || view->page_index == 0 ||
         view->reviewing)) {
        print_lesson_state(printer);
    }
    print_lesson_task(printer);
    if (view->phase == PHASE_DONE) {
        print_lesson_outcome(printer);
    } else if (view->phase == PHASE_EDITING) {
        recite_goals(&view->challenge);
        recite_commands(view);
    }
}

void print_lesson_term(const Reference *reference, const char *name) {
    const GlossaryTerm *term = reference_find_term(reference, name);
    if (term) {
        print("%s: ", term->name);
        print_entry("", term->meaning, "\n");
        return;
    }
    print(*name ? "That is not in the glossary. These terms are:"
                : "These terms are in the glossary:");
    ARRAY_EACH (const GlossaryTerm, listed, &reference->glossary) {
        print("%s %s", listed == reference->glossary.items ? "" : ",", listed->name);
    }
    print(".\n");
}

void print_client_facts(const Language *language) {
    for (ClientSituation situation = SITUATION_ACK; situation < SITUATION_COUNT; situation++) {
        print("  %s: %s\n", SITUATION_TITLES[situation], language->client->facts[situation]);
    }
}

void print_lesson_cheat_sheet(const Reference *reference, const Language *language) {
    ARRAY_EACH (const CheatSheetRow, remedy, &reference->cheat_sheet) {
        print_entry("Symptom: ", remedy->symptom, ".\n");
        print_entry("  Cause: ", remedy->cause, ".\n");
        print_entry("  Fix: ", remedy->fix, ".");
        print(" The lesson %s explains this.\n", remedy->lesson);
        const char *own_fix = language ? language->client->fixes[remedy->client_fix] : NULL;
        if (own_fix) {
            print("  With %s: ", language->client->title);
            print_entry("", &(Json){JSON_STRING, .text = own_fix}, "\n");
        }
    }
}
