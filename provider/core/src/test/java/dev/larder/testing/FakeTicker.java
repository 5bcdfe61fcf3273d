package dev.larder.testing;

import dev.larder.Ticker;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that moves only when a test moves it. */
public final class FakeTicker implements Ticker {
    private static final long serialVersionUID = 1L;

    private final AtomicLong nanos;

    /** Starts below zero, since a ticker's origin is arbitrary and nothing may rely on it. */
    public FakeTicker() {
        this(-1_234_567_890_123L);
    }

    public FakeTicker(long startNanos) {
        nanos = new AtomicLong(startNanos);
    }

    @Override
    public long nanos() {
        return nanos.get();
    }

    public void advance(Duration time) {
        nanos.addAndGet(time.toNanos());
    }
}
