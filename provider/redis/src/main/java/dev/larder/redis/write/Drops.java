package dev.larder.redis.write;

import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.StoreException;
import dev.larder.redis.partition.Chores;
import dev.larder.redis.partition.EntryScan;
import dev.larder.redis.partition.Partitions;
import dev.larder.redis.partition.Scripts;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Clears the cache, and removes the entries that failed writes may have left out of date. While the server is down,
 * those removals are owed. They are made in the background as soon as it answers, and until then this node's operations
 * on those entries wait.
 *
 * <p>When too many ids are owed, their whole partitions are marked for clearing instead. The marks assume a cluster's
 * partitions, since the server may not yet have said whether it is one.
 */
public final class Drops {
    private static final int MOST_IDS = 20_000;
    private static final int ALL = -1;

    private final Partitions partitions;
    private final Chores chores;
    private final Chores.Chore chore;
    private final Consumer<EntryId> onChange;
    private final Runnable onClear;

    /**
     * The owed removals. Each failure stores a new object, so that the answer to an earlier removal of the same id
     * cannot cancel it.
     */
    private final Map<EntryId, Object> ids = new ConcurrentHashMap<>();

    /** A bit for each partition that has to be cleared, and for each whose clear is running. Written under the monitor. */
    private volatile int toClear;

    private volatile int clearing;

    /** Written by the chore alone. */
    private volatile long roundsBegun;

    private volatile long roundsEnded;
    private volatile @Nullable StoreException lastFailure;

    /** The two callbacks end what this JVM has kept of an entry, and of all entries. */
    public Drops(Partitions partitions, Chores chores, Consumer<EntryId> onChange, Runnable onClear) {
        this.partitions = partitions;
        this.chores = chores;
        this.onChange = onChange;
        this.onClear = onClear;
        chore = chores.add(this::owesAny, this::runRound);
    }

    private boolean owesAny() {
        return (toClear | clearing) != 0 || !ids.isEmpty();
    }

    /** This neither waits nor throws. */
    public void dropLater(EntryId id) {
        int bit = 1 << id.partition(Partitions.IN_A_CLUSTER);
        if (ids.size() < MOST_IDS) {
            ids.put(id, new Object());
        } else {
            clearLater(bit);
        }
        onChange.accept(id);
    }

    public void clearLater() {
        clearLater(ALL);
        onClear.run();
    }

    /** What a cache with eviction off holds may be nowhere else, so only its users clear it. */
    private synchronized void clearLater(int bits) {
        if (partitions.isEvictable()) {
            toClear |= bits;
        }
    }

    /** Returns once nothing is owed for the entry, and fails if the server does not allow that in time. */
    public void awaitDrop(EntryId id) {
        if (owesAny()) {
            awaitDrops(List.of(id));
        }
    }

    public void awaitDrops(Collection<EntryId> wanted) {
        if (owesAny()) {
            List<EntryId> owed = wanted.stream().filter(this::owes).toList();
            await(
                    owed.stream().map(partitions::of).collect(Collectors.toSet()),
                    () -> owed.stream().noneMatch(this::owes));
        }
    }

    public void awaitAll() {
        if (owesAny()) {
            await(partitionsIn(ALL), () -> !owesAny());
        }
    }

    private boolean owes(EntryId id) {
        // In this order, since the bits move from the first to the second.
        int bits = toClear;
        bits |= clearing;
        return ids.containsKey(id) || (bits != 0 && (partitions.count() == 1 || (bits >>> partitions.of(id) & 1) != 0));
    }

    private void await(Set<Integer> needed, BooleanSupplier done) {
        if (needed.isEmpty()) {
            return;
        }
        // While the server is down, this fails at once.
        needed.forEach(partition -> partitions.call(partition, partitions.probe(partition)));
        long round = roundsBegun + 1;
        chore.start();
        Waits.awaitQuietly(
                this,
                () -> done.getAsBoolean() || roundsEnded >= round || chores.isStopped(),
                partitions.server().timeout().toNanos());
        if (!done.getAsBoolean()) {
            throw StoreException.unavailable(
                    "has yet to drop the entries that it failed to write to Redis. Try again in a moment.",
                    lastFailure);
        }
    }

    private Set<Integer> partitionsIn(int bits) {
        int count = partitions.count();
        return IntStream.range(0, count)
                .filter(partition -> count == 1 ? bits != 0 : (bits >>> partition & 1) != 0)
                .boxed()
                .collect(Collectors.toSet());
    }

    private int bitsOf(Set<Integer> some) {
        return partitions.count() == 1 && !some.isEmpty()
                ? ALL
                : some.stream().mapToInt(partition -> 1 << partition).sum();
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread at a time.
    private void runRound() {
        roundsBegun++;
        try {
            dropIds();
            clearOwed();
            lastFailure = null;
        } catch (StoreException e) {
            lastFailure = e;
            throw e;
        } finally {
            roundsEnded++;
            Waits.wakeAll(this);
        }
    }

    private void dropIds() {
        Set<Integer> owing = ids.keySet().stream().map(partitions::of).collect(Collectors.toSet());
        Set<Integer> answering = partitions.askEach(owing, partitions::probe).keySet();
        Map<EntryId, Object> owed = new HashMap<>();
        ids.forEach((id, note) -> {
            if (answering.contains(partitions.of(id))) {
                owed.put(id, note);
            }
        });
        for (Partitions.Answer answer : partitions.ask(
                partitions.batches(owed.keySet(), Partitions.BATCH),
                batch -> partitions.script(Scripts.CLEAR, batch, 0, 1))) {
            if (!answer.reply().isError()) {
                answer.batch().ids().forEach(onChange);
                answer.batch().ids().forEach(id -> ids.remove(id, owed.get(id)));
            }
        }
    }

    private void clearOwed() {
        Set<Integer> owed;
        synchronized (this) {
            owed = partitionsIn(toClear);
            clearing = toClear;
            toClear = 0;
        }
        try {
            if (!owed.isEmpty()) {
                clear(owed, true);
            }
        } finally {
            clearing = 0;
        }
    }

    /**
     * Ends every lock and load, and drops entries. What it fails to reach is cleared later.
     *
     * @param items false to drop only pages and not-found marks
     * @return how many entries it dropped
     */
    public long clear(boolean items) {
        Set<Integer> all;
        try {
            all = partitionsIn(ALL);
        } catch (StoreException e) {
            clearLater();
            throw e;
        }
        return clear(all, items);
    }

    private long clear(Set<Integer> some, boolean items) {
        EntryScan scan = EntryScan.ofAll(partitions, some);
        Set<Integer> uncleared = some;
        long dropped = 0;
        try {
            while (scan.hasNext()) {
                dropped += partitions.runOn(scan.next(), Scripts.CLEAR, items ? 0 : 1, 0);
                uncleared = scan.unscanned();
            }
            return dropped;
        } catch (StoreException e) {
            // The step that failed may have been the last of its partitions.
            clearLater(e.isUnavailable() ? bitsOf(items ? uncleared : some) : 0);
            throw e;
        } finally {
            onClear.run();
        }
    }
}
