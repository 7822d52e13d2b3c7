#include "sandbox/checkup.h"

bool checkup_run_some(Checkup *checkup, Document *document, const Json *json, Budget *budget) {
    if (checkup->json != json) {
        checkup_free(checkup);
        Lesson *lesson = document_lesson(document, json);
        *checkup = (Checkup){json, lesson, prover_new(lesson), NULL};
    }
    if (checkup->prover && prover_run_some(checkup->prover, budget)) {
        const char *objection =
            first_error(&document->arena, &prover_proof(checkup->prover)->problems);
        checkup_free(checkup);
        *checkup = (Checkup){json, .objection = objection};
    }
    return !checkup->prover;
}

void checkup_free(Checkup *checkup) {
    prover_free(checkup->prover);
    lesson_free(checkup->lesson);
    *checkup = (Checkup){0};
}
