#include "broker/version.h"

const char *version_name(Version version) {
    static const char *const NAMES[VERSION_COUNT] = {"3.13", "4.2", "4.3"};
    return NAMES[version];
}

const char *queue_type_name(QueueType type) {
    return type == QUEUE_QUORUM ? "quorum" : "classic";
}
