package dev.larder.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.CacheFullException;
import dev.larder.EntryLockedException;
import dev.larder.EntryTimeout;
import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.LockLostException;
import dev.larder.RemovalCause;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import javax.cache.integration.CacheLoaderException;

/** The rules, as plainly as they can be written. Not safe for several threads. */
final class Model implements Subject {
    private record PageId(int query) {}

    /** One write of a key. Its identity is its version. */
    private final class Entry {
        final Object key;
        final int value;
        final Duration written = now;
        Duration lifetime;
        Duration deadline;
        boolean outdated;

        Entry(Object key, int value) {
            this.key = key;
            this.value = value;
        }

        void start(Duration newLifetime) {
            lifetime = newLifetime;
            deadline = lifetime == null ? null : now.plus(lifetime);
            Duration latest = expiry.maxAge().map(written::plus).orElse(null);
            if (latest != null && deadline.compareTo(latest) > 0) {
                deadline = latest;
            }
        }
    }

    private static final class Lease {
        final int key;
        final Duration end;

        Lease(int key, Duration end) {
            this.key = key;
            this.end = end;
        }
    }

    private final Expiry expiry;
    private final Duration refreshAfter;
    private final EntryTimeout<Integer, Integer> entryTimeout;
    private final RemovalLog removals = new RemovalLog();
    private final Predicate<Object> mayEvict;

    /** Least recently used first, and never holds an expired entry. */
    private final Map<Object, Entry> entries = new LinkedHashMap<>();

    private final Map<Object, Lease> leases = new HashMap<>();
    private final Map<Integer, Entry> heldVersions = new HashMap<>();
    private final Map<Integer, Lease> heldLeases = new HashMap<>();
    private Duration now = Duration.ZERO;
    private int bound;
    private long evictions;

    Model(Expiry expiry, int bound) {
        this(new LarderConfiguration<Integer, Integer>().setExpiry(expiry), expiry, bound, key -> true);
    }

    /** Evicts the least recently used of the keys that the predicate accepts. */
    Model(LarderConfiguration<Integer, Integer> configuration, Expiry expiry, int bound, Predicate<Object> mayEvict) {
        this.expiry = expiry;
        this.bound = bound;
        this.mayEvict = mayEvict;
        refreshAfter = configuration.getRefreshAfter().orElse(null);
        entryTimeout = configuration.getEntryTimeout().orElse((key, value) -> null);
    }

    boolean isLocked(int key) {
        return leases.containsKey(key);
    }

    @Override
    public void advance(Duration time) {
        now = now.plus(time);
        expire();
    }

    @Override
    public Integer get(int key) {
        return read(key);
    }

    @Override
    public Integer get(int key, Duration maxStaleness, Integer atSource) {
        if (atSource != null) {
            return readOrLoad(key, maxStaleness, atSource);
        }
        return isYounger(entries.get(key), maxStaleness) ? read(key) : null;
    }

    @Override
    public Integer getOrLoad(int key, Integer atSource) {
        return readOrLoad(key, null, atSource);
    }

    /** A copy that stands in for the source does not slide. */
    @Override
    public Integer getWhileFailing(int key, Duration maxStaleness, Duration staleIfError) {
        if (isYounger(entries.get(key), maxStaleness)) {
            return read(key);
        }
        if (isYounger(entries.get(key), staleIfError)) {
            return use(key).value;
        }
        throw new CacheLoaderException("down");
    }

    @Override
    public void invalidateQueries(String tag) {
        for (Entry entry : entries.values()) {
            entry.outdated |=
                    entry.key instanceof PageId page && (tag == null || tag.equals(Subject.tagOf(page.query())));
        }
    }

    /** The bound must leave room for the locked entries. */
    @Override
    public void setMaxEntries(int maxEntries) {
        bound = maxEntries;
        while (entries.size() > bound) {
            assertThat(evictOne()).isTrue();
        }
    }

    int lockedKeys() {
        return leases.size();
    }

    @Override
    public Map<Integer, List<Removal>> takeRemovals() {
        return removals.take();
    }

    @Override
    public Map<Integer, Integer> getAll(Set<Integer> keys) {
        return keys.stream().filter(this::containsKey).collect(Collectors.toMap(key -> key, this::read));
    }

    @Override
    public boolean containsKey(int key) {
        return entries.containsKey(key);
    }

    @Override
    public Map<Integer, Integer> iterate() {
        Map<Integer, Integer> found = new HashMap<>();
        for (Entry entry : entries.values()) {
            if (entry.key instanceof Integer key) {
                slide(entry);
                found.put(key, entry.value);
            }
        }
        return found;
    }

    @Override
    public void put(int key, int value, Duration timeout) {
        write(key, value, timeout);
    }

    @Override
    public void putAll(Map<Integer, Integer> values) {
        values.forEach((key, value) -> write(key, value, null));
    }

    @Override
    public boolean putIfAbsent(int key, int value, Duration timeout) {
        if (use(key) != null) {
            return false;
        }
        write(key, value, timeout);
        return true;
    }

    @Override
    public Integer getAndPut(int key, int value) {
        Integer old = read(key);
        write(key, value, null);
        return old;
    }

    @Override
    public boolean replace(int key, int value) {
        return getAndReplace(key, value) != null;
    }

    @Override
    public boolean replace(int key, int expected, int value) {
        return Objects.equals(read(key), expected) && replace(key, value);
    }

    @Override
    public Integer getAndReplace(int key, int value) {
        return containsKey(key) ? getAndPut(key, value) : null;
    }

    @Override
    public boolean remove(int key) {
        return getAndRemove(key) != null;
    }

    @Override
    public boolean remove(int key, int expected) {
        return Objects.equals(read(key), expected) && remove(key);
    }

    @Override
    public Integer getAndRemove(int key) {
        leases.remove(key);
        Entry old = drop(key, RemovalCause.REMOVED);
        return old == null ? null : old.value;
    }

    @Override
    public void removeAll(Set<Integer> keys) {
        keys.forEach(this::remove);
    }

    @Override
    public void clear() {
        List.copyOf(entries.keySet()).forEach(key -> drop(key, RemovalCause.CLEARED));
        leases.clear();
    }

    @Override
    public Integer invoke(int key, boolean increment) {
        Integer value = read(key);
        if (increment && value != null) {
            write(key, value + 1, null);
        }
        return value;
    }

    @Override
    public boolean resetTimeout(int key, Duration timeout) {
        Entry entry = use(key);
        if (entry != null) {
            entry.start(timeout);
        }
        return entry != null;
    }

    @Override
    public Seen getEntry(int holder, int key) {
        if (read(key) == null) {
            return null;
        }
        Entry entry = entries.get(key);
        heldVersions.put(holder, entry);
        Optional<Duration> timeLeft =
                Optional.ofNullable(entry.deadline).map(end -> reached(end) ? Duration.ZERO : end.minus(now));
        return new Seen(entry.value, now.minus(entry.written), timeLeft);
    }

    @Override
    public boolean replaceIfVersion(int holder, int value) {
        Entry seen = heldVersions.get(holder);
        return isCurrent(seen) && replace((Integer) seen.key, value);
    }

    @Override
    public boolean removeIfVersion(int holder) {
        Entry seen = heldVersions.get(holder);
        return isCurrent(seen) && remove((Integer) seen.key);
    }

    @Override
    public Locked getAndLock(int holder, int key, Duration lease) {
        return containsKey(key) || leases.containsKey(key) ? lock(holder, key, lease) : null;
    }

    @Override
    public Locked lock(int holder, int key, Duration lease) {
        if (leases.containsKey(key)) {
            throw new EntryLockedException("locked");
        }
        leases.put(key, new Lease(key, now.plus(lease)));
        heldLeases.put(holder, leases.get(key));
        return new Locked(read(key));
    }

    @Override
    public void putAndUnlock(int holder, int value, Duration timeout) {
        write(lockedKeyOf(holder), value, timeout);
    }

    @Override
    public void unlock(int holder, Duration timeout) {
        int key = lockedKeyOf(holder);
        leases.remove(key);
        use(key);
        if (timeout != null) {
            resetTimeout(key, timeout);
        }
        expire();
    }

    @Override
    public int page(int query, Duration maxStaleness, int atSource) {
        return readOrLoad(new PageId(query), maxStaleness, atSource);
    }

    @Override
    public void putBypassing(int key, int value) {
        remove(key);
    }

    @Override
    public long evictions() {
        return evictions;
    }

    private boolean reached(Duration moment) {
        return moment != null && now.compareTo(moment) >= 0;
    }

    private void expire() {
        leases.values().removeIf(lease -> reached(lease.end));
        entries.values().stream()
                .filter(entry -> reached(entry.deadline) && !leases.containsKey(entry.key))
                .toList()
                .forEach(entry -> drop(entry.key, RemovalCause.EXPIRED));
    }

    private Entry drop(Object key, RemovalCause cause) {
        Entry old = entries.remove(key);
        if (old != null && key instanceof Integer item) {
            removals.onRemoval(item, old.value, cause);
        }
        return old;
    }

    /** Small integers are each one object, so an equal value is the same one, and that is no removal. */
    private void replaced(Object key, int value, Entry successor) {
        if (key instanceof Integer item && (successor == null || successor.value != value)) {
            removals.onRemoval(item, value, RemovalCause.REPLACED);
        }
    }

    private Entry use(Object key) {
        Entry entry = entries.remove(key);
        if (entry != null) {
            entries.put(key, entry);
        }
        return entry;
    }

    /** A deadline that has passed under a lock stays passed. */
    private void slide(Entry entry) {
        if (expiry.kind() == Expiry.Kind.SLIDING && !reached(entry.deadline)) {
            entry.start(entry.lifetime);
        }
    }

    private Integer read(Object key) {
        Entry entry = use(key);
        if (entry == null) {
            return null;
        }
        slide(entry);
        return entry.value;
    }

    private boolean isYounger(Entry entry, Duration age) {
        return entry != null && !entry.outdated && (age == null || !reached(entry.written.plus(age)));
    }

    private Integer readOrLoad(Object key, Duration maxStaleness, Integer atSource) {
        Entry entry = entries.get(key);
        if (isYounger(entry, maxStaleness) && isYounger(entry, refreshAfter)) {
            return read(key);
        }
        if (atSource == null) {
            drop(key, RemovalCause.REMOVED);
        } else if (!leases.containsKey(key) && makeRoomFor(key)) {
            write(key, atSource, null);
        } else {
            replaced(key, atSource, entry);
        }
        return atSource;
    }

    private void write(Object key, int value, Duration timeout) {
        if (!makeRoomFor(key)) {
            throw new CacheFullException("full");
        }
        Duration own = timeout == null && key instanceof Integer item ? entryTimeout.of(item, value) : timeout;
        Entry entry = new Entry(key, value);
        entry.start(own != null || expiry.kind() == Expiry.Kind.NEVER ? own : expiry.time());
        leases.remove(key);
        Entry old = entries.remove(key);
        entries.put(key, entry);
        if (old != null) {
            replaced(key, old.value, entry);
        }
    }

    private boolean makeRoomFor(Object key) {
        return entries.containsKey(key) || entries.size() < bound || evictOne();
    }

    private boolean evictOne() {
        if (leases.keySet().containsAll(entries.keySet())) {
            return false;
        }
        Object victim = entries.keySet().stream()
                .filter(other -> !leases.containsKey(other) && mayEvict.test(other))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The cache evicted nothing, or a locked entry"));
        drop(victim, RemovalCause.EVICTED);
        evictions++;
        return true;
    }

    /** Comparing versions reads the entry, as comparing values does. */
    private boolean isCurrent(Entry seen) {
        return seen != null && read(seen.key) != null && seen.equals(entries.get(seen.key));
    }

    private int lockedKeyOf(int holder) {
        Lease lease = heldLeases.get(holder);
        if (lease == null || !lease.equals(leases.get(lease.key))) {
            throw new LockLostException("lost");
        }
        return lease.key;
    }
}
