#include "tutor/progress/review.h"

#include <string.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "explain/sentences/lessons/player.h"

enum {
    HOUR_SECONDS = 3600,
    DAY_SECONDS = 24 * HOUR_SECONDS,
};

/* How long a question rests, by its streak. */
static const time_t REST_DAYS[] = {1, 3, 7, 21, 60, 180};

/* A misconception takes another question to resolve; a wrong answer that showed none, the same. */
static bool resolves(const ProgressEntry *right, const Mistake *mistake) {
    const bool same = progress_entries_same_page(right, mistake->entry);
    return mistake->misconception
               ? !same && misconceptions_contain(right->tested, mistake->misconception)
               : same;
}

/* Open mistakes on one question that show one misconception, or none: they share their fate. */
typedef ARRAY(uint32_t) RepeatedMistakes;
typedef ARRAY(RepeatedMistakes) OpenMistakes;

static void open_mistake(Review *review, OpenMistakes *open, Mistake mistake) {
    const char *belief = mistake.misconception ? mistake.misconception : "";
    uint32_t i = 0;
    for (; i < open->count; i++) {
        const Mistake *first = &review->mistakes.items[open->items[i].items[0]];
        if (progress_entries_same_page(first->entry, mistake.entry) &&
            strcmp(first->misconception ? first->misconception : "", belief) == 0) {
            break;
        }
    }
    if (i == open->count) {
        array_push(open, (RepeatedMistakes){0});
    }
    array_push(&open->items[i], review->mistakes.count);
    array_push(&review->mistakes, mistake);
}

static void resolve_mistakes(Review *review, OpenMistakes *open, const ProgressEntry *right) {
    for (uint32_t i = open->count; i-- > 0;) {
        if (resolves(right, &review->mistakes.items[open->items[i].items[0]])) {
            ARRAY_EACH (const uint32_t, index, &open->items[i]) {
                review->mistakes.items[*index].resolved_by = right;
            }
            array_free(&open->items[i]);
            array_remove(open, i);
        }
    }
}

/* The caller owns the result. */
static OpenMistakes log_mistakes(Review *review, const char *course) {
    OpenMistakes open = {0};
    ARRAY_EACH (const ProgressEntry, entry, &review->entries) {
        if (entry->result == PAGE_RIGHT) {
            resolve_mistakes(review, &open, entry);
        }
        const bool wrong =
            entry->result == PAGE_WRONG && (!course || strcmp(entry->course, course) == 0);
        const MisconceptionNames shown = entry->misconceptions;
        for (uint32_t i = 0; wrong && i < MAX(shown.count, 1); i++) {
            open_mistake(
                review, &open,
                (Mistake){.entry = entry, .misconception = shown.count ? shown.items[i] : NULL});
        }
    }
    return open;
}

typedef struct {
    QuestionPlace place;
    PageRecord record;
    bool is_due;
} Candidate;

typedef ARRAY(Candidate) Candidates;

/* Those never asked come first. */
static int by_last_asked(const void *first, const void *second) {
    const Candidate *a = first;
    const Candidate *b = second;
    if (a->record.last && b->record.last) {
        return a->record.last < b->record.last ? -1 : 1;
    }
    if (a->record.last || b->record.last) {
        return a->record.last ? 1 : -1;
    }
    const int order = strcmp(a->place.lesson->id, b->place.lesson->id);
    return order ? order : (int)(a->place.page - b->place.page);
}

static Candidates all_questions(const Progress *progress, const Course *course) {
    Candidates all = {0};
    ARRAY_EACH (Lesson *const, lesson, &course->lessons) {
        ARRAY_EACH (const Page, page, &(*lesson)->all_pages) {
            if (lesson_usable(*lesson) && page->question) {
                array_push(
                    &all,
                    (Candidate){{*lesson, page}, progress_record(progress, *lesson, page), false});
            }
        }
    }
    array_sort(&all, by_last_asked);
    return all;
}

/* 0 if it will not do. A page that the learner has not reached would spoil its lesson, and one of
 * the same lesson needs nothing that they have not seen. */
static int fitness(const Candidate *candidate, const Mistake *mistake) {
    const Lesson *lesson = candidate->place.lesson;
    const Page *page = candidate->place.page;
    const ProgressEntry place = progress_entry_for(lesson, page);
    const bool same = progress_entries_same_page(&place, mistake->entry);
    if (!mistake->misconception) {
        return same;
    }
    if (same || !question_tests(page->question, mistake->misconception)) {
        return 0;
    }
    const bool spare = page >= lesson->follow_ups.items && page < lesson->cases.items;
    if (spare && strcmp(lesson->id, mistake->entry->lesson) == 0) {
        return 4;
    }
    return candidate->record.last ? 3 : 1 + spare;
}

static Candidate *find_follow_up(const Candidates *questions, const Mistake *mistake) {
    Candidate *best = NULL;
    int best_fitness = 0;
    ARRAY_EACH (Candidate, candidate, questions) {
        const int fit = fitness(candidate, mistake);
        if (fit > best_fitness) {
            best = candidate;
            best_fitness = fit;
        }
    }
    return best;
}

static bool has_rested(const Candidate *candidate, time_t now, time_t seconds) {
    return !candidate->record.last ||
           strcmp(candidate->record.last->date, clock_format_utc(now - seconds).text) <= 0;
}

static void make_due(Review *review, Candidate *candidate) {
    if (!candidate->is_due) {
        candidate->is_due = true;
        array_push(&review->due, candidate->place);
    }
}

static void follow_up(Review *review, const RepeatedMistakes *repeats, const Candidates *questions,
                      time_t now) {
    const Mistake *first = &review->mistakes.items[repeats->items[0]];
    Candidate *next = find_follow_up(questions, first);
    review->open += repeats->count;
    for (uint32_t i = 0; next && i < repeats->count; i++) {
        review->mistakes.items[repeats->items[i]].follow_up = next->place;
    }
    if (next && first->misconception && has_rested(next, now, HOUR_SECONDS)) {
        make_due(review, next);
    }
}

Review review_make(const Progress *progress, const Course *course) {
    Review review = {0};
    if (course->lessons.count == 0) {
        return review;
    }
    const time_t now = progress_now(progress);
    review.entries = progress_entries_for_course(progress, course);
    OpenMistakes open = log_mistakes(&review, course->lessons.items[0]->course);
    Candidates questions = all_questions(progress, course);
    ARRAY_EACH (RepeatedMistakes, repeats, &open) {
        follow_up(&review, repeats, &questions, now);
        array_free(repeats);
    }
    array_free(&open);
    review.follow_ups = review.due.count;
    ARRAY_EACH (Candidate, asked, &questions) {
        const time_t days = REST_DAYS[MIN(asked->record.streak, COUNT_OF(REST_DAYS) - 1)];
        /* A few hours' grace: tomorrow morning counts as a day after this afternoon. */
        if (asked->record.last && has_rested(asked, now, days * DAY_SECONDS - DAY_SECONDS / 3)) {
            make_due(&review, asked);
        }
    }
    array_free(&questions);
    return review;
}

Review review_of_mistakes(const Progress *progress, const Course *course) {
    Review review = {0};
    const ProgressEntries all = progress_entries(progress);
    if (course) {
        review.entries = progress_entries_for_course(progress, course);
    }
    for (uint32_t i = 0; !course && i < all.count; i++) {
        array_push(&review.entries, all.items[i]);
    }
    OpenMistakes open = log_mistakes(&review, course ? course->lessons.items[0]->course : NULL);
    ARRAY_EACH (RepeatedMistakes, repeats, &open) {
        review.open += repeats->count;
        array_free(repeats);
    }
    array_free(&open);
    return review;
}

void review_free(Review *review) {
    array_free(&review->entries);
    array_free(&review->mistakes);
    array_free(&review->due);
}

static void quote_as_blank(const void *context, const char *path, const Json *at, Text *out) {
    (void)context;
    (void)path;
    (void)at;
    text_add(out, "N"); /* it is drawn afresh when the question is asked */
}

void question_describe(QuestionPlace place, Text *out) {
    Prose prose = {0};
    prose_read(&prose, place.page->question->ask, (MetricFormatter){.quote = quote_as_blank});
    text_format(out, "%s: ", place.page->title);
    prose_plain(&prose, out);
    prose_free(&prose);
}

uint32_t review_length(const Review *review) {
    return MIN(review->due.count, MAX_REVIEW_QUESTIONS);
}

static void add_sentence(Text *out, PlayerSentence sentence, uint32_t count) {
    const TextSubject subject = text_subject_with_count(text_subject_of_scenario(NULL), count);
    text_add_sentence(out, &PLAYER_SENTENCES[sentence], &subject, NULL);
}

void review_describe(const Review *review, Text *out) {
    const uint32_t due = review->due.count;
    add_sentence(out, due ? PLAYER_DUE : PLAYER_NOTHING_DUE, due);
    if (review->follow_ups) {
        add_sentence(out, due > review->follow_ups ? PLAYER_MISTAKES_FIRST : PLAYER_ONLY_MISTAKES,
                     due);
    }
    if (due > review_length(review)) {
        add_sentence(out, PLAYER_REVIEW_LENGTH, review_length(review));
    }
}
