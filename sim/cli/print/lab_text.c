#include "cli/print/lab_text.h"

#include "base/min_max.h"
#include "base/text/utf8.h"
#include "cli/output.h"

static void print_how_to_start(const char *id) {
    if (labs_unavailable()) {
        print("%s\n", labs_unavailable());
    } else {
        print("To start, run: acklab lab %s\n", id);
    }
}

void print_labs(const Labs *labs, const Progress *progress, int id_width) {
    const Lab *next = NULL;
    ARRAY_EACH (const Lab, lab, &labs->list) {
        id_width = MAX(id_width, text_columns(lab->id));
    }
    print("Labs: fix a real program in your own editor\n");
    ARRAY_EACH (const Lab, lab, &labs->list) {
        const PageState state = lab_state(progress, lab);
        print("  %-*s  %-14s  %s\n", id_width, lab->id, lab_state_name(state), lab->title);
        next = next || state == PAGE_RIGHT ? next : lab;
    }
    if (next) {
        print("  ");
        print_how_to_start(next->id);
    }
}

void print_lab_offer(const char *share, const Lesson *lesson) {
    Labs labs;
    Problems problems = {0};
    labs_load(&labs, share, &problems);
    print_and_free_problems(&problems);
    const Lab *lab = lab_after(&labs, lesson);
    if (lab) {
        print("\nThis lesson has a lab, \"%s\", in which you fix a real program. ", lab->title);
        print_how_to_start(lab->id);
    }
    labs_free(&labs);
}
