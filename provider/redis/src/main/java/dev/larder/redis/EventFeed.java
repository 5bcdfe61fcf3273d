package dev.larder.redis;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.encoding.Payload;
import dev.larder.internal.encoding.StoredValue;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import dev.larder.redis.format.StoredEvent;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Tells this node's listeners of other nodes' changes and of expiries, from the partitions' streams.
 *
 * <p>An event is delivered only under its key's lock in this JVM. An operation that is about to publish an event of its
 * own holds that lock, and first delivers the key's earlier events itself; so listeners hear one order for each key,
 * the server's. The monitor guards positions and waiting events; no request or users' code runs under it.
 */
final class EventFeed {
    private static final int MOST_WAITING = 100_000;
    private static final long MOST_WAITING_BYTES = 128L << 20;
    private static final int FIELDS_PER_EVENT = 4;
    private static final int FIRST_EVENT = 2;

    /** The position of a partition that has not answered yet. */
    private static final long UNKNOWN = 0;

    private final Partitions partitions;
    private final RedisStore store;
    private final StoreObserver observer;

    /** For each partition, the stamp of the last event that was taken from its stream. */
    private final long[] positions;

    private final Map<EntryId, Queue<StoredEvent>> waiting = new LinkedHashMap<>();
    private int waitingCount;
    private long waitingBytes;
    private final AtomicBoolean missed = new AtomicBoolean();
    private volatile boolean stopped;

    EventFeed(RedisStore store, StoreObserver observer) {
        this.store = store;
        this.partitions = store.partitions;
        this.observer = observer;
        positions = new long[partitions.count()];
    }

    /** Makes every later change reach the listeners, or else makes them hear that some were missed. */
    void start() {
        try {
            fetchAll();
        } catch (StoreException e) {
            noteMissed();
        }
    }

    void stop() {
        stopped = true;
    }

    void noteMissed() {
        missed.set(true);
    }

    /** Fetches and delivers until nothing is left. */
    void pump() {
        boolean more = true;
        while (more && !stopped) {
            more = fetchAll();
            tellMissed();
            for (EntryId id = firstWaiting(); id != null && !stopped; id = firstWaiting()) {
                Object key;
                try (Slot lock = store.keyLocks.hold(id)) {
                    lock.beforeUserCode();
                    key = deliver(id);
                }
                if (key != null) {
                    observer.awaitListeners(key);
                }
            }
        }
    }

    /** Delivers the events of a key, whose lock the caller holds, up to the partition's event with this stamp. */
    void catchUp(EntryId id, long lastEvent) {
        int partition = partitions.of(id);
        boolean more = true;
        for (long from = position(partition); more && from != lastEvent; from = position(partition)) {
            more = accept(partition, from, partitions.call(partition, request(partition, from)))
                    && position(partition) < lastEvent;
        }
        deliver(id);
    }

    /** Passes over an event of this node's own without a request, if it is the next one. */
    synchronized void skipOwn(int partition, long eventBefore, long event) {
        if (positions[partition] == eventBefore && eventBefore != UNKNOWN) {
            positions[partition] = event;
        }
    }

    private boolean fetchAll() {
        long[] from;
        synchronized (this) {
            from = positions.clone();
        }
        List<Reply> replies = partitions.callAll(partition -> request(partition, from[partition]));
        boolean more = false;
        for (int partition = 0; partition < from.length; partition++) {
            more |= accept(partition, from[partition], replies.get(partition));
        }
        return more;
    }

    private Request request(int partition, long from) {
        return partitions.script(Scripts.EVENTS, partition, List.of(), from, Partitions.BATCH);
    }

    private synchronized long position(int partition) {
        return positions[partition];
    }

    /** Takes the events that no other thread has taken meanwhile, and says whether the stream has more. */
    private synchronized boolean accept(int partition, long from, Reply reply) {
        if (reply.number(0) == 1) {
            store.sweeper.wantAdoption();
        }
        long last = reply.number(1);
        long before = positions[partition];
        for (int i = FIRST_EVENT; i < reply.size(); i += FIELDS_PER_EVENT) {
            StoredEvent event =
                    StoredEvent.parse(reply.bytes(i), reply.bytes(i + 1), reply.bytes(i + 2), reply.bytes(i + 3));
            if (event != null && event.stamp() > positions[partition]) {
                if (event.previous() != positions[partition]) {
                    noteMissed();
                }
                positions[partition] = event.stamp();
                if (event.node() != store.node) {
                    enqueue(event);
                }
            }
        }
        long reached = positions[partition];
        if (reply.size() == FIRST_EVENT + Partitions.BATCH * FIELDS_PER_EVENT && reached > from) {
            return true;
        }
        // A last event behind the position is an old reply if another thread has moved on, and else a server's loss.
        if (reached < last || (reached > last && before == from)) {
            if (reached != UNKNOWN) {
                noteMissed();
            }
            positions[partition] = last;
        }
        return false;
    }

    private void enqueue(StoredEvent event) {
        if (waitingCount >= MOST_WAITING || waitingBytes >= MOST_WAITING_BYTES) {
            noteMissed();
            return;
        }
        waiting.computeIfAbsent(event.id(), unused -> new ArrayDeque<>(2)).add(event);
        waitingCount++;
        waitingBytes += event.size();
    }

    private synchronized @Nullable EntryId firstWaiting() {
        return waiting.isEmpty() ? null : waiting.keySet().iterator().next();
    }

    private synchronized @Nullable StoredEvent takeWaiting(EntryId id) {
        Queue<StoredEvent> events = waiting.get(id);
        if (events == null) {
            return null;
        }
        StoredEvent event = events.remove();
        if (events.isEmpty()) {
            waiting.remove(id);
        }
        waitingCount--;
        waitingBytes -= event.size();
        return event;
    }

    /** Gives the key, if anything was delivered. */
    private @Nullable Object deliver(EntryId id) {
        Object key = null;
        for (StoredEvent event = takeWaiting(id); event != null && !stopped; event = takeWaiting(id)) {
            // A listener that reads the key must not get a copy from before the change that it is hearing of.
            store.endLocalCopy(id);
            try {
                Payload oldValue = event.oldValue();
                Payload newValue = event.newValue();
                key = store.encoding.decodeKey(id, oldValue != null ? oldValue : newValue);
                if (event.isExpiry() && oldValue != null) {
                    observer.expired(key, new StoredValue(oldValue));
                } else {
                    observer.changedElsewhere(key, stored(oldValue), stored(newValue));
                }
            } catch (StoreException e) {
                noteMissed();
            }
        }
        return key;
    }

    private static @Nullable StoredValue stored(@Nullable Payload payload) {
        return payload == null ? null : new StoredValue(payload);
    }

    private void tellMissed() {
        if (missed.getAndSet(false) && !stopped) {
            observer.missedChanges();
        }
    }
}
