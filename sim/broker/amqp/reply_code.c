#include "broker/amqp/reply_code.h"

enum {
    LONGEST_REPLY_BYTES = 255
};

#define CODE_NAME(code) [code] = #code

static const char *const CODE_NAMES[] = {
    CODE_NAME(CONNECTION_FORCED), CODE_NAME(ACCESS_REFUSED),      CODE_NAME(NOT_FOUND),
    CODE_NAME(RESOURCE_LOCKED),   CODE_NAME(PRECONDITION_FAILED), CODE_NAME(FRAME_ERROR),
    CODE_NAME(SYNTAX_ERROR),      CODE_NAME(COMMAND_INVALID),     CODE_NAME(CHANNEL_ERROR),
    CODE_NAME(UNEXPECTED_FRAME),  CODE_NAME(RESOURCE_ERROR),      CODE_NAME(NOT_ALLOWED),
    CODE_NAME(NOT_IMPLEMENTED),   CODE_NAME(INTERNAL_ERROR),
};

CloseReply close_vreply(ContentStore *store, ReplyCode code, uint32_t failed_method,
                        const char *format, va_list arguments) {
    Text text = {0};
    text_format(&text, "%s - ", CODE_NAMES[code]);
    text_vformat(&text, format, arguments);
    if (strlen(text_string(&text)) > LONGEST_REPLY_BYTES) {
        memcpy(text.items + LONGEST_REPLY_BYTES - strlen("..."), "...", sizeof "...");
    }
    const CloseReply reply = {content_store_text(store, text_string(&text)), (uint16_t)code,
                              failed_method};
    array_free(&text);
    return reply;
}

CloseReply close_reply(ContentStore *store, ReplyCode code, uint32_t failed_method,
                       const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const CloseReply reply = close_vreply(store, code, failed_method, format, arguments);
    va_end(arguments);
    return reply;
}
