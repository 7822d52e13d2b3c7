/* Prints a class report for the terminal, or as CSV. */
#pragma once

#include "tutor/progress/class_report.h"
#include "tutor/text/glossary.h"

/* The table of learners, the lessons, who needed a solution, and the most common misconceptions. */
void print_class(const ClassReport *report, const Reference *reference);

/* Prints at most `most` of them. */
void print_class_misconceptions(const ClassReport *report, const Reference *reference,
                                uint32_t most);

/* Each of these is one table, with a row of headings. */
void print_class_csv(const ClassReport *report);
void print_class_misconceptions_csv(const ClassReport *report, const Reference *reference);
