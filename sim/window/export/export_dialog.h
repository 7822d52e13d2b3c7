/* The bodies of the dialogs that ask what to export, and that wait for it. Each returns the height
 * that it took. */
#pragma once

#include "window/export/export.h"

/* The subject of ACTION_EXPORT_CHOICE. */
typedef enum {
    EXPORT_CHOICE_PART,
    EXPORT_CHOICE_FORMAT,
    EXPORT_CHOICE_PAGES,
} ExportChoiceKind;

typedef struct {
    ExportPart part;
    ExportFormat format;
    bool all_pages;
} ExportChoices;

/* Mermaid text is always of the sequence diagram, so one choice can change another. */
void export_choices_set(ExportChoices *choices, ExportChoiceKind kind, int64_t value);

float export_choices_draw(Ui *ui, Rect rect, ExportChoices choices, bool has_pages);
float export_wait_draw(Ui *ui, Rect rect, const char *path, float share);
