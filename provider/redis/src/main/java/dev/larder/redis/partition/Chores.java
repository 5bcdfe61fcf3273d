package dev.larder.redis.partition;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.store.StoreException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A store's background work. Each chore runs on a pooled thread, so none delays another, and two runs of one chore
 * never overlap.
 */
public final class Chores implements Background.Ticking {
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(2);

    /** One kind of work. A failure of the server ends a run quietly, since callers get the same error. */
    public final class Chore {
        private final BooleanSupplier wanted;
        private final Runnable work;
        private final Runnable runner = this::runWhileAsked;

        /** How often it was started since its last run began, that run included. */
        private final AtomicInteger asked = new AtomicInteger();

        private volatile @Nullable Thread thread;
        private volatile boolean cancelled;

        private Chore(BooleanSupplier wanted, Runnable work) {
            this.wanted = wanted;
            this.work = work;
        }

        /** Makes sure that a run begins after this call. It neither waits nor throws. */
        public void start() {
            if (asked.getAndIncrement() == 0) {
                Background.execute(loader, runner);
            }
        }

        private void runWhileAsked() {
            int seen = asked.get();
            thread = Thread.currentThread();
            try {
                if (!stopped && !cancelled) {
                    work.run();
                }
            } catch (StoreException e) {
                System.getLogger("dev.larder").log(Level.DEBUG, () -> "Cache \"" + cacheName + "\" " + e.getMessage());
            } finally {
                thread = null;
                if (asked.addAndGet(-seen) > 0) {
                    Background.execute(loader, runner);
                }
            }
        }

        /** It stays listed while it runs, so that {@link Chores#stop} waits for it. */
        public void cancel() {
            cancelled = true;
        }
    }

    private final String cacheName;
    private final ClassLoader loader;
    private final List<Chore> chores = new CopyOnWriteArrayList<>();
    private volatile boolean stopped;

    public Chores(String cacheName, ClassLoader loader) {
        this.cacheName = cacheName;
        this.loader = loader;
    }

    /** Runs the work whenever a tick finds it wanted. That test must not wait. */
    public Chore add(BooleanSupplier wanted, Runnable work) {
        Chore chore = new Chore(wanted, work);
        chores.add(chore);
        return chore;
    }

    /** Runs the work while it is wanted, with so much time between starts. */
    public void every(long nanos, BooleanSupplier wanted, Runnable work) {
        AtomicLong lastStart = new AtomicLong(System.nanoTime());
        add(() -> System.nanoTime() - lastStart.get() >= nanos && wanted.getAsBoolean(), () -> {
            lastStart.set(System.nanoTime());
            work.run();
        });
    }

    public boolean isStopped() {
        return stopped;
    }

    @Override
    public void tick() {
        chores.removeIf(chore -> chore.cancelled && chore.asked.get() == 0);
        for (Chore chore : chores) {
            if (!chore.cancelled && chore.asked.get() == 0 && chore.wanted.getAsBoolean()) {
                chore.start();
            }
        }
    }

    /** Gives running chores a moment to end, so that none writes to a cache that was just destroyed. */
    public void stop() {
        stopped = true;
        Background.stopTicking(this);
        Thread self = Thread.currentThread();
        Waits.awaitQuietly(
                this,
                () -> chores.stream().allMatch(chore -> chore.asked.get() == 0 || self.equals(chore.thread)),
                PATIENCE);
    }
}
