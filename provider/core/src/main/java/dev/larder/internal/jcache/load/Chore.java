package dev.larder.internal.jcache.load;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.jcache.boundary.Checks;
import java.util.function.BooleanSupplier;

/** Work that runs in the background now and then, from the first time that it is wanted until just after the cache closes. */
final class Chore implements Background.Ticking {
    private final Checks<?, ?> checks;
    private final long periodNanos;
    private final BooleanSupplier wanted;
    private final Runnable work;
    private volatile boolean started;
    private volatile boolean running;

    /** For the timer alone. */
    private long lastRun = System.nanoTime();

    Chore(Checks<?, ?> checks, long periodNanos, BooleanSupplier wanted, Runnable work) {
        this.checks = checks;
        this.periodNanos = periodNanos;
        this.wanted = wanted;
        this.work = work;
    }

    void start() {
        if (!started || checks.isClosed()) {
            Background.startTicking(this);
            started = true;
        }
    }

    @Override
    public void tick() {
        if (checks.isClosed()) {
            Background.stopTicking(this);
            if (wanted.getAsBoolean()) {
                Background.execute(work);
            }
        } else if (!running && wanted.getAsBoolean() && System.nanoTime() - lastRun >= periodNanos) {
            Runnable once = this::runOnce;
            lastRun = System.nanoTime();
            running = true;
            try {
                Background.execute(once);
            } catch (RuntimeException | Error notAccepted) {
                running = false;
                throw notAccepted;
            }
        }
    }

    private void runOnce() {
        try {
            work.run();
        } finally {
            running = false;
        }
    }
}
