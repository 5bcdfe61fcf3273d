package dev.larder.faults;

import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.EntryLock;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.testing.EveryEventListener;
import dev.larder.testing.Task;
import dev.larder.testing.TestCaches;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.FactoryBuilder.SingletonFactory;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryEventFilter;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;

/** A cache with every kind of callback, each a {@link Site}, and the check that the cache still works. */
final class Rig implements AutoCloseable {
    static final Duration LIFE = Duration.ofMinutes(1);
    static final int CAPACITY = 6;

    /** The first two are cached before each step, and the source has the first four. They collide in pairs. */
    static final List<RowKey> KEYS = IntStream.range(0, 8).mapToObj(RowKey::new).toList();

    enum Bound {
        ENTRIES,
        WEIGHT,
        NO_EVICTION,
        BUDGET
    }

    final LarderCache<RowKey, Row> cache;

    private final Bound bound;
    private final CacheManager manager = Caching.getCachingProvider().getCacheManager(TestCaches.freshUri(), null);
    private final AtomicLong nanos = new AtomicLong();
    private final Source source = new Source();
    private final Listener synchronous = new Listener(Site.SYNCHRONOUS_FILTER, Site.SYNCHRONOUS_LISTENER);
    private final Listener asynchronous = new Listener(Site.ASYNCHRONOUS_FILTER, Site.ASYNCHRONOUS_LISTENER);
    private int checks = 1000;

    @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
    Rig(Bound bound) {
        this.bound = bound;
        AtomicLong time = nanos;
        var configuration = new LarderConfiguration<>(new MutableConfiguration<RowKey, Row>()
                        .setStatisticsEnabled(true)
                        .setReadThrough(true)
                        .setWriteThrough(true)
                        .setCacheLoaderFactory(new SingletonFactory<>(source))
                        .setCacheWriterFactory(new SingletonFactory<>(source))
                        .setExpiryPolicyFactory(Policy::new)
                        .addCacheEntryListenerConfiguration(synchronous.configuration(true))
                        .addCacheEntryListenerConfiguration(asynchronous.configuration(false)))
                .setRefreshAfter(LIFE.dividedBy(2))
                .setEntryTimeout((key, value) -> {
                    Site.ENTRY_TIMEOUT.called();
                    return null;
                })
                .setRemovalListener((key, value, cause) -> Site.REMOVAL_LISTENER.called())
                .setTicker(() -> {
                    Site.TICKER.called();
                    return time.get();
                });
        switch (bound) {
            case ENTRIES -> configuration.setMaxEntries(CAPACITY);
            case NO_EVICTION -> configuration.setMaxEntries(CAPACITY).setEvictionEnabled(false);
            case WEIGHT ->
                configuration.setMaxBytes(10 * CAPACITY).setWeigher((key, value) -> {
                    Site.WEIGHER.called();
                    return 10;
                });
            case BUDGET -> {}
        }
        cache = manager.createCache("rig", configuration).unwrap(LarderCache.class);
    }

    void advance(Duration time) {
        nanos.addAndGet(time.toNanos());
    }

    void reset() {
        cache.clear();
        source.rows.clear();
        cache.put(KEYS.get(0), new Row(0));
        cache.put(KEYS.get(1), new Row(1));
        source.rows.putAll(Map.of(2, 2, 3, 3));
    }

    /** On another thread, which a key that is still held would keep out. */
    void assertWorks() {
        Task.run(() -> {
                    assertCountsAgree();
                    // A lock whose handle never reached its caller ends with its lease.
                    advance(LIFE.dividedBy(4));
                    cache.clear();
                    cache.cleanUp();
                    KEYS.forEach(this::assertKeyWorks);
                    assertThat(cache.metrics().entries()).as("Entries left").isZero();
                    KEYS.subList(0, CAPACITY).forEach(key -> cache.put(key, new Row(0)));
                    assertThat(cache.metrics().entries()).as("Entries that fit").isEqualTo(CAPACITY);
                    if (bound == Bound.ENTRIES || bound == Bound.WEIGHT) {
                        cache.put(KEYS.get(CAPACITY), new Row(0));
                        assertThat(cache.containsKey(KEYS.get(0))).as("Eldest").isFalse();
                    }
                })
                .join();
    }

    private void assertCountsAgree() {
        eventually()
                .untilAsserted(
                        () -> assertThat(cache).hasSize((int) cache.metrics().entries()));
    }

    private void assertKeyWorks(RowKey key) {
        int loaded = ++checks;
        source.rows.put(key.id, loaded);
        // A loadAll whose caller overflowed may still be running, with the row as it was.
        assertThat(cache.get(key, Duration.ZERO)).isEqualTo(new Row(loaded));
        int written = ++checks;
        try (EntryLock<Row> lock = cache.lock(key, LIFE, Duration.ZERO)) {
            lock.putAndUnlock(new Row(written));
        }
        assertThat(cache.getAndRemove(key)).isEqualTo(new Row(written));
        assertThat(synchronous.heard.remove("UPDATED " + written))
                .as("Heard at once")
                .isTrue();
        synchronous.heard.clear();
        asynchronous.await("REMOVED " + written);
    }

    /** Without a call that could find the entry expired. */
    void assertExpiresInTheBackground() {
        cache.clear();
        int value = ++checks;
        cache.put(KEYS.get(0), new Row(value));
        advance(LIFE.multipliedBy(2));
        synchronous.await("EXPIRED " + value);
        asynchronous.await("EXPIRED " + value);
    }

    /** Whether each cached value is the source's. */
    boolean agreesWithSource() {
        for (Cache.Entry<RowKey, Row> entry : cache) {
            if (!Integer.valueOf(entry.getValue().number).equals(source.rows.get(entry.getKey().id))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() {
        Task.run(manager::close).join();
    }

    static final class RowKey implements Serializable {
        private static final long serialVersionUID = 1L;

        private int id;

        RowKey(int id) {
            this.id = id;
        }

        @Override
        public int hashCode() {
            Site.KEY_HASH_CODE.called();
            return id / 2;
        }

        @Override
        public boolean equals(Object other) {
            Site.KEY_EQUALS.called();
            return other instanceof RowKey key && key.id == id;
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            Site.WRITE_OBJECT.called();
            out.defaultWriteObject();
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            Site.READ_OBJECT.called();
            in.defaultReadObject();
        }
    }

    static final class Row implements Serializable {
        private static final long serialVersionUID = 1L;

        private int number;

        Row(int number) {
            this.number = number;
        }

        @Override
        public int hashCode() {
            return number;
        }

        @Override
        public boolean equals(Object other) {
            Site.VALUE_EQUALS.called();
            return other instanceof Row value && value.number == number;
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            Site.WRITE_OBJECT.called();
            out.defaultWriteObject();
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            Site.READ_OBJECT.called();
            in.defaultReadObject();
        }
    }

    private static final class Policy implements ExpiryPolicy {
        @Override
        public javax.cache.expiry.Duration getExpiryForCreation() {
            Site.POLICY.called();
            return javax.cache.expiry.Duration.ONE_MINUTE;
        }

        @Override
        public javax.cache.expiry.Duration getExpiryForAccess() {
            return getExpiryForCreation();
        }

        @Override
        public javax.cache.expiry.Duration getExpiryForUpdate() {
            return getExpiryForCreation();
        }
    }

    private static final class Source implements CacheLoader<RowKey, Row>, CacheWriter<RowKey, Row> {
        final Map<Integer, Integer> rows = new ConcurrentHashMap<>();

        @Override
        public Row load(RowKey key) {
            Site.LOADER.called();
            Integer row = rows.get(key.id);
            return row == null ? null : new Row(row);
        }

        @Override
        public Map<RowKey, Row> loadAll(Iterable<? extends RowKey> keys) {
            Map<RowKey, Row> found = new HashMap<>();
            keys.forEach(key -> found.put(key, load(key)));
            return found;
        }

        @Override
        public void write(Cache.Entry<? extends RowKey, ? extends Row> entry) {
            Site.WRITER.called();
            RowKey key = entry.getKey();
            Row value = entry.getValue();
            rows.put(key.id, value.number);
        }

        @Override
        public void writeAll(Collection<Cache.Entry<? extends RowKey, ? extends Row>> entries) {
            for (var each = entries.iterator(); each.hasNext(); each.remove()) {
                write(each.next());
            }
        }

        @Override
        public void delete(Object key) {
            Site.WRITER.called();
            rows.remove(((RowKey) key).id);
        }

        @Override
        public void deleteAll(Collection<?> keys) {
            for (Iterator<?> each = keys.iterator(); each.hasNext(); each.remove()) {
                delete(each.next());
            }
        }
    }

    private static final class Listener implements EveryEventListener<RowKey, Row>, CacheEntryEventFilter<RowKey, Row> {
        /** The events of checks, whose values are in the thousands. */
        final Set<String> heard = ConcurrentHashMap.newKeySet();

        private final Site filter;
        private final Site listener;

        Listener(Site filter, Site listener) {
            this.filter = filter;
            this.listener = listener;
        }

        MutableCacheEntryListenerConfiguration<RowKey, Row> configuration(boolean synchronous) {
            return new MutableCacheEntryListenerConfiguration<>(
                    new SingletonFactory<>(this), new SingletonFactory<>(this), true, synchronous);
        }

        synchronized void await(String event) {
            long deadline = System.nanoTime() + Task.PATIENCE.toNanos();
            try {
                while (!heard.remove(event)) {
                    assertThat(System.nanoTime() - deadline)
                            .as(listener + " hears " + event)
                            .isNegative();
                    wait(100);
                }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }

        @Override
        public boolean evaluate(CacheEntryEvent<? extends RowKey, ? extends Row> event) {
            filter.called();
            return true;
        }

        @Override
        public void hear(Iterable<CacheEntryEvent<? extends RowKey, ? extends Row>> events) {
            for (var event : events) {
                listener.called();
                Row value = event.getValue();
                if (value.number > 1000) {
                    note(event.getEventType() + " " + value.number);
                }
            }
        }

        private synchronized void note(String event) {
            heard.add(event);
            notifyAll();
        }
    }
}
