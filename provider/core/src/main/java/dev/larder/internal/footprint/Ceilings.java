package dev.larder.internal.footprint;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Holds stores to the entries that {@link Relief} left them, so that they do not fill the heap again at once. One
 * thread at a time uses it.
 *
 * <p>Room that returns shows only after a collection, which may not come. So the ceiling of a store that evicts also
 * ends with time: it lasts as long as the heap has been short of room so far.
 */
final class Ceilings {
    private static final long LONGEST_NANOS = TimeUnit.MINUTES.toNanos(10);

    /** Room has returned when the heap holds this much less than relief left in it. */
    private static final long ROOM = HeapGauge.MAX / 10;

    /** Weak, so that a cache that is closed meanwhile can be collected. */
    private final List<WeakReference<Account>> held = new ArrayList<>();

    private long troubleBegan;
    private long until = -LONGEST_NANOS;
    private long liftBelow;

    boolean any() {
        return !held.isEmpty();
    }

    void impose(Collection<Account> accounts, long liveBytes, long now) {
        if (accounts.isEmpty()) {
            return;
        }
        if (now - until >= LONGEST_NANOS) {
            troubleBegan = now;
        }
        until = now + Math.min(now - troubleBegan, LONGEST_NANOS);
        liftBelow = liveBytes - ROOM;
        for (Account account : accounts) {
            if (account.ceiling == Account.NO_CEILING) {
                held.add(new WeakReference<>(account));
            }
            // A writer can still read what it has just put.
            account.ceiling = Math.max(1, account.store.entries());
        }
    }

    void liftIfDue(long liveBytes, long now) {
        held.removeIf(reference -> {
            Account account = reference.get();
            if (account != null && (liveBytes < liftBelow || (now >= until && account.store.evicts()))) {
                account.ceiling = Account.NO_CEILING;
            }
            return account == null || account.ceiling == Account.NO_CEILING;
        });
    }
}
