#include "cli/write_program.h"

#include "cli/output.h"
#include "platform/file.h"
#include "tutor/progress/preferences.h"

static const char *clients_folder(const CliOptions *options) {
    return path_join(options->arena, options->share, "assets/clients");
}

void load_languages(const CliOptions *options, Languages *languages) {
    Problems problems = {0};
    languages_load(languages, clients_folder(options), &problems);
    print_and_free_problems(&problems);
}

const Language *choose_program_language(const CliOptions *options, const Languages *languages) {
    if (!options->language) {
        Problems ignored = {0};
        const Preferences preferences = preferences_load(options->data, &ignored);
        problems_free(&ignored);
        const Language *preferred = language_find(languages, preferences.language);
        if (preferred && preferred->program.main_file) {
            return preferred;
        }
    }
    Text ids = {0};
    ARRAY_EACH (const Language, language, &languages->list) {
        if (!language->program.main_file) {
            continue;
        }
        if (options->language && strcmp(language->id, options->language) == 0) {
            array_free(&ids);
            return language;
        }
        text_format(&ids, "%s%s", ids.count ? ", " : "", language->id);
    }
    print_failure("give --language with one of these: %s", text_string(&ids));
    array_free(&ids);
    return NULL;
}

bool generate_program(const CliOptions *options, const Language *language,
                      const ConsumerInstance *instance, ClientProgram *out) {
    Problems problems = {0};
    const bool generated = program_generate(options->arena, clients_folder(options), language,
                                            instance, out, &problems);
    print_and_free_problems(&problems);
    return generated;
}

bool write_missing_files(Arena *arena, const char *folder, const ClientProgram *program) {
    Problems problems = {0};
    const char *path = folder;
    bool written = folder_create(folder, &problems);
    for (uint32_t i = 0; written && i < program->files.count; i++) {
        const SourceFile *file = &program->files.items[i];
        path = path_join(arena, folder, file->name);
        written = path_kind(path) != PATH_MISSING ||
                  file_create(path, file->text, strlen(file->text), &problems);
    }
    if (!written) {
        print_failure("cannot write %s: %s", path, problems_first(&problems));
    }
    problems_free(&problems);
    return written;
}
