#include "sandbox/analysis/document_check.h"

bool document_check_run_some(DocumentCheck *check, Document *document, const Json *json,
                             Budget *budget) {
    if (check->json != json) {
        document_check_free(check);
        Lesson *lesson = document_lesson(document, json);
        *check = (DocumentCheck){json, lesson, lesson_check_new(lesson), NULL};
    }
    if (check->checker && lesson_check_run_some(check->checker, budget)) {
        const char *first_problem =
            first_error(&document->arena, &lesson_check_result(check->checker)->problems);
        document_check_free(check);
        *check = (DocumentCheck){json, .first_problem = first_problem};
    }
    return !check->checker;
}

void document_check_free(DocumentCheck *check) {
    lesson_check_free(check->checker);
    lesson_free(check->lesson);
    *check = (DocumentCheck){0};
}
