/* acklab code: writes a scenario's consumer as a complete program. */
#include "cli/find_lesson.h"
#include "cli/output.h"
#include "cli/real_program.h"
#include "cli/write_program.h"

static const ConsumerInstance *choose_consumer(const CliOptions *options, const Lesson *lesson) {
    ClientTarget target;
    if (!program_choose_clients(options, lesson, &target)) {
        return NULL;
    }
    if (target.kind != CLIENT_CONSUMER) {
        print_failure("%s is a publisher, and acklab writes only the program of a consumer",
                      target.name);
        return NULL;
    }
    return &lesson->scenario->instances.items[target.first];
}

static bool has_room(const CliOptions *options, const ClientProgram *program) {
    ARRAY_EACH (const SourceFile, file, &program->files) {
        const char *path = path_join(options->arena, options->out, file->name);
        if (path_kind(path) != PATH_MISSING) {
            print_failure("%s already exists; choose another folder", path);
            return false;
        }
    }
    return true;
}

static void print_instructions(const CliOptions *options, const ProgramRecipe *recipe,
                               const ClientProgram *program) {
    ARRAY_EACH (const char *const, key, &program->left_out) {
        print_warning("the program does not follow the consumer's \"%s\"", *key);
    }
    print("Wrote %s. In its folder:\n", path_join(options->arena, options->out, recipe->main_file));
    print("  Install its libraries: %s\n", recipe->install);
    if (recipe->build) {
        print("  Build it:              %s\n", recipe->build);
    }
    print("  Test it:               acklab explore LESSON -- %s\n", recipe->command);
}

static ExitStatus write_code(const CliOptions *options, const Lesson *lesson) {
    Languages languages;
    load_languages(options, &languages);
    const ConsumerInstance *instance = choose_consumer(options, lesson);
    const Language *language =
        instance ? choose_program_language(options, &languages, instance->spec) : NULL;
    ClientProgram program;
    const bool written = language && generate_program(options, language, instance, &program) &&
                         has_room(options, &program) &&
                         write_missing_files(options->arena, options->out, &program);
    if (written) {
        print_instructions(options, &language->program, &program);
    }
    languages_free(&languages);
    return written ? EXIT_OK : EXIT_BAD_INPUT;
}

ExitStatus command_code(const CliOptions *options) {
    return with_lesson(options, write_code);
}
