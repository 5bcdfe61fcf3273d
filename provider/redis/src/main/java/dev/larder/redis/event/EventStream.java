package dev.larder.redis.event;

import dev.larder.internal.encoding.EntryId;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.format.StoredEvent;
import dev.larder.redis.partition.Partitions;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How far this node has read one partition's stream, and the events that it has yet to deliver. The monitor guards both. */
final class EventStream {
    private static final int MOST_WAITING = 100_000;
    private static final long MOST_WAITING_BYTES = 128L << 20;
    private static final long LARGEST_BUDGET = 64L << 20;

    /** Limits are divided as if each server of a cluster held a quarter of its partitions. */
    private static final int SERVERS = 4;

    private static final int FIELDS_PER_EVENT = 4;
    private static final int FIRST_EVENT = 2;

    /** The position before the partition has answered. */
    private static final long UNKNOWN = 0;

    private final long node;
    private final int shares;
    private final Runnable noteMissed;
    private final Map<EntryId, Queue<StoredEvent>> waiting = new LinkedHashMap<>();
    private int waitingCount;
    private long waitingBytes;

    /** The stamp of the last event that was taken from the stream. */
    private long position = UNKNOWN;

    EventStream(long node, int partitions, Runnable noteMissed) {
        this.node = node;
        this.shares = shares(partitions);
        this.noteMissed = noteMissed;
    }

    /** The bytes that a stream may take on its server: together, a cache's streams take a tenth of its memory. */
    static long budget(long maxMemory, int partitions) {
        return Math.min(LARGEST_BUDGET, maxMemory / 10) / shares(partitions);
    }

    private static int shares(int partitions) {
        return Math.max(1, partitions / SERVERS);
    }

    synchronized long position() {
        return position;
    }

    synchronized void skip(long eventBefore, long event) {
        if (position == eventBefore && eventBefore != UNKNOWN) {
            position = event;
        }
    }

    /** Takes the events that no other thread has taken meanwhile, and says whether the stream has more. */
    synchronized boolean accept(long from, Reply reply) {
        long last = reply.number(1);
        long before = position;
        for (int i = FIRST_EVENT; i < reply.size(); i += FIELDS_PER_EVENT) {
            StoredEvent event =
                    StoredEvent.parse(reply.bytes(i), reply.bytes(i + 1), reply.bytes(i + 2), reply.bytes(i + 3));
            if (event != null && event.stamp() > position) {
                if (event.previous() != position) {
                    noteMissed.run();
                }
                position = event.stamp();
                if (event.node() != node) {
                    enqueue(event);
                }
            }
        }
        if (reply.size() == FIRST_EVENT + Partitions.BATCH * FIELDS_PER_EVENT && position > from) {
            return true;
        }
        if (from == UNKNOWN && before != UNKNOWN) {
            // Another thread's first answer came earlier, and this one has no events.
            return position < last;
        }
        // If the server's last event is before the position, either this reply is old and another thread has read on,
        // or the server has lost data.
        if (position < last || (position > last && before == from)) {
            if (position != UNKNOWN) {
                noteMissed.run();
            }
            position = last;
        }
        return false;
    }

    private void enqueue(StoredEvent event) {
        if (waitingCount >= MOST_WAITING / shares || waitingBytes >= MOST_WAITING_BYTES / shares) {
            noteMissed.run();
            return;
        }
        waiting.computeIfAbsent(event.id(), unused -> new ArrayDeque<>(2)).add(event);
        waitingCount++;
        waitingBytes += event.size();
    }

    /** The first key that has events to deliver or is in the middle of a delivery, other than those to skip. */
    synchronized @Nullable EntryId firstWaiting(Predicate<EntryId> skip) {
        for (EntryId id : waiting.keySet()) {
            if (!skip.test(id)) {
                return id;
            }
        }
        return null;
    }

    /**
     * The key's next event, or null. The key stays listed until this gives null, which is after its last event has been
     * delivered. So a thread that delivers everything also waits for a delivery that another thread has begun.
     */
    synchronized @Nullable StoredEvent take(EntryId id) {
        Queue<StoredEvent> events = waiting.get(id);
        if (events == null || events.isEmpty()) {
            waiting.remove(id);
            return null;
        }
        StoredEvent event = events.remove();
        waitingCount--;
        waitingBytes -= event.size();
        return event;
    }
}
