#include "tutor/progress/progress_merge.h"

#include "base/min_max.h"
#include "platform/file.h"
#include "tutor/progress/progress_entry.h"

static const Json *load(const JsonReader *reader, const char *path) {
    const Json *json = json_load(reader, path);
    ProgressEntries entries;
    return json && progress_entries_read(reader, json, &entries) ? json : NULL;
}

static const char *date_of(const Json *entry) {
    const char *date = json_get_text(entry, "date");
    return date ? date : "";
}

/* Whether one of the last entries, which have the same date, is equal to this one. */
static bool ends_with_equal(const Json *entries, uint32_t count, const Json *entry) {
    for (uint32_t i = count; i > 0 && strcmp(date_of(&entries[i - 1]), date_of(entry)) == 0; i--) {
        if (json_equal(&entries[i - 1], entry)) {
            return true;
        }
    }
    return false;
}

/* Both lists are oldest first. */
static Json merge_entries(Arena *arena, const Json *own, const Json *other) {
    JsonArray merged = {0};
    uint32_t taken = 0;
    JSON_EACH (entry, other) {
        while (taken < json_count(own) &&
               strcmp(date_of(json_item(own, taken)), date_of(entry)) <= 0) {
            array_push(&merged, *json_item(own, taken++));
        }
        if (!own || !ends_with_equal(own->children.items, taken, entry)) {
            array_push(&merged, *entry);
        }
    }
    while (taken < json_count(own)) {
        array_push(&merged, *json_item(own, taken++));
    }
    return json_end_list(arena, &merged);
}

bool progress_merge_file(const char *path, const char *other_path, uint32_t *added,
                         Problems *problems) {
    Arena arena = {0};
    const JsonReader reader = {&arena, problems, NULL};
    const bool exists = path_kind(path) != PATH_MISSING;
    const Json *own = exists ? load(&reader, path) : NULL;
    const Json *other = load(&reader, other_path);
    bool merged = other && (own || !exists);
    if (merged) {
        const Json *kept = json_get(own, "entries");
        const Json entries = merge_entries(&arena, kept, json_get(other, "entries"));
        const double format =
            MAX(own ? json_get(own, "format")->number : 0, json_get(other, "format")->number);
        Json file = own ? *own : *other;
        json_set(&arena, &file, "format", json_number(format));
        json_set(&arena, &file, "entries", entries);
        *added = entries.children.count - json_count(kept);
        if (!json_get_text(&file, "name") && json_get_text(other, "name")) {
            file = progress_file_with_name(&arena, &file, json_get_text(other, "name"));
        }
        Text text = {0};
        json_print_file(&file, &text);
        merged = file_replace(path, text.items, text.count, problems);
        array_free(&text);
    }
    arena_free(&arena);
    return merged;
}
