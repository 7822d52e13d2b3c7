/* What the commands print about the labs. */
#pragma once

#include "tutor/labs/lab.h"

/* A line for each lab, under a heading, and then how to start one. */
void print_labs(const Labs *labs, const Progress *progress, int id_width);

/* Offers the lab that follows the lesson, if there is one. */
void print_lab_offer(const char *share, const Lesson *lesson);
