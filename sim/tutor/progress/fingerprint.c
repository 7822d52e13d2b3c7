#include "tutor/progress/fingerprint.h"

#include "base/random.h"
#include "json/field_tables.h"

static uint64_t hash_json(const Json *json) {
    if (!json) {
        return 0;
    }
    if (json->kind == JSON_STRING) {
        return hash_string(0, json->text);
    }
    uint64_t hash =
        hash_mix(hash_bytes(json->kind, &json->number, sizeof json->number), json->boolean);
    ARRAY_EACH (const Json, child, &json->children) {
        if (json->kind == JSON_LIST) {
            hash = hash_mix(hash, hash_json(child));
        } else if (!json_is_comment_key(child)) {
            hash += hash_string(hash_json(child), child->key);
        }
    }
    return hash;
}

Fingerprint fingerprint_of(const char *title, const Json *lesson) {
    return (Fingerprint){
        .title = (uint32_t)hash_string(0, title),
        .scenario = (uint32_t)hash_json(json_get(lesson, "scenario")),
        .pages =
            (uint32_t)(hash_json(json_get(lesson, "pages")) + hash_json(json_get(lesson, "drill"))),
    };
}
