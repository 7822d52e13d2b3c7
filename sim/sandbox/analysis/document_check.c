#include "sandbox/analysis/document_check.h"

bool document_check_run_some(DocumentCheck *document_check, Document *document, const Json *json,
                             Budget *budget) {
    if (document_check->json != json) {
        document_check_free(document_check);
        Lesson *lesson = document_lesson(document, json);
        *document_check = (DocumentCheck){json, lesson, lesson_check_new(lesson), NULL};
    }
    if (document_check->checker && lesson_check_run_some(document_check->checker, budget)) {
        const char *first_problem =
            first_error(&document->arena, &lesson_check_result(document_check->checker)->problems);
        document_check_free(document_check);
        *document_check = (DocumentCheck){json, .first_problem = first_problem};
    }
    return !document_check->checker;
}

void document_check_free(DocumentCheck *document_check) {
    lesson_check_free(document_check->checker);
    lesson_free(document_check->lesson);
    *document_check = (DocumentCheck){0};
}
