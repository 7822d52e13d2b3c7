#include "fuzz.h"
#include "tutor/lesson/lesson.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    const char *path = fuzz_file("lesson.json", data, size_bytes);
    Lesson *lesson = lesson_load(path, NULL);
    Text problems = {0};
    problems_describe(&lesson->problems, &problems);
    array_free(&problems);
    if (lesson_usable(lesson) && fuzz_is_short(lesson->scenario)) {
        /* To stay fast, run a command on only some inputs. The size chooses which. */
        const size_t pick = size_bytes % 32;
        if (pick < 6) {
            fuzz_command("run", path, "--trace");
        } else if (pick < 9) {
            fuzz_command("run", path, "--trace", "--json");
        } else if (pick < 11) {
            fuzz_command(pick == 9 ? "export" : "check", path);
        }
    }
    lesson_free(lesson);
    return 0;
}
