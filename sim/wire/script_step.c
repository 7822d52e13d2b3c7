#include "wire/script_step.h"

Frame wire_step_frame(const WireStep *step, ChannelId channel, ContentStore *contents) {
    Frame frame = {.method = step->method, .channel = channel};
    switch (step->method) {
    case METHOD_BASIC_PUBLISH:
        frame.publish = (Publish){
            .message = {.id = NO_ID(MessageId),
                        .content = content_intern(contents, &step->content)},
            .mandatory = step->mandatory,
        };
        break;
    case METHOD_BASIC_ACK:
    case METHOD_BASIC_NACK:
    case METHOD_BASIC_REJECT:
        frame.settlement = step->settlement;
        break;
    case METHOD_BASIC_CANCEL:
    case METHOD_BASIC_CANCEL_OK:
        frame.consumer_tag = step->request.consumer_tag;
        break;
    case METHOD_CHANNEL_CLOSE:
    case METHOD_CONNECTION_CLOSE:
        frame.reply = (CloseReply){.reply_text = "Goodbye", .reply_code = 200};
        break;
    default:
        frame.request = &step->request;
    }
    return frame;
}
