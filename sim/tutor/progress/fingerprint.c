#include "tutor/progress/fingerprint.h"

#include "base/random.h"
#include "json/field_tables.h"

Fingerprint fingerprint_of(const char *title, const Json *lesson) {
    return (Fingerprint){
        .title = (uint32_t)hash_string(0, title),
        .scenario = (uint32_t)json_hash(json_get(lesson, "scenario")),
        .pages =
            (uint32_t)(json_hash(json_get(lesson, "pages")) + json_hash(json_get(lesson, "drill"))),
    };
}
