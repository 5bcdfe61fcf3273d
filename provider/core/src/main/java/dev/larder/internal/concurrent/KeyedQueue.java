package dev.larder.internal.concurrent;

import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Delivers items to a consumer in the background, each exactly once, and in order for each key.
 *
 * <p>One worker does it while the consumer keeps returning. When all workers are stuck, more start, and an item whose
 * key another worker is on goes into that worker's backlog. So a consumer that blocks on one key holds up only that
 * key. Adding never waits, because the caller may hold the key; it waits for room afterwards, which bounds the bytes.
 *
 * <p>The lock guards the queue, the workers and their counts. Nothing is allocated under it, so a full heap cannot
 * leave them half changed. An idle queue has no thread and is not on the timer.
 */
public final class KeyedQueue<T> extends SpinLock {
    private static final long MOST_BYTES =
            Math.min(32L << 20, Runtime.getRuntime().maxMemory() / 128);
    private static final long LEAST_ITEM_BYTES = MOST_BYTES / 8192;
    private static final long MOST_BYTES_IN_ONE_BACKLOG = MOST_BYTES / 2;
    private static final long MOST_BYTES_IN_ALL_BACKLOGS = 4 * MOST_BYTES;
    private static final int MOST_WORKERS = 256;
    private static final int IDLE_NAPS = 10;
    private static final long NAP_NANOS = 100_000;
    private static final int CLOSE_ROUNDS = 30;

    private final ClassLoader loader;
    private final Consumer<? super T> consumer;
    private final Consumer<Throwable> onFailure;
    private final Runnable work = this::work;
    private final Watch watch = new Watch();
    private final Items<T> queue = new Items<>();

    /** The newest worker, which links to the others. */
    private @Nullable Worker workers;

    private int workerCount;
    private int fullBacklogs;
    private long backlogBytes;
    private long added;
    private long takenFromQueue;
    private long delivered;
    private boolean full;

    /** Whether the first worker has been asked for and has not yet begun. */
    private volatile boolean summoned;

    /** Whether the queue or any backlog is full. */
    private volatile boolean congested;

    private volatile boolean deliveryAwaited;
    private volatile boolean closed;

    /** {@code onFailure} hears of what the consumer throws. That item counts as delivered. */
    public KeyedQueue(ClassLoader loader, Consumer<? super T> consumer, Consumer<Throwable> onFailure) {
        this.loader = loader;
        this.consumer = consumer;
        this.onFailure = onFailure;
    }

    /** Accepts the item, after {@link #close} too, unless it throws. The consumer must not be able to change the key. */
    public void add(Object key, T item, long bytes) {
        Item<T> queued = new Item<>(key, item, Math.max(LEAST_ITEM_BYTES, bytes));
        lock();
        try {
            queue.add(queued);
            queued.number = ++added;
            if (queue.bytes > MOST_BYTES && !full) {
                full = true;
                congested = true;
            }
            if (workers != null || summoned) {
                return;
            }
            summoned = true;
        } finally {
            unlock();
        }
        try {
            Background.execute(loader, work);
        } catch (Throwable noStack) {
            // The next call that adds or waits asks again.
            summoned = false;
        }
    }

    /**
     * Slows a producer down to the consumer's pace. The caller should hold nothing that the consumer needs; if it does,
     * or is interrupted, this returns early.
     */
    public void awaitRoom(Object key) {
        if (congested) {
            Worker own = locked(() -> workerOn(key));
            if (own != null && own.backlogFull) {
                Waits.awaitUnlessNeeded(own, () -> own.thread, () -> closed || !own.backlogFull);
            }
            if (locked(() -> full)) {
                Waits.awaitUnlessNeeded(this, () -> slowestThread(Waits.NOBODY), () -> closed || !locked(() -> full));
            }
        }
    }

    /**
     * Waits until everything added so far has been delivered, except for the key that the caller is itself consuming. It
     * returns early after an interrupt, or if the consumer waits for the caller.
     */
    public void awaitDelivered() {
        long target = locked(() -> added);
        int self = Waits.currentThread();
        Waits.awaitUnlessNeeded(watch, () -> slowestThread(self), () -> isDeliveredUpTo(target, self));
    }

    /**
     * Frees waiting producers, and waits for the items added so far while the consumer gets on with them. It gives up
     * once none was delivered for the given time, or after 30 times that. What is left is still delivered later.
     *
     * @return whether all were delivered
     */
    public boolean close(long patienceNanos) {
        closed = true;
        Waits.wakeAll(this);
        long target = locked(() -> added);
        int self = Waits.currentThread();
        long before = -1;
        for (int round = 0; round < CLOSE_ROUNDS && before != locked(() -> delivered); round++) {
            before = locked(() -> delivered);
            if (Waits.awaitQuietly(watch, () -> isDeliveredUpTo(target, self), patienceNanos)) {
                return true;
            }
        }
        return false;
    }

    /** Drops the items that wait, and tells whether there were any. */
    public boolean discard() {
        return locked(() -> {
            boolean any = queue.first != null || backlogBytes > 0;
            queue.clear();
            backlogBytes = 0;
            for (Worker worker = workers; worker != null; worker = worker.older) {
                worker.backlog.clear();
            }
            return any;
        });
    }

    private boolean isDeliveredUpTo(long target, int exceptThread) {
        deliveryAwaited = true;
        if (locked(() -> workers == null && queue.first != null && !summoned)) {
            Background.execute(loader, work);
        }
        return locked(() -> {
            Worker slowest = slowestWorker(exceptThread);
            return (queue.first == null || queue.first.number > target)
                    && (slowest == null || slowest.oldestNumber() > target);
        });
    }

    private int slowestThread(int exceptThread) {
        Worker slowest = locked(() -> slowestWorker(exceptThread));
        return slowest == null ? Waits.NOBODY : slowest.thread;
    }

    private @Nullable Worker slowestWorker(int exceptThread) {
        Worker slowest = null;
        for (Worker worker = workers; worker != null; worker = worker.older) {
            if (worker.thread != exceptThread && (slowest == null || worker.oldestNumber() < slowest.oldestNumber())) {
                slowest = worker;
            }
        }
        return slowest;
    }

    private @Nullable Worker workerOn(Object key) {
        Worker worker = workers;
        while (worker != null && (worker.current == null || !maybeEqual(key, worker.current.key))) {
            worker = worker.older;
        }
        return worker;
    }

    /** Keys that cannot be compared are kept in order, which is the safe side. */
    private static boolean maybeEqual(Object key, Object other) {
        try {
            return key.equals(other);
        } catch (Throwable failure) {
            return true;
        }
    }

    private <R extends @Nullable Object> R locked(Supplier<R> read) {
        lock();
        try {
            return read.get();
        } finally {
            unlock();
        }
    }

    private void work() {
        Worker worker = null;
        while (worker == null || !worker.retired) {
            try {
                worker = worker == null ? new Worker() : worker;
                worker.run();
            } catch (Throwable noRoom) {
                LockSupport.parkNanos(100 * NAP_NANOS);
            }
        }
    }

    private final class Worker {
        final int thread = Waits.currentThread();
        final Items<T> backlog = new Items<>();

        @Nullable
        Worker older;

        /** Older than everything in the backlog. */
        @Nullable
        Item<T> current;

        volatile boolean backlogFull;
        boolean listed;
        boolean retired;

        long oldestNumber() {
            return current == null ? Long.MAX_VALUE : current.number;
        }

        /** Once items come in a row it naps instead of retiring, which spares producers the cost of waking a thread. */
        void run() {
            int naps = 0;
            for (boolean first = true; !retired; ) {
                Item<T> next = take(naps == 0);
                if (next != null) {
                    watch.start();
                    deliver(next.value);
                    naps = first ? 0 : IDLE_NAPS;
                    first = false;
                } else if (naps-- > 0) {
                    LockSupport.parkNanos(NAP_NANOS);
                }
            }
        }

        private void deliver(T item) {
            try {
                consumer.accept(item);
            } catch (Throwable failure) {
                onFailure.accept(failure);
            } finally {
                Thread.interrupted();
            }
        }

        private @Nullable Item<T> take(boolean retireIfIdle) {
            boolean relieved;
            lock();
            try {
                if (current != null) {
                    current = null;
                    delivered++;
                } else if (!listed) {
                    enlist();
                }
                current = backlog.first == null ? takeFromQueue() : takeFromBacklog();
                if (current == null && retireIfIdle) {
                    retire();
                }
                relieved = (congested || backlogBytes > MOST_BYTES_IN_ALL_BACKLOGS) && updateCongestion();
            } finally {
                unlock();
            }
            if (relieved) {
                Waits.wakeAll(KeyedQueue.this);
                Waits.wakeAll(this);
            }
            if (current == null && deliveryAwaited) {
                deliveryAwaited = false;
                Waits.wakeAll(watch);
            }
            return current;
        }

        private void enlist() {
            older = workers;
            workers = this;
            workerCount++;
            listed = true;
            summoned = false;
        }

        private void retire() {
            if (equals(workers)) {
                workers = older;
            }
            for (Worker worker = workers; worker != null; worker = worker.older) {
                if (equals(worker.older)) {
                    worker.older = older;
                }
            }
            workerCount--;
            retired = true;
        }

        private @Nullable Item<T> takeFromBacklog() {
            backlogBytes -= backlog.bytes;
            Item<T> next = backlog.poll();
            backlogBytes += backlog.bytes;
            return next;
        }

        private @Nullable Item<T> takeFromQueue() {
            for (Item<T> next; (next = queue.poll()) != null; ) {
                takenFromQueue++;
                Worker other = workerCount == 1 ? null : workerOn(next.key);
                if (other == null) {
                    return next;
                }
                other.backlog.add(next);
                backlogBytes += next.bytes;
                if (other.backlog.bytes > MOST_BYTES_IN_ONE_BACKLOG && !other.backlogFull) {
                    other.backlogFull = true;
                    fullBacklogs++;
                    congested = true;
                }
            }
            return null;
        }

        /** What was full has room again once it is half empty. Tells whether that has just happened. */
        private boolean updateCongestion() {
            boolean wasFull = full;
            full = (full && queue.bytes > MOST_BYTES / 2) || backlogBytes > MOST_BYTES_IN_ALL_BACKLOGS;
            boolean backlogRelieved = backlogFull && backlog.bytes <= MOST_BYTES_IN_ONE_BACKLOG / 2;
            if (backlogRelieved) {
                backlogFull = false;
                fullBacklogs--;
            }
            congested = full || fullBacklogs > 0;
            return backlogRelieved || (wasFull && !full);
        }
    }

    /** Doubles the workers whenever all are stuck. Its monitor keeps joining and leaving the timer in order. */
    private final class Watch implements Background.Ticking {
        private volatile boolean ticking;
        private long takenAtLastTick;

        void start() {
            if (!ticking) {
                synchronized (this) {
                    try {
                        Background.startTicking(this);
                        ticking = true;
                    } catch (Throwable noTimer) {
                        // The item in hand must still be delivered, and the next one tries again.
                    }
                }
            }
        }

        @Override
        public synchronized void tick() {
            int more;
            lock();
            try {
                boolean stuck = queue.first != null && takenFromQueue == takenAtLastTick && !summoned;
                more = stuck ? Math.min(Math.max(1, workerCount), MOST_WORKERS - workerCount) : 0;
                takenAtLastTick = takenFromQueue;
                ticking = workers != null || queue.first != null;
            } finally {
                unlock();
            }
            if (!ticking) {
                Background.stopTicking(this);
            }
            for (; more > 0; more--) {
                Background.execute(loader, work);
            }
        }
    }

    private static final class Item<T> {
        final Object key;
        final T value;
        final long bytes;
        long number;

        @Nullable
        Item<T> next;

        Item(Object key, T value, long bytes) {
            this.key = key;
            this.value = value;
            this.bytes = bytes;
        }
    }

    /** First in, first out, linked through the items themselves. */
    private static final class Items<T> {
        @Nullable
        Item<T> first;

        private @Nullable Item<T> last;
        long bytes;

        void add(Item<T> item) {
            if (last == null) {
                first = item;
            } else {
                last.next = item;
            }
            last = item;
            bytes += item.bytes;
        }

        @Nullable
        Item<T> poll() {
            Item<T> item = first;
            if (item != null) {
                first = item.next;
                last = first == null ? null : last;
                item.next = null;
                bytes -= item.bytes;
            }
            return item;
        }

        void clear() {
            first = null;
            last = null;
            bytes = 0;
        }
    }
}
