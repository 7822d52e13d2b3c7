/* acklab progress: what the learner has achieved, what is due, and the misconception log. */
#include <string.h>

#include "base/memory.h"
#include "cli/output.h"
#include "cli/with_course.h"
#include "platform/file.h"
#include "tutor/labs/lab.h"
#include "tutor/progress/review.h"
#include "tutor/text/glossary.h"

/* The report is made once, as JSON; the other two forms read that. */

static const char *ask_of(Arena *arena, QuestionPlace place) {
    Text text = {0};
    question_describe(place, &text);
    return text_keep(arena, &text);
}

static Json text_or_null(const char *key, const char *text) {
    return json_keyed(key, text ? json_string(text) : (Json){.kind = JSON_NULL});
}

static Json place_json(Arena *arena, QuestionPlace place) {
    if (!place.page) {
        return (Json){.kind = JSON_NULL};
    }
    const Json members[] = {text_or_null("lesson", place.lesson->id),
                            text_or_null("page", place.page->id),
                            text_or_null("question", ask_of(arena, place))};
    return json_object(arena, members, COUNT_OF(members));
}

static Json lesson_json(Arena *arena, const Progress *progress, const Lesson *lesson) {
    const LessonProgress standing = progress_of_lesson(progress, lesson);
    Score score = {0};
    progress_add_score(progress, lesson, &score);
    Text status = {0};
    lesson_progress_describe(standing, lesson, &status);
    const Json members[] = {
        text_or_null("id", lesson->id),
        text_or_null("title", lesson->title),
        text_or_null("chapter", lesson->chapter),
        text_or_null("status", text_keep(arena, &status)),
        json_keyed("finished", json_bool(standing.finished)),
        json_keyed("pages", json_number(lesson->pages.count)),
        json_keyed("pages_done", json_number(standing.pages_done)),
        json_keyed("answered", json_number(score.answered)),
        json_keyed("right", json_number(score.right)),
        json_keyed("challenges", json_number(score.challenges)),
        json_keyed("solved", json_number(score.solved)),
        json_keyed("solutions_shown", json_number(score.shown)),
    };
    return json_object(arena, members, COUNT_OF(members));
}

static Json mistake_json(Arena *arena, const Reference *reference, const Mistake *mistake) {
    const ProgressEntry *entry = mistake->entry;
    const char *belief = mistake->misconception;
    const Json members[] = {
        text_or_null("date", entry->date),
        text_or_null("lesson", entry->lesson),
        text_or_null("page", entry->page),
        text_or_null("question", entry->question),
        text_or_null("answer", entry->answer),
        text_or_null("why", entry->feedback),
        text_or_null("misconception", belief),
        text_or_null("wrong_idea", reference_belief_text(reference, belief)),
        text_or_null("truth", belief ? reference_truth(reference, belief) : NULL),
        json_keyed("follow_up", place_json(arena, mistake->follow_up)),
        text_or_null("status", mistake->resolved_by ? "resolved" : "open"),
        text_or_null("resolved", mistake->resolved_by ? mistake->resolved_by->date : NULL),
    };
    return json_object(arena, members, COUNT_OF(members));
}

/* The labs belong to the bundled course. */
static Json labs_json(Arena *arena, const CliOptions *options, const Progress *progress) {
    Labs labs = {0};
    Problems problems = {0};
    if (options->operands.count == 0) {
        labs_load(&labs, options->share, &problems);
    }
    print_and_free_problems(&problems);
    JsonArray items = {0};
    ARRAY_EACH (const Lab, lab, &labs.list) {
        array_push(&items, json_object_of(
                               arena, text_or_null("id", arena_string(arena, lab->id)),
                               text_or_null("title", arena_string(arena, lab->title)),
                               text_or_null("status", lab_state_name(lab_state(progress, lab)))));
    }
    labs_free(&labs);
    return json_end_list(arena, &items);
}

static Json report_json(Arena *arena, const CliOptions *options, const Course *course,
                        const Progress *progress, const Review *review,
                        const Reference *reference) {
    Json *lessons = arena_new(arena, course->lessons.count * sizeof *lessons);
    Json *due = arena_new(arena, review->due.count * sizeof *due);
    Json *mistakes = arena_new(arena, review->mistakes.count * sizeof *mistakes);
    for (uint32_t i = 0; i < course->lessons.count; i++) {
        lessons[i] = lesson_json(arena, progress, course->lessons.items[i]);
    }
    for (uint32_t i = 0; i < review->due.count; i++) {
        due[i] = place_json(arena, review->due.items[i]);
    }
    for (uint32_t i = 0; i < review->mistakes.count; i++) {
        mistakes[i] = mistake_json(arena, reference, &review->mistakes.items[i]);
    }
    const Json members[] = {
        text_or_null("name", *progress_name(progress) ? progress_name(progress) : NULL),
        json_keyed("lessons", json_list(arena, lessons, course->lessons.count)),
        json_keyed("labs", labs_json(arena, options, progress)),
        json_keyed("due", json_list(arena, due, review->due.count)),
        json_keyed("mistakes", json_list(arena, mistakes, review->mistakes.count)),
    };
    return json_object(arena, members, COUNT_OF(members));
}

/* A lesson's text stays text: on one line, and in Markdown with its marks escaped. */
static void print_words(const char *words, bool markdown) {
    Text text = {0};
    for (const char *next = words ? words : ""; *next; next++) {
        text_add(&text, markdown && strchr("\\`*_[]<>|&~#!$", *next) ? "\\" : "");
        text_add_bytes(&text, *next == '\n' || *next == '\r' ? " " : next, 1);
    }
    print_text(text_string(&text));
    array_free(&text);
}

static void print_totals(const char *name, Score score, const Review *review, bool markdown) {
    const char *bullet = markdown ? "- " : "  ";
    print(markdown ? "# Progress\n\n" : "Progress\n");
    if (*name) {
        print("%sName: ", bullet);
        print_words(name, markdown);
        print("\n");
    }
    print("%sLessons finished: %u of %u\n", bullet, score.finished, score.lessons);
    if (score.answered) {
        print("%sQuestions that you last answered correctly: %u of %u\n", bullet, score.right,
              score.answered);
    }
    if (score.challenges) {
        print("%sChallenges that you solved yourself: %u of %u\n", bullet, score.solved,
              score.challenges);
    }
    if (score.shown) {
        print("%sChallenges whose solution you saw: %u\n", bullet, score.shown);
    }
    if (review->mistakes.count) {
        print("%sMistakes that you have corrected: %u of %u\n", bullet,
              review->mistakes.count - review->open, review->mistakes.count);
    }
}

static void print_lessons(const Json *lessons, bool markdown) {
    print(markdown ? "\n## Lessons\n\n| Lesson | Status | Correct answers | Challenges solved |\n"
                     "|---|---|---|---|\n"
                   : "\nLessons\n");
    ARRAY_EACH (const Json, lesson, &lessons->children) {
        const double answered = json_get(lesson, "answered")->number;
        const double solved = json_get(lesson, "solved")->number;
        const double shown = json_get(lesson, "solutions_shown")->number;
        print(markdown ? "| " : "  ");
        print_words(json_get_text(lesson, "title"), markdown);
        print(markdown ? " | %s | " : ": %s", json_get_text(lesson, "status"));
        if (answered > 0) {
            print(markdown ? "%.0f of %.0f" : "; correct answers: %.0f of %.0f",
                  json_get(lesson, "right")->number, answered);
        }
        print_text(markdown ? " | " : "");
        if (solved > 0 || shown > 0) {
            print(markdown ? "%.0f of %.0f" : "; challenges solved: %.0f of %.0f", solved,
                  json_get(lesson, "challenges")->number);
        }
        if (shown > 0) {
            print("; solutions shown: %.0f", shown);
        }
        print(markdown ? " |\n" : "\n");
    }
}

static void print_lab_results(const Json *labs, bool markdown) {
    if (labs->children.count > 0) {
        print(markdown ? "\n## Labs\n\n" : "\nLabs\n");
    }
    ARRAY_EACH (const Json, lab, &labs->children) {
        print(markdown ? "- " : "  ");
        print_words(json_get_text(lab, "title"), markdown);
        print(": %s\n", json_get_text(lab, "status"));
    }
}

static void print_item(const char *label, const char *words, bool markdown) {
    if (words) {
        print(markdown ? "- **%s:** " : "    %s: ", label);
        print_words(words, markdown);
        print("\n");
    }
}

static void print_mistake(const Json *mistake, bool markdown) {
    print(markdown ? "\n### %.10s, " : "  %.10s, ", json_get_text(mistake, "date"));
    print_words(json_get_text(mistake, "lesson"), markdown);
    print(markdown ? ": %s\n\n" : ": %s\n", json_get_text(mistake, "status"));
    print_item("Question", json_get_text(mistake, "question"), markdown);
    print_item("Your answer", json_get_text(mistake, "answer"), markdown);
    print_item("Why it is wrong", json_get_text(mistake, "why"), markdown);
    print_item("Misconception", json_get_text(mistake, "wrong_idea"), markdown);
    print_item("What is true", json_get_text(mistake, "truth"), markdown);
    print_item("Follow-up", json_get_text(json_get(mistake, "follow_up"), "question"), markdown);
}

static void print_report(const Json *report, const Review *review, bool markdown) {
    print_lessons(json_get(report, "lessons"), markdown);
    print_lab_results(json_get(report, "labs"), markdown);
    Text due = {0};
    review_describe(review, &due);
    print(markdown ? "\n## Review\n\n%s%s\n" : "\nReview\n  %s%s\n", text_string(&due),
          review->due.count ? " To start, run `acklab play --review` or open the window." : "");
    array_free(&due);
    print(markdown ? "\n## Misconception log\n\n" : "\nMisconception log\n  ");
    print("%u open, %u resolved.\n", review->open, review->mistakes.count - review->open);
    ARRAY_EACH (const Json, mistake, &json_get(report, "mistakes")->children) {
        print_mistake(mistake, markdown);
    }
}

static ExitStatus report(const CliOptions *options, const Course *course, Progress *progress) {
    if (progress_save_error(progress)) {
        print_failure("%s", progress_save_error(progress));
        return EXIT_BAD_INPUT;
    }
    Arena arena = {0};
    Problems problems = {0};
    Reference reference;
    reference_load(&reference, path_join(&arena, options->share, "assets/reference.json"),
                   &problems);
    print_problems(&problems);
    Review review = review_make(progress, course);
    const Json json = report_json(&arena, options, course, progress, &review, &reference);
    if (options->json) {
        print_json_line(&json);
    } else {
        print_totals(progress_name(progress), progress_course_score(progress, course), &review,
                     options->markdown);
        print_report(&json, &review, options->markdown);
    }
    review_free(&review);
    reference_free(&reference);
    problems_free(&problems);
    arena_free(&arena);
    return EXIT_OK;
}

static ExitStatus reset(const CliOptions *options) {
    Progress *progress = progress_open(options->data);
    const bool done = progress_reset(progress);
    if (done) {
        print("Your progress is reset. The old file is kept in %s, as progress.json.old-N.\n",
              options->data ? options->data : "the data folder");
    } else {
        print_failure("%s", progress_save_error(progress));
    }
    progress_free(progress);
    return done ? EXIT_OK : EXIT_BAD_INPUT;
}

/* The name is saved first, so that the copy has it. */
static ExitStatus name_and_export(const CliOptions *options) {
    Progress *progress = progress_open(options->data);
    Problems problems = {0};
    ExitStatus status = EXIT_BAD_INPUT;
    if (options->name && !progress_set_name(progress, options->name, &problems)) {
        print_failure("%s", problems_first(&problems));
    } else if (progress_save_error(progress)) {
        print_failure("%s", progress_save_error(progress));
    } else if (options->out && !progress_export(progress, options->out, &problems)) {
        print_failure("cannot write %s: %s", options->out, problems_first(&problems));
    } else {
        status = EXIT_OK;
        print_one_line(*progress_name(progress) ? "Your progress has the name %s."
                                                : "Your progress has no name.%s",
                       progress_name(progress));
        if (options->out) {
            print("Wrote %s.\n", options->out);
        }
    }
    problems_free(&problems);
    progress_free(progress);
    return status;
}

ExitStatus command_progress(const CliOptions *options) {
    if (options->name || options->out) {
        if (options->json || options->markdown || options->reset || options->operands.count) {
            print_failure("--name and --export are about every course, and take no folder or other "
                          "option");
            return EXIT_BAD_INPUT;
        }
        return name_and_export(options);
    }
    if (options->json + options->markdown + options->reset > 1) {
        print_failure("give only one of --json, --markdown and --reset");
        return EXIT_BAD_INPUT;
    }
    if (options->reset && options->operands.count) {
        print_failure("--reset clears the progress of every course, so it takes no folder");
        return EXIT_BAD_INPUT;
    }
    return options->reset ? reset(options) : with_course(options, report);
}
