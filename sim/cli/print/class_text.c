#include "cli/print/class_text.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "base/text/utf8.h"
#include "cli/output.h"
#include "cli/with_course.h"

enum {
    WIDEST_NAME_COLUMN = 40, /* a longer name moves only its own row */
    MISCONCEPTIONS_SHOWN = 10,
};

/* Prints the text on one line, and then spaces up to that width. */
static void print_padded(const char *words, int width) {
    Text text = {0};
    text_add_inline(&text, words);
    print("%s%*s", text_string(&text), MAX(width - text_columns(text_string(&text)), 0), "");
    array_free(&text);
}

static char mark_of(LessonProgress standing) {
    if (standing.finished) {
        return standing.solutions_shown ? 'S' : 'D';
    }
    return standing.pages_done ? '+' : '.';
}

static void print_learners(const ClassReport *report) {
    int width = text_columns("Learner");
    ARRAY_EACH (const Learner, learner, &report->learners) {
        width = CLAMP(text_columns(learner->name), width, WIDEST_NAME_COLUMN);
    }
    const int mark_width = report->lessons.count < 100 ? 3 : 4;
    print("%-*s  Finished  Correct answers  Solutions shown ", width, "Learner");
    for (uint32_t i = 0; i < report->lessons.count; i++) {
        print("%*u", mark_width, i + 1);
    }
    Text answers = {0};
    for (uint32_t i = 0; i < report->learners.count; i++) {
        const Score score = report->learners.items[i].score;
        text_clear(&answers);
        text_format(&answers, "%u of %u", score.right, score.answered);
        print("\n");
        print_padded(report->learners.items[i].name, width);
        print("  %8u  %15s  %15u ", score.finished, text_string(&answers), score.shown);
        ARRAY_EACH (const ClassLesson, column, &report->lessons) {
            print("%*c", mark_width, mark_of(column->standings[i]));
        }
    }
    array_free(&answers);
    print("\n\nD = done, S = done with a solution shown, + = started, . = not started\n");
}

static void print_lessons(const ClassReport *report) {
    print("\nLessons\n%s", report->lessons.count ? "" : "  Nobody has started a lesson.\n");
    for (uint32_t number = 1; number <= report->lessons.count; number++) {
        const ClassLesson *column = &report->lessons.items[number - 1];
        uint32_t finished = 0;
        for (uint32_t i = 0; i < report->learners.count; i++) {
            finished += column->standings[i].finished;
        }
        print_one_line("  %2u  %s (%s): finished by %u of %u", number, column->lesson->title,
                       column->lesson->id, finished, report->learners.count);
    }
}

static bool print_who_saw_solution(const ClassReport *report, const Lesson *lesson,
                                   const Page *page) {
    Text names = {0};
    ARRAY_EACH (const Learner, learner, &report->learners) {
        if (progress_page(learner->progress, lesson, page) == PAGE_SHOWN) {
            text_format(&names, "%s%s", names.count ? ", " : "", learner->name);
        }
    }
    const bool any = names.count > 0;
    if (any) {
        print_one_line("  %s, \"%s\": %s", lesson->id, page->title, text_string(&names));
    }
    array_free(&names);
    return any;
}

static void print_solutions(const ClassReport *report) {
    bool any = false;
    print("\nWho needed the solution\n");
    ARRAY_EACH (const ClassLesson, column, &report->lessons) {
        ARRAY_EACH (const Page, page, &column->lesson->all_pages) {
            any |= page->challenge && print_who_saw_solution(report, column->lesson, page);
        }
    }
    print_text(any ? "" : "  Nobody did.\n");
}

void print_class_misconceptions(const ClassReport *report, const Reference *reference,
                                uint32_t most) {
    const uint32_t count = report->misconceptions.count;
    print("The most common misconceptions\n%s", count ? "" : "  No answer has shown one.\n");
    for (uint32_t i = 0; i < MIN(count, most); i++) {
        const ClassMisconception *each = &report->misconceptions.items[i];
        const char *truth = reference_truth(reference, each->belief);
        print_one_line("  %u learner%s (not corrected yet: %u): %s", each->learners,
                       plural(each->learners), each->open, each->belief);
        if (truth) {
            print_one_line("    What is true: %s", truth);
        }
    }
    if (count > most) {
        print("  To see all %u, add --misconceptions.\n", count);
    }
}

void print_class(const ClassReport *report, const Reference *reference) {
    print_learners(report);
    print_lessons(report);
    print_solutions(report);
    print("\n");
    print_class_misconceptions(report, reference, MISCONCEPTIONS_SHOWN);
}

/* CSV */

/* Some spreadsheets skip spaces and quotes first, and some accept the full-width signs. */
static bool begins_formula(const char *text) {
    static const char *const SIGNS[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    text += strspn(text, " \"");
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++) {
        if (starts_with(text, SIGNS[i])) {
            return true;
        }
    }
    return false;
}

/* An apostrophe keeps a cell text. In many countries a spreadsheet splits a line at semicolons, so
 * a cell can also begin after one of those. */
static void print_cell(const char *words, const char *ending) {
    Text line = {0};
    Text cell = {0};
    text_add_inline(&line, words);
    const char *start = text_string(&line);
    for (const char *next = start; *next; next++) {
        text_add(&cell, (next == start || next[-1] == ';') && begins_formula(next) ? "'" : "");
        text_add(&cell, *next == '"' ? "\"" : "");
        text_add_bytes(&cell, next, 1);
    }
    print(strpbrk(start, "\",;") ? "\"%s\"%s" : "%s%s", text_string(&cell), ending);
    array_free(&cell);
    array_free(&line);
}

static void print_beliefs_cell(const Learner *learner, bool open, const char *ending) {
    Text text = {0};
    ARRAY_EACH (const HeldBelief, held, &learner->beliefs) {
        if (held->open == open) {
            text_format(&text, "%s%s", text.count ? " | " : "", held->belief);
        }
    }
    print_cell(text_string(&text), ending);
    array_free(&text);
}

void print_class_csv(const ClassReport *report) {
    print("learner,finished,answered,right,solved,solutions shown,");
    ARRAY_EACH (const ClassLesson, column, &report->lessons) {
        print_cell(column->lesson->id, ",");
    }
    print("open misconceptions,corrected misconceptions\n");
    Text status = {0};
    for (uint32_t i = 0; i < report->learners.count; i++) {
        const Learner *learner = &report->learners.items[i];
        const Score score = learner->score;
        print_cell(learner->name, ",");
        print("%u,%u,%u,%u,%u,", score.finished, score.answered, score.right, score.solved,
              score.shown);
        ARRAY_EACH (const ClassLesson, column, &report->lessons) {
            text_clear(&status);
            lesson_progress_describe(column->standings[i], column->lesson, &status);
            print_cell(text_string(&status), ",");
        }
        print_beliefs_cell(learner, true, ",");
        print_beliefs_cell(learner, false, "\n");
    }
    array_free(&status);
}

void print_class_misconceptions_csv(const ClassReport *report, const Reference *reference) {
    print("misconception,learners,not corrected,truth\n");
    ARRAY_EACH (const ClassMisconception, each, &report->misconceptions) {
        const char *truth = reference_truth(reference, each->belief);
        print_cell(each->belief, ",");
        print("%u,%u,", each->learners, each->open);
        print_cell(truth ? truth : "", "\n");
    }
}
