#include <string.h>

#include "fuzz.h"
#include "tutor/progress.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    const char *path = fuzz_file("progress.json", data, size_bytes);
    const char *course = BUILD_DIR "/course";
    fuzz_command("progress", course, size_bytes % 2 ? "--json" : "--markdown");
    Text folder = {0};
    text_add_bytes(&folder, path, strlen(path) - strlen("/progress.json"));
    Progress *progress = progress_open(text_string(&folder));
    const Entries entries = progress_entries(progress);
    if (entries.count > 0) {
        const Entry again = entries.items[0];
        progress_add(progress, &again);
    }
    progress_free(progress);
    array_free(&folder);
    return 0;
}
