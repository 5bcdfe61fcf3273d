package dev.larder.redis;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.store.StoreException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A store's periodic work. Each chore runs on a pooled thread and never beside itself, so none delays another. */
final class Chores implements Background.Ticking {
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(2);

    private static final class Chore {
        final long period;
        final BooleanSupplier wanted;
        final Runnable work;
        final AtomicBoolean running = new AtomicBoolean();

        volatile @Nullable Thread thread;

        /** Used by the timer alone. */
        long lastStarted = System.nanoTime();

        Chore(long period, BooleanSupplier wanted, Runnable work) {
            this.period = period;
            this.wanted = wanted;
            this.work = work;
        }
    }

    private final String cacheName;
    private final ClassLoader loader;
    private final List<Chore> chores = new ArrayList<>();
    private volatile boolean stopped;

    Chores(String cacheName, ClassLoader loader) {
        this.cacheName = cacheName;
        this.loader = loader;
    }

    /** Call this only before the ticking starts. */
    void every(long nanos, BooleanSupplier wanted, Runnable work) {
        chores.add(new Chore(nanos, wanted, work));
    }

    @Override
    public void tick() {
        long now = System.nanoTime();
        for (Chore chore : chores) {
            if (now - chore.lastStarted >= chore.period
                    && chore.wanted.getAsBoolean()
                    && chore.running.compareAndSet(false, true)) {
                chore.lastStarted = now;
                Background.execute(loader, () -> run(chore));
            }
        }
    }

    private void run(Chore chore) {
        chore.thread = Thread.currentThread();
        try {
            if (!stopped) {
                chore.work.run();
            }
        } catch (StoreException e) {
            // Callers get the same error, and the next round tries again.
            System.getLogger("dev.larder").log(Level.DEBUG, () -> "Cache \"" + cacheName + "\" " + e.getMessage());
        } finally {
            chore.thread = null;
            chore.running.set(false);
        }
    }

    /** Gives running chores a moment to end, so that none writes to a cache that was just destroyed. */
    void stop() {
        stopped = true;
        Background.stopTicking(this);
        Thread self = Thread.currentThread();
        Waits.awaitQuietly(
                this,
                () -> chores.stream().allMatch(chore -> !chore.running.get() || self.equals(chore.thread)),
                PATIENCE);
    }
}
