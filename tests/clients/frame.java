// What the client code takes for granted.
import static java.nio.charset.StandardCharsets.UTF_8;
import com.rabbitmq.client.*;
import java.io.IOException;
import java.util.*;
import java.util.concurrent.*;

abstract class All {
    interface Inbox { void add(String id); boolean has(String id); boolean addIfNew(String id); }
    Channel ch;
    Inbox inbox;
    ScheduledExecutorService scheduler;
    java.util.logging.Logger log;
    abstract Channel currentChannel();
    abstract Inbox inboxOf(String consumerTag);
    abstract Delivery withConsumerTag(Delivery d, String consumerTag);
    abstract String consumerTagOf(Delivery d);
    abstract void work(Object input);
    abstract void callOtherService();
    abstract void transaction(Runnable steps);
    abstract boolean insertIfNew(String effect, String id);
    abstract String kind(byte[] body);
    abstract long timesRejected(Delivery d);
    abstract long header(Delivery d, String name);
    abstract Map<String, Object> copyHeaders(Delivery d, Map<String, Object> changes);
    abstract double ageInSeconds(Delivery d);
    abstract void insertOutboxRow(String relay, Delivery d);
    abstract void subscribeAfterMs(long ms);
    abstract void sleepMs(double ms);
    abstract void awaitConfirm(Channel channel);
// CODE
}
