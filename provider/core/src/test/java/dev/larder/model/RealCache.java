package dev.larder.model;

import static dev.larder.RequestOptions.defaults;

import dev.larder.CacheView;
import dev.larder.EntryLock;
import dev.larder.LarderCache;
import dev.larder.LarderEntry;
import dev.larder.LockLostException;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.testing.FakeTicker;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;

/** A Larder cache as a subject. */
final class RealCache implements Subject {
    private final LarderCache<Integer, Integer> cache;
    private final FakeTicker ticker;
    private final RemovalLog removals;
    private final Map<Integer, LarderEntry<Integer, Integer>> entries = new ConcurrentHashMap<>();
    private final Map<Integer, EntryLock<Integer>> locks = new ConcurrentHashMap<>();

    RealCache(LarderCache<Integer, Integer> cache, FakeTicker ticker) {
        this(cache, ticker, new RemovalLog());
    }

    /** The log is the cache's removal listener. */
    RealCache(LarderCache<Integer, Integer> cache, FakeTicker ticker, RemovalLog removals) {
        this.removals = removals;
        this.cache = cache;
        this.ticker = ticker;
    }

    @Override
    public void advance(Duration time) {
        ticker.advance(time);
    }

    @Override
    public Integer get(int key) {
        return cache.get(key);
    }

    @Override
    public Integer get(int key, Duration maxStaleness, Integer atSource) {
        return atSource == null
                ? cache.get(key, maxStaleness)
                : view(maxStaleness).get(key, same -> atSource);
    }

    @Override
    public Map<Integer, Integer> getAll(Set<Integer> keys) {
        return cache.getAll(keys);
    }

    @Override
    public boolean containsKey(int key) {
        return cache.containsKey(key);
    }

    @Override
    public Map<Integer, Integer> iterate() {
        Map<Integer, Integer> found = new HashMap<>();
        cache.forEach(entry -> found.put(entry.getKey(), entry.getValue()));
        return found;
    }

    @Override
    public void put(int key, int value, Duration timeout) {
        if (timeout == null) {
            cache.put(key, value);
        } else {
            cache.put(key, value, timeout);
        }
    }

    @Override
    public void putAll(Map<Integer, Integer> values) {
        cache.putAll(values);
    }

    @Override
    public boolean putIfAbsent(int key, int value, Duration timeout) {
        return timeout == null ? cache.putIfAbsent(key, value) : cache.putIfAbsent(key, value, timeout);
    }

    @Override
    public Integer getAndPut(int key, int value) {
        return cache.getAndPut(key, value);
    }

    @Override
    public boolean replace(int key, int value) {
        return cache.replace(key, value);
    }

    @Override
    public boolean replace(int key, int expected, int value) {
        return cache.replace(key, expected, value);
    }

    @Override
    public Integer getAndReplace(int key, int value) {
        return cache.getAndReplace(key, value);
    }

    @Override
    public boolean remove(int key) {
        return cache.remove(key);
    }

    @Override
    public boolean remove(int key, int expected) {
        return cache.remove(key, expected);
    }

    @Override
    public Integer getAndRemove(int key) {
        return cache.getAndRemove(key);
    }

    @Override
    public void removeAll(Set<Integer> keys) {
        cache.removeAll(keys);
    }

    @Override
    public void clear() {
        cache.clear();
    }

    @Override
    public Integer invoke(int key, boolean increment) {
        return cache.invoke(key, (entry, arguments) -> {
            Integer value = entry.getValue();
            if (increment && value != null) {
                entry.setValue(value + 1);
            }
            return value;
        });
    }

    @Override
    public boolean resetTimeout(int key, Duration timeout) {
        return cache.resetTimeout(key, timeout);
    }

    @Override
    public Seen getEntry(int holder, int key) {
        LarderEntry<Integer, Integer> entry = cache.getEntry(key);
        if (entry == null) {
            return null;
        }
        entries.put(holder, entry);
        return new Seen(entry.getValue(), entry.age(), entry.timeLeft());
    }

    @Override
    public boolean replaceIfVersion(int holder, int value) {
        LarderEntry<Integer, Integer> entry = entries.get(holder);
        return entry != null && cache.replaceIfVersion(entry.getKey(), entry.version(), value);
    }

    @Override
    public boolean removeIfVersion(int holder) {
        LarderEntry<Integer, Integer> entry = entries.get(holder);
        return entry != null && cache.removeIfVersion(entry.getKey(), entry.version());
    }

    @Override
    public Locked getAndLock(int holder, int key, Duration lease) {
        return keep(holder, cache.getAndLock(key, lease));
    }

    @Override
    public Locked lock(int holder, int key, Duration lease) {
        return keep(holder, cache.lock(key, lease, Duration.ZERO));
    }

    @Override
    public void putAndUnlock(int holder, int value, Duration timeout) {
        if (timeout == null) {
            lockOf(holder).putAndUnlock(value);
        } else {
            lockOf(holder).putAndUnlock(value, timeout);
        }
    }

    @Override
    public void unlock(int holder, Duration timeout) {
        if (timeout == null) {
            lockOf(holder).unlock();
        } else {
            lockOf(holder).unlock(timeout);
        }
    }

    @Override
    public int page(int query, Duration maxStaleness, int atSource) {
        return view(maxStaleness)
                .page(
                        Query.of(Integer.class, "q", query).withTags(Subject.tagOf(query)),
                        null,
                        (same, from) -> new Page<>(List.of(atSource), null))
                .items()
                .get(0);
    }

    @Override
    public void putBypassing(int key, int value) {
        cache.with(defaults().withBypass(true)).put(key, value);
    }

    @Override
    public long evictions() {
        return cache.metrics().evictedEntries();
    }

    @Override
    public Integer getOrLoad(int key, Integer atSource) {
        return cache.get(key, same -> atSource);
    }

    @Override
    public Integer getWhileFailing(int key, Duration maxStaleness, Duration staleIfError) {
        return cache.with(defaults().withMaxStaleness(maxStaleness).withStaleIfError(staleIfError))
                .get(key, same -> {
                    throw new IllegalStateException("The source is down");
                });
    }

    @Override
    public Integer asyncGetOrLoad(int key, int atSource) {
        return join(cache.async().get(key, same -> CompletableFuture.completedFuture(atSource)));
    }

    @Override
    public Map<Integer, Integer> asyncGetAll(Set<Integer> keys) {
        return join(cache.async().getAll(keys));
    }

    @Override
    public void asyncPut(int key, int value) {
        join(cache.async().put(key, value));
    }

    @Override
    public boolean asyncRemove(int key) {
        return join(cache.async().remove(key));
    }

    private static <T> T join(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }

    @Override
    public void invalidateQueries(String tag) {
        if (tag == null) {
            cache.invalidateQueries();
        } else {
            cache.invalidateQueries(tag);
        }
    }

    @Override
    public void setMaxEntries(int maxEntries) {
        cache.setMaxEntries(maxEntries);
    }

    @Override
    public Map<Integer, List<Removal>> takeRemovals() {
        cache.cleanUp();
        return removals.take();
    }

    private CacheView<Integer, Integer> view(Duration maxStaleness) {
        return cache.with(defaults().withMaxStaleness(maxStaleness));
    }

    private Locked keep(int holder, EntryLock<Integer> lock) {
        if (lock == null) {
            return null;
        }
        locks.put(holder, lock);
        return new Locked(lock.value());
    }

    private EntryLock<Integer> lockOf(int holder) {
        EntryLock<Integer> lock = locks.get(holder);
        if (lock == null) {
            throw new LockLostException("The holder has never had a lock");
        }
        return lock;
    }
}
