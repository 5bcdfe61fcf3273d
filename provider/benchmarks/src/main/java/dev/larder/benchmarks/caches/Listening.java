package dev.larder.benchmarks.caches;

import dev.larder.benchmarks.harness.Operation;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryCreatedListener;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryUpdatedListener;

/** Puts that a listener hears. */
public final class Listening
        implements CacheEntryCreatedListener<Object, Object>, CacheEntryUpdatedListener<Object, Object> {
    private static final int BURST = 1 << 10;
    private static final int BACKLOG = 8 * BURST;

    private final boolean synchronous;
    private final LongAdder delivered = new LongAdder();
    private boolean heard;

    public Listening(boolean synchronous) {
        this.synchronous = synchronous;
    }

    public static Operation synchronously(Fixture fixture) {
        new Listening(true).listenTo(fixture);
        return Work.PUT.apply(fixture);
    }

    /** Waits when the listener falls far behind, so that the rate is of events delivered and not of events queued. */
    public static Operation asynchronously(Fixture fixture) {
        Listening listener = new Listening(false);
        listener.listenTo(fixture);
        Operation put = Work.PUT.apply(fixture);
        AtomicLong sent = new AtomicLong();
        return step -> {
            long puts = sent.incrementAndGet();
            if (puts % BURST == 0) {
                listener.awaitDelivery(puts - BACKLOG);
            }
            return put.run(step);
        };
    }

    public CacheEntryListenerConfiguration<Object, Object> configuration() {
        return new MutableCacheEntryListenerConfiguration<>(CacheSpec.factoryOf(this), null, false, synchronous);
    }

    @Override
    public void onCreated(Iterable<CacheEntryEvent<?, ?>> events) {
        onUpdated(events);
    }

    @Override
    public void onUpdated(Iterable<CacheEntryEvent<?, ?>> events) {
        for (CacheEntryEvent<?, ?> event : events) {
            // Written once, because a shared counter would cost the writers more than some providers' whole put.
            if (event.getValue() != null && !heard) {
                heard = true;
            }
            if (!synchronous) {
                delivered.increment();
            }
        }
    }

    private void listenTo(Fixture fixture) {
        fixture.cache().registerCacheEntryListener(configuration());
        fixture.resources().closeLater(() -> Claims.require(heard, "calls its listener"));
    }

    @SuppressWarnings(
            "ThreadPriorityCheck") // A sleep would be longer than the wait, and a spin would take the listener's core.
    private void awaitDelivery(long events) {
        while (delivered.sum() < events) {
            Thread.yield();
        }
    }
}
