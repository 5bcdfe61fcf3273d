package dev.larder.model;

import dev.larder.CacheFullException;
import dev.larder.EntryLockedException;
import dev.larder.Expiry;
import dev.larder.LockLostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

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

        Entry(Object key, int value) {
            this.key = key;
            this.value = value;
        }

        void start(Duration newLifetime) {
            lifetime = newLifetime;
            deadline = lifetime == null ? null : now.plus(lifetime);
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
    private final int bound;
    private final Predicate<Object> mayEvict;

    /** Least recently used first, and never holds an expired entry. */
    private final Map<Object, Entry> entries = new LinkedHashMap<>();

    private final Map<Object, Lease> leases = new HashMap<>();
    private final Map<Integer, Entry> heldVersions = new HashMap<>();
    private final Map<Integer, Lease> heldLeases = new HashMap<>();
    private Duration now = Duration.ZERO;
    private long evictions;

    Model(Expiry expiry, int bound) {
        this(expiry, bound, key -> true);
    }

    /** Evicts the least recently used of the keys that the predicate accepts. */
    Model(Expiry expiry, int bound, Predicate<Object> mayEvict) {
        this.mayEvict = mayEvict;
        this.expiry = expiry;
        this.bound = bound;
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
        return readBounded(key, maxStaleness, atSource);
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
        Entry old = entries.remove(key);
        return old == null ? null : old.value;
    }

    @Override
    public void removeAll(Set<Integer> keys) {
        keys.forEach(this::remove);
    }

    @Override
    public void clear() {
        entries.clear();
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
        return readBounded(new PageId(query), maxStaleness, atSource);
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
        entries.values().removeIf(entry -> reached(entry.deadline) && !leases.containsKey(entry.key));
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

    private Integer readBounded(Object key, Duration maxStaleness, Integer atSource) {
        Entry entry = entries.get(key);
        if (entry != null && !reached(entry.written.plus(maxStaleness))) {
            return read(key);
        }
        if (leases.containsKey(key)) {
            return atSource;
        }
        if (atSource != null && makeRoomFor(key)) {
            write(key, atSource, null);
        }
        return atSource;
    }

    private void write(Object key, int value, Duration timeout) {
        if (!makeRoomFor(key)) {
            throw new CacheFullException("full");
        }
        Entry entry = new Entry(key, value);
        entry.start(timeout != null || expiry.kind() == Expiry.Kind.NEVER ? timeout : expiry.time());
        leases.remove(key);
        entries.remove(key);
        entries.put(key, entry);
    }

    private boolean makeRoomFor(Object key) {
        if (entries.containsKey(key) || entries.size() < bound) {
            return true;
        }
        if (leases.keySet().containsAll(entries.keySet())) {
            return false;
        }
        entries.remove(entries.keySet().stream()
                .filter(other -> !leases.containsKey(other) && mayEvict.test(other))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The cache evicted nothing, or a locked entry")));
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
