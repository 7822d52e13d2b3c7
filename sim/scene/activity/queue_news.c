#include "scene/activity/queue_news.h"

#include <string.h>

#include "scene/activity/recent_records.h"

enum {
    FRESH_EVENTS = 12,
    FRESH_HOPS = 3,
};

static bool is_news(const EventRecord *record, QueueId queue) {
    if (record->kind != RECORD_NOTICE || !id_equal(record->notice.queue, queue)) {
        return false;
    }
    const NoticeKind kind = record->notice.kind;
    return kind == NOTICE_ACKED || kind == NOTICE_AUTO_ACKED || kind == NOTICE_REQUEUED ||
           kind == NOTICE_DELAYED || kind == NOTICE_DEAD_LETTERED || kind == NOTICE_DROPPED ||
           kind == NOTICE_REFUSED;
}

static void add_message(QueueNews *news, const Notice *notice) {
    if (news->named == MAX_NEWS_MESSAGES) {
        memmove(news->messages, news->messages + 1, --news->named * sizeof *news->messages);
    }
    news->messages[news->named++] = notice->message;
    news->reason = notice->reason == news->reason ? news->reason : REASON_NONE;
    news->count++;
}

bool queue_news_is_move(const QueueNews *news) {
    return news->kind == NOTICE_REQUEUED || news->kind == NOTICE_DELAYED ||
           news->kind == NOTICE_DEAD_LETTERED;
}

QueueNews queue_news(const World *world, RecordSlice recent, QueueId queue, Micros now_us) {
    QueueNews news = {0};
    while (recent.count && !is_news(array_last(&recent), queue)) {
        recent.count--;
    }
    if (!recent.count) {
        return news;
    }
    const EventRecord *latest = array_last(&recent);
    const RecordSlice event = last_event_of(recent);
    /* A drop is never out of date, so earlier ones are told with the latest. */
    const bool drops = latest->notice.kind == NOTICE_DROPPED;
    const RecordSlice told = drops ? recent : event;
    news.kind = latest->notice.kind;
    news.reason = latest->notice.reason;
    ARRAY_EACH (const EventRecord, record, &told) {
        if (is_news(record, queue) && record->notice.kind == news.kind) {
            add_message(&news, &record->notice);
        }
    }
    news.count = drops ? world_queue_counters(world, queue).dropped : news.count;
    news.exact = drops || event.count < MAX_RECORDS_OF_EVENT;
    news.fresh = world_events(world) - latest->event <= FRESH_EVENTS &&
                 now_us - latest->at_us <= FRESH_HOPS * world_scenario(world)->latency_us;
    return news;
}
