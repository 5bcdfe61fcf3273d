package dev.larder.internal.jcache;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.concurrent.SpinLock;
import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.support.Log;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Delivers one asynchronous listener's events, in order for each key.
 *
 * <p>One worker does it while the listener keeps returning. When all workers are stuck, more start; an event whose key
 * another worker is on goes into that worker's backlog. So a listener that blocks on one key holds up only that key.
 * Adding never waits, because the caller holds the key; it waits for room afterwards, which bounds the queue's bytes.
 * The lock guards the queue, the workers and their counts.
 */
final class EventQueue<K, V> extends SpinLock implements Background.Ticking {
    private static final long MOST_BYTES =
            Math.min(32L << 20, Runtime.getRuntime().maxMemory() / 128);
    private static final long LEAST_EVENT_BYTES = MOST_BYTES / 8192;
    private static final long MOST_BYTES_WITH_BACKLOGS = 4 * MOST_BYTES;
    private static final int MOST_WORKERS = 256;
    private static final int IDLE_NAPS = 10;
    private static final long NAP_NANOS = 100_000;
    private static final long CLOSE_PATIENCE_NANOS = 1_000_000_000;
    private static final int CLOSE_ROUNDS = 30;

    private final Guard<K, V> guard;
    private final ClassLoader loader;
    private final Consumer<Event<K, V>> listener;
    private final Deque<Queued<K, V>> queue = new ArrayDeque<>();
    private final List<Worker> workers = new ArrayList<>();
    private long queuedBytes;
    private long backlogBytes;
    private long deliveries;
    private long taken;
    private long takenAtLastTick;
    private volatile boolean congested;
    private volatile boolean closed;

    private record Queued<K, V>(Object key, Event<K, V> event, long bytes) {}

    EventQueue(Guard<K, V> guard, ClassLoader loader, Consumer<Event<K, V>> listener) {
        this.guard = guard;
        this.loader = loader;
        this.listener = listener;
    }

    /** The key is apart from the event's, which the listener may change. */
    void add(Object key, Event<K, V> event) {
        Queued<K, V> queued = new Queued<>(key, event, Math.max(LEAST_EVENT_BYTES, event.estimateBytes()));
        lock();
        boolean idle = workers.isEmpty() && !closed;
        Worker first = idle ? hire() : null;
        if (!closed) {
            queue.add(queued);
            queuedBytes += queued.bytes();
            if (queuedBytes > MOST_BYTES && !congested) {
                congested = true;
            }
        }
        unlock();
        if (first != null) {
            Background.execute(loader, first);
        }
    }

    private Worker hire() {
        Worker worker = new Worker();
        workers.add(worker);
        return worker;
    }

    void awaitRoom(Object key) {
        if (congested && blockerOf(key, MOST_BYTES) != null) {
            Waits.awaitUnlessNeeded(
                    this,
                    () -> {
                        Worker blocker = blockerOf(key, MOST_BYTES / 2);
                        return blocker == null ? Waits.NOBODY : blocker.thread;
                    },
                    () -> blockerOf(key, MOST_BYTES / 2) == null);
        }
    }

    /** The worker that a writer of the key has to wait for, if any. */
    private @Nullable Worker blockerOf(Object key, long mostBytes) {
        lock();
        try {
            if (closed || workers.isEmpty()) {
                return null;
            }
            Worker own = workerOn(key);
            if (own != null && own.bytes > mostBytes / 2) {
                return own;
            }
            return queuedBytes > mostBytes || backlogBytes > MOST_BYTES_WITH_BACKLOGS ? workers.get(0) : null;
        } finally {
            unlock();
        }
    }

    private @Nullable Worker workerOn(Object key) {
        for (int i = 0; i < workers.size(); i++) {
            if (key.equals(workers.get(i).key)) {
                return workers.get(i);
            }
        }
        return null;
    }

    @Override
    public void tick() {
        List<Worker> hired = new ArrayList<>();
        lock();
        if (!queue.isEmpty() && taken == takenAtLastTick) {
            for (int more = Math.min(workers.size(), MOST_WORKERS - workers.size()); more > 0; more--) {
                hired.add(hire());
            }
        }
        takenAtLastTick = taken;
        unlock();
        hired.forEach(worker -> Background.execute(loader, worker));
    }

    /** Waits for the queued events for as long as the listener gets on with them, within reason. */
    void close() {
        for (int round = 0; round < CLOSE_ROUNDS; round++) {
            long before = locked(() -> deliveries);
            if (Waits.awaitQuietly(this, () -> locked(this::isDrained), CLOSE_PATIENCE_NANOS)
                    || locked(() -> deliveries) == before) {
                break;
            }
        }
        lock();
        closed = true;
        boolean dropped = queuedBytes + backlogBytes > 0;
        queue.clear();
        unlock();
        Background.stopTicking(this);
        Waits.wakeAll(this);
        if (dropped) {
            Log.warn(guard.about("closed an asynchronous listener that was stuck, and dropped its waiting events."));
        }
    }

    /** A listener may close itself, and then cannot be waited for. */
    private boolean isDrained() {
        return workers.stream().anyMatch(worker -> worker.thread == Waits.currentThread())
                || (queue.isEmpty() && workers.stream().allMatch(worker -> worker.key == null));
    }

    private <T> T locked(Supplier<T> read) {
        lock();
        try {
            return read.get();
        } finally {
            unlock();
        }
    }

    private final class Worker implements Runnable {
        private final Deque<Queued<K, V>> backlog = new ArrayDeque<>(1);
        private long bytes;
        private @Nullable Object key;
        private volatile int thread;
        private boolean retired;

        @Override
        public void run() {
            thread = Waits.currentThread();
            // Napping instead of waiting for a signal spares writers the cost of waking this thread.
            for (int naps = 0; !retired; ) {
                Queued<K, V> next = take(naps >= IDLE_NAPS);
                if (next != null) {
                    naps = 0;
                    deliver(next.event());
                } else if (naps++ < IDLE_NAPS) {
                    LockSupport.parkNanos(NAP_NANOS);
                }
            }
        }

        private void deliver(Event<K, V> event) {
            try {
                listener.accept(event);
            } catch (Throwable failure) {
                Log.warn(guard.about("has an asynchronous listener that threw."), failure);
            }
            Thread.interrupted();
        }

        private @Nullable Queued<K, V> take(boolean retireIfIdle) {
            boolean relieved = false;
            lock();
            try {
                key = null;
                Queued<K, V> next = closed ? null : backlog.isEmpty() ? takeFromQueue() : takeFromBacklog();
                if (next != null) {
                    key = next.key();
                    deliveries++;
                } else if (retireIfIdle || closed) {
                    retired = workers.remove(this);
                }
                if (congested && queuedBytes <= MOST_BYTES / 2 && backlogBytes <= MOST_BYTES / 4) {
                    congested = false;
                    relieved = true;
                }
                return next;
            } finally {
                unlock();
                if (relieved) {
                    Waits.wakeAll(EventQueue.this);
                }
            }
        }

        private Queued<K, V> takeFromBacklog() {
            Queued<K, V> next = backlog.remove();
            bytes -= next.bytes();
            backlogBytes -= next.bytes();
            return next;
        }

        private @Nullable Queued<K, V> takeFromQueue() {
            for (Queued<K, V> next; (next = queue.poll()) != null; ) {
                taken++;
                queuedBytes -= next.bytes();
                Worker other = workers.size() == 1 ? null : workerOn(next.key());
                if (other == null) {
                    return next;
                }
                other.backlog.add(next);
                other.bytes += next.bytes();
                backlogBytes += next.bytes();
                congested |= backlogBytes > MOST_BYTES / 2;
            }
            return null;
        }
    }
}
