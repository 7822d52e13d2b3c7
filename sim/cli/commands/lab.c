/* acklab lab: writes a program with a bug, and tests it again each time that it is saved. */
#include "base/text/did_you_mean.h"
#include "cli/output.h"
#include "cli/print/lab_text.h"
#include "cli/real_program.h"
#include "cli/write_program.h"
#include "platform/file.h"

#ifdef ACKLAB_SERVER

#include "program/source_folder.h"

/* The labs have no long work, so a short wait is enough to see that a program is idle. */
#define LAB_QUIET_US (200 * MILLISECOND)

typedef struct {
    CliOptions options; /* `program` is always set */
    const Labs *labs;
    const Lab *lab;
    const Lesson *test;
    const Language *language; /* NULL if the user has given the command */
    const char *folder;
    Progress *progress;
} LabSession;

typedef enum {
    ATTEMPT_PASSES,
    ATTEMPT_FAILS,
    ATTEMPT_CANNOT_RUN,
    ATTEMPT_INTERRUPTED,
} LabAttempt;

/* Where the program is */

static const char *usual_folder(const CliOptions *options, const Lab *lab,
                                const Language *language) {
    if (options->out) {
        return options->out;
    }
    const char *name = arena_format(options->arena, "%s-%s%s", lab->id, language->id,
                                    options->solution ? "-solution" : "");
    return strcmp(path_name(path_resolved(options->arena, ".")), name) == 0 ? "." : name;
}

static const char *main_path(const CliOptions *options, const Lab *lab, const Language *language) {
    return path_join(options->arena, usual_folder(options, lab, language),
                     language->program.main_file);
}

/* With no --language, the learner goes on in the language in which they have begun this lab. */
static const Language *choose_language(const LabSession *session, const Languages *languages) {
    const CliOptions *options = &session->options;
    CliOptions own_work = *options;
    own_work.solution = false;
    const Language *begun = NULL;
    uint32_t count = 0;
    ARRAY_EACH (const Language, language, &languages->list) {
        if (!language->extends &&
            path_kind(main_path(&own_work, session->lab, language)) == PATH_FILE) {
            begun = language;
            count++;
        }
    }
    return count == 1 && !options->language
               ? begun
               : choose_program_language(options, languages,
                                         session->test->scenario->consumers.items);
}

/* The folder is an argument of the shell, so its name is never read as a command. */
static const char *const *in_folder(const LabSession *session, const char *command) {
    Arena *arena = session->options.arena;
    const char *const words[] = {"sh",
                                 "-c",
                                 arena_format(arena, "cd \"$1\" && exec %s", command),
                                 "sh",
                                 path_resolved(arena, session->folder),
                                 NULL};
    return arena_copy(arena, words, sizeof words);
}

static bool write_program(const LabSession *session) {
    const CliOptions *options = &session->options;
    const char *path = main_path(options, session->lab, session->language);
    const bool exists = path_kind(path) != PATH_MISSING;
    if (exists && options->solution && options->out) {
        print_failure("%s already exists; choose another folder for the solution", path);
        return false;
    }
    Lesson *source = lab_open_test(options->arena, session->lab, !options->solution);
    print_problems(&source->problems);
    ClientTarget target;
    ClientProgram program;
    const bool written =
        lesson_usable(source) && program_choose_clients(options, source, &target) &&
        generate_program(options, session->language,
                         &source->scenario->instances.items[target.first], &program) &&
        write_missing_files(options->arena, session->folder, &program);
    lesson_free(source);
    if (written) {
        print(exists ? "acklab has kept the program that is in %s.\n"
              : options->solution
                  ? "acklab has written a solution to %s.\n"
                  : "acklab has written the program to %s. Open it in your editor.\n",
              path);
    }
    return written;
}

/* One attempt */

static void print_markup(const LabSession *session, const char *before, Markup markup) {
    print("%s%s\n", before, markup_plain(session->options.arena, markup, (MetricFormatter){0}));
}

static bool build(const LabSession *session) {
    if (!session->language || !session->language->program.build) {
        return true;
    }
    ProgramTrial compiler = {0};
    print_progress("Building the program");
    const bool built = source_build(in_folder(session, session->language->program.build),
                                    &compiler.output, &compiler.problems);
    print_progress("");
    if (!built) {
        print_problems(&compiler.problems);
        print_failure("the program does not build\n%s", text_string(&compiler.output));
    }
    program_trial_clear(&compiler);
    return built;
}

static LabAttempt search_program(const LabSession *session) {
    const Lesson *test = session->test;
    SearchPlan plan = test->search;
    plan.max_faults = 1;
    if (!program_choose_clients(&session->options, test, &plan.programs)) {
        return ATTEMPT_INTERRUPTED;
    }
    FaultSearch *search = search_new(test->scenario, test->expect, &plan);
    const bool ran = program_run_search(&session->options, test, search, explore_show_progress);
    const SearchResults results = search_results(search);
    LabAttempt attempt = results.stopped_by ? ATTEMPT_CANNOT_RUN : ATTEMPT_INTERRUPTED;
    if (ran) {
        explore_print_briefly(&session->options, test, &results);
        attempt = results.verdict == VERDICT_HOLDS ? ATTEMPT_PASSES : ATTEMPT_FAILS;
    }
    search_free(search);
    return attempt;
}

static LabAttempt make_attempt(const LabSession *session) {
    print("\n");
    output_flush();
    const LabAttempt attempt = build(session) ? search_program(session) : ATTEMPT_CANNOT_RUN;
    if (attempt == ATTEMPT_CANNOT_RUN && session->language) {
        print("\nThe program needs %s and %s. To install the library, run this in %s:\n  %s\n",
              session->language->name, session->language->library, session->folder,
              session->language->program.install);
    }
    return attempt;
}

/* The whole lab */

static PageState record(const LabSession *session, PageState result) {
    const PageState state = lab_record(session->progress, session->lab, result);
    if (progress_save_error(session->progress)) {
        print_warning("%s", progress_save_error(session->progress));
    }
    return state;
}

static void print_pass(const LabSession *session) {
    if (session->options.solution) {
        print("\nThe solution passes.\n");
        return;
    }
    print(
        record(session, PAGE_RIGHT) == PAGE_RIGHT
            ? "\nYou have passed this lab.\n\n"
            : "\nYour program passes. You saw the solution today, so pass it again on another day "
              "to have it counted.\n\n");
    print_labs(session->labs, session->progress, 0);
}

static ExitStatus test_each_save(const LabSession *session) {
    const CliOptions *options = &session->options;
    for (uint32_t failures = 0;;) {
        const uint64_t stamp = source_stamp(session->folder);
        const LabAttempt attempt = make_attempt(session);
        if (attempt == ATTEMPT_PASSES) {
            print_pass(session);
            return EXIT_OK;
        }
        if (attempt == ATTEMPT_INTERRUPTED || options->once || options->solution) {
            return attempt == ATTEMPT_FAILS ? EXIT_UNMET : EXIT_BAD_INPUT;
        }
        failures += attempt == ATTEMPT_FAILS;
        if (attempt == ATTEMPT_FAILS && failures > 1) {
            print_markup(session, "\nHint: ", session->lab->hint);
        }
        print("\nNot passed yet. Save the program to test it again, or press Ctrl C to stop.\n");
        output_flush();
        Problems problems = {0};
        if (output_failed() || !source_wait_for_save(session->folder, stamp, &problems)) {
            print_and_free_problems(&problems);
            return EXIT_BAD_INPUT;
        }
        print("\n---- The program was saved. ----\n");
    }
}

static ExitStatus start_session(LabSession *session, const Languages *languages) {
    CliOptions *options = &session->options;
    session->folder = options->out ? options->out : ".";
    if (!options->program) {
        session->language = choose_language(session, languages);
        if (!session->language) {
            return EXIT_BAD_INPUT;
        }
        session->folder = usual_folder(options, session->lab, session->language);
    }
    output_wrap_lines();
    print("Lab: %s\n\n", session->lab->title);
    print_markup(session, "", session->lab->task);
    print("\n");
    if (session->language) {
        if (!write_program(session)) {
            return EXIT_BAD_INPUT;
        }
        options->program = in_folder(session, session->language->program.command);
    }
    if (options->solution) {
        record(session, PAGE_SHOWN);
    }
    return test_each_save(session);
}

static ExitStatus do_lab(const CliOptions *options, const Labs *labs, const Lab *lab,
                         Progress *progress) {
    if (options->program && (options->solution || options->language)) {
        print_failure("with your own command, acklab writes no program, so --language and "
                      "--solution have no meaning");
        return EXIT_BAD_INPUT;
    }
    Lesson *test = lab_open_test(options->arena, lab, false);
    print_problems(&test->problems);
    LabSession session = {*options, labs, lab, test, .progress = progress};
    session.options.as = LAB_CLIENT;
    session.options.quiet_us = options->quiet_us == NEVER ? LAB_QUIET_US : options->quiet_us;
    Languages languages;
    load_languages(options, &languages);
    const ExitStatus status =
        lesson_usable(test) ? start_session(&session, &languages) : EXIT_BAD_INPUT;
    languages_free(&languages);
    lesson_free(test);
    return status;
}

#else

static ExitStatus do_lab(const CliOptions *options, const Labs *labs, const Lab *lab,
                         Progress *progress) {
    (void)options, (void)labs, (void)lab, (void)progress;
    print_failure("%s", labs_unavailable());
    return EXIT_BAD_INPUT;
}

#endif

static const Lab *find_named_lab(const Labs *labs, const char *id) {
    const Lab *found = lab_find(labs, id);
    Suggestion suggestion = {.typed = id};
    ARRAY_EACH (const Lab, lab, &labs->list) {
        suggestion_offer(&suggestion, lab->id);
        found = found || strcmp(lab->lesson, id) != 0 ? found : lab;
    }
    if (!found) {
        print_failure("there is no lab \"%s\"%s", id,
                      suggestion.best ? suggestion_hint(&suggestion).text
                                      : "; `acklab lab` lists them");
    }
    return found;
}

ExitStatus command_lab(const CliOptions *options) {
    Labs labs;
    Problems problems = {0};
    labs_load(&labs, options->share, &problems);
    print_and_free_problems(&problems);
    Progress *progress = progress_open(options->data);
    ExitStatus status = EXIT_OK;
    if (options->operands.count == 0) {
        print_labs(&labs, progress, 0);
    } else {
        const Lab *lab = find_named_lab(&labs, options->operands.items[0]);
        status = lab ? do_lab(options, &labs, lab, progress) : EXIT_BAD_INPUT;
    }
    progress_free(progress);
    labs_free(&labs);
    return status;
}
