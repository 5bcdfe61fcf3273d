package dev.larder.internal.footprint;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The largest stores of a budget, and the level that they evict down to. Together they can give a good deal more than
 * is needed now, so many writes pass before all stores are looked at again.
 */
final class Donors {
    /** The level is set so that they can give {@code limit / SPARE_PART} more than is needed now. */
    private static final int SPARE_PART = 64;

    private record Candidate(Account account, long bytes) {}

    final long level;

    private final List<Candidate> largestFirst;
    private final long spare;

    /** Races on it only make a thread look at a store twice, or pass one over. */
    private int next;

    Donors(Collection<Account> accounts, long excess, long limit) {
        List<Candidate> all = new ArrayList<>();
        for (Account account : accounts) {
            long bytes = account.bytes();
            if (bytes > 0 && account.store.evicts() && !account.stuck) {
                all.add(new Candidate(account, bytes));
            }
        }
        all.sort(Comparator.comparingLong(Candidate::bytes).reversed());
        spare = limit / SPARE_PART + 1;
        long kept = -Math.max(0, excess) - spare;
        int count = 0;
        while (count < all.size() && (count == 0 || all.get(count).bytes() > kept / count)) {
            kept += all.get(count++).bytes();
        }
        level = count == 0 ? 0 : Math.max(0, kept / count);
        largestFirst = List.copyOf(all.subList(0, count));
    }

    boolean isEmpty() {
        return largestFirst.isEmpty();
    }

    /** Whether a store of this size calls for a new choice. */
    boolean isOutgrownBy(long bytes) {
        return !isEmpty() && bytes - spare > largestFirst.get(0).bytes();
    }

    /** A store that is still above the level, or null. */
    @Nullable
    Account next() {
        for (int index = next; index < largestFirst.size(); next = ++index) {
            Account account = largestFirst.get(index).account();
            if (!account.stuck && account.bytes() > level) {
                return account;
            }
        }
        return null;
    }
}
