package dev.larder.internal.support;

import java.util.function.Supplier;

/** Logs a failure that may come on every call, at most once in ten seconds. */
public final class SparseLog {
    private static final long PERIOD_NANOS = 10_000_000_000L;

    /** A race on it costs one more line. */
    private volatile long loggedAt = System.nanoTime() - PERIOD_NANOS;

    public void warn(Supplier<String> message, Throwable failure) {
        long now = System.nanoTime();
        if (now - loggedAt >= PERIOD_NANOS) {
            loggedAt = now;
            Log.warn(message.get(), failure);
        }
    }
}
