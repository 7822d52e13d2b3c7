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

static const Language *find_named_language(const Languages *languages, const char *name) {
    Text ids = {0};
    const Language *found = NULL;
    ARRAY_EACH (const Language, language, &languages->list) {
        const bool is_named =
            strcmp(language->id, name) == 0 || strcmp(language->client->name, name) == 0;
        found = is_named ? language : found;
        if (!language->extends) {
            text_format(&ids, "%s%s", ids.count ? ", " : "", language->id);
        }
    }
    if (!found) {
        print_failure("--language takes one of these: %s", text_string(&ids));
    }
    array_free(&ids);
    return found;
}

const Language *choose_program_language(const CliOptions *options, const Languages *languages,
                                        const ConsumerSpec *consumer) {
    Problems ignored = {0};
    const Preferences preferences = preferences_load(options->data, &ignored);
    problems_free(&ignored);
    const Language *wanted = options->language ? find_named_language(languages, options->language)
                                               : language_find(languages, preferences.language);
    const Language *language = wanted ? language_of_consumer(languages, wanted, consumer) : NULL;
    if (language && options->language && language != wanted) {
        print_failure("%s does not have the client \"%s\", so its program is for --language %s",
                      consumer->client.name, wanted->client->name, language->id);
        return NULL;
    }
    if (language && !language->program.main_file) {
        print_failure("acklab cannot write a complete program for %s", language->library);
        return NULL;
    }
    return language;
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
