package dev.larder.internal.footprint;

import dev.larder.internal.concurrent.Background;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that stores without a stated bound share. Past the limit, the largest of them evict.
 *
 * <p>A write measures nothing. A store's size is taken to be its number of entries times the cost of one, which a
 * {@link Census} finds in the background. Should that be too low, the {@link Backstop} still keeps the heap from
 * filling.
 */
public final class MemoryBudget {
    /** A third of the maximum heap, for every manager that sets no budget of its own. */
    public static final MemoryBudget DEFAULT = new MemoryBudget(HeapGauge.MAX / 3, Mode.ONCE_HEAP_IS_LARGER);

    /** For stores whose own bound rests on estimates: it has no limit, and evicts only what those may have missed. */
    public static final MemoryBudget BACKSTOP_ONLY = new MemoryBudget(Long.MAX_VALUE, Mode.NEVER);

    /** When the limit binds. */
    private enum Mode {
        ALWAYS,
        ONCE_HEAP_IS_LARGER,
        NEVER
    }

    private static final long LARGEST_STEP = 16 * 1024;
    private static final int STORES_IN_A_CENSUS = 32;

    /** A census takes about a hundredth of a small heap. */
    private static final int OBJECTS_IN_A_CENSUS = (int) Math.max(8192, Math.min(32_768, HeapGauge.MAX / 4096));

    /** The pause after a census, as a multiple of the time that it took. */
    private static final int REST_FACTOR = 20;

    /** Stores are measured this often even if nothing seems to have changed. */
    private static final long LONGEST_REST_NANOS = TimeUnit.SECONDS.toNanos(5);

    final Set<Account> accounts = ConcurrentHashMap.newKeySet();

    private final long limit;
    private final long step;
    private final Mode mode;
    private final AtomicLong reported = new AtomicLong();
    private final AtomicBoolean reviewing = new AtomicBoolean();
    private final Object measuring = new Object();
    private final Runnable review = this::review;

    /** Whether the heap holds enough for the limit to matter. It binds only after a census has followed. */
    private volatile boolean relevant;

    private volatile boolean binding;
    private volatile boolean changed;
    private volatile boolean measureWanted;
    private volatile long commonBytes;
    private volatile long restUntil = System.nanoTime();
    private volatile @Nullable Donors donors;

    /** The least that the heap has held since it last grew by much. For the thread that looks at the heap. */
    private long leastHeld;

    /** A budget that the user has set. */
    public MemoryBudget(long limit) {
        this(limit, Mode.ALWAYS);
    }

    private MemoryBudget(long limit, Mode mode) {
        this.limit = limit;
        this.mode = mode;
        step = Math.min(LARGEST_STEP, limit / 1024);
        relevant = mode == Mode.ALWAYS;
        binding = relevant;
    }

    /** The store may be called from then on, by any thread, until it {@linkplain Account#leave leaves}. */
    public synchronized Account join(String cacheName, Budgeted store) {
        Account account = new Account(this, cacheName, store);
        accounts.add(account);
        Backstop.JVM.watch(this);
        return account;
    }

    synchronized void leave(Account account) {
        accounts.remove(account);
        donors = null;
        if (accounts.isEmpty()) {
            commonBytes = 0;
            Backstop.JVM.forget(this);
        }
    }

    boolean hasLimit() {
        return mode != Mode.NEVER;
    }

    /** No entry of more weight can stay. */
    public long limit() {
        return limit;
    }

    long used() {
        return reported.get() + commonBytes;
    }

    void add(long bytes) {
        reported.addAndGet(bytes);
    }

    boolean isBinding() {
        return binding;
    }

    /** Takes an upper bound on the live heap. */
    void heapHolds(long bytes) {
        leastHeld = Math.min(leastHeld, bytes);
        if (bytes - leastHeld > HeapGauge.MAX / 16) {
            // Values may have grown without a write.
            leastHeld = bytes;
            noteChange();
        }
        if (mode == Mode.ONCE_HEAP_IS_LARGER) {
            relevant = bytes > limit;
            if (!relevant) {
                binding = false;
            } else if (!binding) {
                reviewAfterRest();
            }
        }
    }

    void noteChange() {
        if (!changed) {
            changed = true;
        }
    }

    void enforce(Account writer) {
        follow(writer);
        if (used() > limit) {
            reclaim(0, 0);
        }
    }

    /** Has stores that are larger than the writer evict until so many bytes more fit, and tells whether they do. */
    boolean makeRoom(Account writer, long bytes) {
        follow(writer);
        long own = writer.report(0);
        if (bytes <= limit - own) {
            reclaim(bytes, own);
        }
        return bytes <= limit - used();
    }

    private void follow(Account writer) {
        if (writer.hasDoubled() && mode == Mode.ALWAYS) {
            // A budget that was set may be far below the heap, and a writer could pass it many times before a review.
            measure(accounts.size() <= STORES_IN_A_CENSUS ? List.copyOf(accounts) : List.of(writer));
        } else if (writer.hasDoubled() || writer.hasTurnedOver()) {
            reviewAfterRest();
        }
        long bytes = writer.report(step);
        Donors chosen = donors;
        if (chosen != null && chosen.isOutgrownBy(bytes)) {
            donors = null;
        }
    }

    /** Evicts until so many bytes more fit, but takes no store below the floor. */
    private void reclaim(long wanted, long floor) {
        for (long excess; binding && (excess = used() + wanted - limit) > 0; ) {
            Donors chosen = donors;
            Account donor = chosen == null ? null : chosen.next();
            if (chosen == null || (donor == null && !chosen.isEmpty())) {
                accounts.forEach(account -> account.report(0));
                donors = new Donors(accounts, used() + wanted - limit, limit);
            } else if (donor == null || donor.bytes() <= floor) {
                return;
            } else {
                donor.shed(Math.min(excess, donor.bytes() - Math.max(floor, chosen.level)));
            }
        }
    }

    /** Asks for a census although the limit may not bind, if the last one is out of date. */
    void measureSoon(Account account) {
        if (account.hasDoubled() || System.nanoTime() - restUntil > LONGEST_REST_NANOS) {
            measureWanted = true;
        }
    }

    /** On the timer. */
    void tick() {
        donors = null;
        if (binding) {
            for (Account account : accounts) {
                account.stuck = false;
                account.report(0);
            }
        }
        boolean due = changed || used() > limit || System.nanoTime() - restUntil > LONGEST_REST_NANOS;
        if (measureWanted || (binding && due)) {
            reviewAfterRest();
        }
    }

    private void reviewAfterRest() {
        if (!reviewing.get() && System.nanoTime() - restUntil >= 0) {
            Background.executeUnlessRunning(reviewing, review);
        }
    }

    private void review() {
        try {
            long start = System.nanoTime();
            changed = false;
            measureWanted = false;
            measureAll();
            long end = System.nanoTime();
            // A pause of the collector may have been part of that time.
            restUntil = end + Math.min(REST_FACTOR * (end - start), LONGEST_REST_NANOS);
            binding = relevant;
        } finally {
            reviewing.set(false);
        }
        reclaim(0, 0);
    }

    void measureAll() {
        measure(List.copyOf(accounts));
    }

    private void measure(List<Account> some) {
        synchronized (measuring) {
            List<Account> filled =
                    some.stream().filter(account -> account.store.entries() > 0).toList();
            List<Footprint> found = new ArrayList<>();
            long common = some.size() < accounts.size() ? commonBytes : 0;
            for (int from = 0; from < filled.size(); from += STORES_IN_A_CENSUS) {
                List<Account> batch = filled.subList(from, Math.min(filled.size(), from + STORES_IN_A_CENSUS));
                Census.Result result =
                        Census.of(batch.stream().map(account -> account.store).toList(), OBJECTS_IN_A_CENSUS);
                found.addAll(result.footprints());
                // What the stores of one batch have in common, those of the next are likely to have too.
                common = Math.max(common, result.commonBytes());
            }
            // In this order, so that bytes that move between a store and the common part never count twice.
            commonBytes = Math.min(commonBytes, common);
            for (int i = 0; i < filled.size(); i++) {
                filled.get(i).measured(found.get(i));
            }
            commonBytes = common;
            donors = null;
        }
    }
}
