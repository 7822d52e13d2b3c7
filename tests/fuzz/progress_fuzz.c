#include <string.h>

#include "fuzz.h"
#include "tutor/progress/review.h"

#define COURSE_FOLDER BUILD_DIR "/course"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    static Course course;
    if (course.lessons.count == 0 && !course_load(&course, COURSE_FOLDER, NULL)) {
        abort();
    }
    const char *path = fuzz_file("progress.json", data, size_bytes);
    if (size_bytes % 16 < 2) {
        fuzz_command("progress", COURSE_FOLDER, size_bytes % 2 ? "--json" : "--markdown");
    }
    Text folder = {0};
    text_add_bytes(&folder, path, strlen(path) - strlen("/progress.json"));
    Progress *progress = progress_open(text_string(&folder));
    Review review = review_make(progress, &course);
    review_free(&review);
    progress_next_lesson(progress, &course);
    const ProgressEntries entries = progress_entries(progress);
    if (entries.count > 0 && size_bytes % 16 == 2) {
        const ProgressEntry again = entries.items[0];
        progress_add(progress, &again);
    }
    progress_free(progress);
    array_free(&folder);
    return 0;
}
