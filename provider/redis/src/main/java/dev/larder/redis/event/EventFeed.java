package dev.larder.redis.event;

import dev.larder.internal.encoding.Encoding;
import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.encoding.Payload;
import dev.larder.internal.encoding.StoredValue;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.StoreContext;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Watcher;
import dev.larder.redis.format.StoredEvent;
import dev.larder.redis.partition.Chores;
import dev.larder.redis.partition.EntryScan;
import dev.larder.redis.partition.KeyLocks;
import dev.larder.redis.partition.Partitions;
import dev.larder.redis.partition.Scripts;
import dev.larder.redis.partition.ServerMemory;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells this node's listeners of other nodes' changes and of expiries, from the partitions' streams. Each partition has
 * a reader of its own, so a server that fails holds up no other's events.
 *
 * <p>An event is delivered only under its key's lock in this JVM. An operation that is about to publish an event of its
 * own has that lock, and first delivers the key's earlier events itself; so listeners hear one order for each key,
 * the server's.
 */
public final class EventFeed implements Watcher {
    /** The server writes events only while some reader keeps polling, so a reader polls this often even when idle. */
    private static final long IDLE_POLL = TimeUnit.SECONDS.toNanos(12);

    /** Lets a burst of changes be fetched many at a time. */
    private static final long SHORTEST_POLL = TimeUnit.MILLISECONDS.toNanos(2);

    /** Users may reload everything after a gap, so the many gaps of one incident are told at most this often. */
    private static final long SHORTEST_BETWEEN_GAPS = TimeUnit.SECONDS.toNanos(1);

    private final Partitions partitions;
    private final ServerMemory memory;
    private final KeyLocks keyLocks;
    private final Chores chores;
    private final Encoding encoding;
    private final StoreObserver observer;
    private final Consumer<EntryId> endLocalCopy;
    private final long node;
    private final AtomicBoolean missed = new AtomicBoolean();
    private volatile long gapToldAt = System.nanoTime() - SHORTEST_BETWEEN_GAPS;
    private volatile boolean adoptionWanted;

    /** Empty while this node has no listener, or the server has never answered. Written under the monitor. */
    private volatile List<Reader> readers = List.of();

    private volatile boolean listening;

    /**
     * The feed skips events that carry the token {@code node}, since this node has already told its listeners of those.
     */
    public EventFeed(
            StoreContext context,
            Partitions partitions,
            ServerMemory memory,
            KeyLocks keyLocks,
            Chores chores,
            Encoding encoding,
            Consumer<EntryId> endLocalCopy,
            long node) {
        this.partitions = partitions;
        this.memory = memory;
        this.keyLocks = keyLocks;
        this.chores = chores;
        this.encoding = encoding;
        this.observer = context.observer();
        this.endLocalCopy = endLocalCopy;
        this.node = node;
        chores.add(() -> listening && readers.isEmpty(), this::openReaders);
        chores.add(() -> adoptionWanted, this::adoptEntries);
    }

    public boolean isListening() {
        return listening;
    }

    /** From here on every change reaches the listeners, or else they hear that some were missed. */
    public synchronized void setListening(boolean wanted) {
        if (wanted && !listening) {
            listening = true;
            missed.set(false);
            try {
                openReaders();
            } catch (StoreException e) {
                noteMissed();
            }
        } else if (!wanted) {
            listening = false;
            readers.forEach(Reader::stop);
            readers = List.of();
        }
    }

    private synchronized void openReaders() {
        if (!listening || !readers.isEmpty()) {
            return;
        }
        List<Reader> opened =
                IntStream.range(0, partitions.count()).mapToObj(Reader::new).toList();
        readers = opened;
        for (Reader reader : opened) {
            // Asks for a sweep, with which the sweeper starts to track the partition's deadlines.
            partitions.noteWrite(reader.partition);
            try {
                reader.fetch();
            } catch (StoreException e) {
                noteMissed();
            }
        }
    }

    /** Has the listeners told that some change will not reach them. */
    public void noteMissed() {
        if (listening) {
            missed.set(true);
            lostTrack();
        }
    }

    private boolean owesNewsOfAGap() {
        return missed.get() && System.nanoTime() - gapToldAt >= SHORTEST_BETWEEN_GAPS;
    }

    /** Delivers the events of a key, whose lock the caller has, up to the partition's event with this stamp. */
    public void catchUp(EntryId id, long lastEvent) {
        Reader reader = readerOf(partitions.of(id));
        if (reader != null && !id.isInternal()) {
            boolean more = reader.stream.position() != lastEvent;
            while (more) {
                more = reader.fetch() && reader.stream.position() < lastEvent;
            }
            reader.deliver(id);
        }
    }

    /** Delivers all that has happened so far. */
    public void deliverAll() {
        readers.forEach(Reader::pump);
    }

    /** Passes over an event of this node's own without a request, if it is the next one. */
    public void skipOwn(int partition, long eventBefore, long event) {
        Reader reader = readerOf(partition);
        if (reader != null) {
            reader.stream.skip(eventBefore, event);
        }
    }

    private @Nullable Reader readerOf(int partition) {
        List<Reader> all = readers;
        return all.isEmpty() ? null : all.get(partition);
    }

    /** Each event changes its partition's state, which the readers have the server track. */
    @Override
    public void changed(byte[] key) {
        for (Reader reader : readers) {
            if (partitions.isStateKey(reader.partition, key)) {
                reader.behind = true;
                reader.chore.start();
            }
        }
    }

    @Override
    public void lostTrack() {
        readers.forEach(reader -> reader.behind = true);
    }

    /**
     * Entries that were written while no node listened are not in the index of deadlines. This adds them, so that
     * listeners hear when they expire.
     */
    private void adoptEntries() {
        adoptionWanted = false;
        try {
            for (EntryScan scan = EntryScan.ofValues(partitions); scan.hasNext() && !chores.isStopped(); ) {
                partitions.runOn(scan.next(), Scripts.SWEEP);
            }
        } catch (RuntimeException e) {
            adoptionWanted = listening;
            throw e;
        }
    }

    private final class Reader {
        final int partition;
        final EventStream stream;
        final Chores.Chore chore;

        /** Whether there may be events to fetch or to deliver. */
        volatile boolean behind = true;

        private volatile long polledAt = System.nanoTime();
        private volatile boolean stopped;

        Reader(int partition) {
            this.partition = partition;
            stream = new EventStream(node, partitions.count(), () -> missed.set(true));
            chore = chores.add(this::isDue, this::pump);
        }

        private boolean isDue() {
            return behind
                    || owesNewsOfAGap()
                    || System.nanoTime() - polledAt > IDLE_POLL
                    || !partitions.server().pushesChanges();
        }

        void stop() {
            stopped = true;
            chore.cancel();
        }

        /** Gives whether the stream has more. */
        boolean fetch() {
            long from = stream.position();
            long budget = EventStream.budget(memory.maxBytes(partition), partitions.count());
            Reply reply = partitions.call(
                    partition,
                    partitions
                            .script(Scripts.EVENTS, partition, from, Partitions.BATCH, budget)
                            .tracked());
            if (reply.number(0) == 1) {
                adoptionWanted = true;
            }
            return stream.accept(from, reply);
        }

        /** Fetches and delivers until nothing is left. */
        void pump() {
            LockSupport.parkNanos(SHORTEST_POLL - (System.nanoTime() - polledAt));
            boolean more = true;
            try {
                while (more && !stopped) {
                    behind = false;
                    polledAt = System.nanoTime();
                    more = fetch();
                    if (owesNewsOfAGap() && missed.getAndSet(false) && !stopped) {
                        gapToldAt = System.nanoTime();
                        observer.missedChanges();
                    }
                    deliverWaiting();
                }
            } catch (RuntimeException | Error e) {
                behind = true;
                throw e;
            }
        }

        /** A listener may call {@code cleanUp}, and must not then wait for the key that it is hearing of. */
        private @Nullable EntryId nextKey() {
            return stream.firstWaiting(keyLocks::isLockedByCaller);
        }

        private void deliverWaiting() {
            for (EntryId id = nextKey(); id != null && !stopped; id = nextKey()) {
                Object key;
                keyLocks.lock(id);
                try {
                    key = deliver(id);
                } finally {
                    keyLocks.unlock(id);
                }
                if (key != null) {
                    observer.awaitListeners(key);
                }
            }
        }

        /** Gives the key, if anything was delivered. */
        @Nullable
        Object deliver(EntryId id) {
            Object key = null;
            for (StoredEvent event = stream.take(id); event != null && !stopped; event = stream.take(id)) {
                // A listener that reads the key must not get a copy from before the change that it is hearing of.
                endLocalCopy.accept(id);
                try {
                    Payload oldValue = event.oldValue();
                    Payload newValue = event.newValue();
                    key = encoding.decodeKey(id, oldValue != null ? oldValue : newValue);
                    Cause cause = event.isExpiry() ? Cause.EXPIRY : Cause.REMOTE;
                    observer.changed(key, stored(oldValue), stored(newValue), StoreObserver.UNWEIGHED, cause);
                } catch (StoreException e) {
                    noteMissed();
                }
            }
            return key;
        }
    }

    private static @Nullable StoredValue stored(@Nullable Payload payload) {
        return payload == null ? null : new StoredValue(payload);
    }
}
