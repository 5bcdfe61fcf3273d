package dev.larder.internal.footprint;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * One attempt to make room in a heap that is nearly full, by halving the stores that may be the cause.
 *
 * <p>The application may have filled the heap itself, so suspicion widens a round at a time. First come stores that
 * were written while the heap filled, and are large or may be. Next come all that are large. A store that looks small
 * follows only if the heap has gone on filling since the last attempt, and it is opaque or has been written since.
 */
final class Relief {
    /** The smallest stores, up to so many bytes in all, look small. */
    private static final long SMALL = HeapGauge.MAX / 16;

    private static final int FULLY_SAMPLED = 2048;

    /** The stores that were halved, or would have been if they evicted. */
    final Set<Account> affected = new HashSet<>();

    private final Collection<MemoryBudget> budgets;
    private final List<Predicate<Account>> suspicions = new ArrayList<>();
    private final Set<Account> large = new HashSet<>();
    private int widest;

    private Relief(Collection<MemoryBudget> budgets) {
        this.budgets = budgets;
    }

    /** For a heap that is about to run out. */
    static Relief urgent(Collection<MemoryBudget> budgets, int epoch, boolean stillFilling) {
        Relief relief = new Relief(budgets);
        relief.suspicions.add(
                account -> account.writtenIn == epoch && (relief.isLarge(account) || account.footprint.opaque()));
        relief.suspicions.add(relief::isLarge);
        if (stillFilling) {
            relief.suspicions.add(account -> relief.isUntried(account)
                    && (account.footprint.opaque() || (account.writtenIn == epoch && account.budget.hasLimit())));
        }
        return relief;
    }

    /** For a heap that is crowded but not running out. Only stores that are known to be large are halved. */
    static Relief early(Collection<MemoryBudget> budgets) {
        Relief relief = new Relief(budgets);
        relief.suspicions.add(account -> relief.isLarge(account) || account.hidesBytes);
        return relief;
    }

    /** One round. False if no suspect had anything that could go. */
    boolean halveSuspects() {
        List<Account> accounts = measure();
        for (; ; widest++) {
            List<Predicate<Account>> current = suspicions.subList(0, Math.min(widest + 1, suspicions.size()));
            boolean shed = false;
            for (Account account : accounts) {
                if (current.stream().anyMatch(suspicion -> suspicion.test(account))) {
                    shed |= halve(account);
                }
            }
            if (shed || current.size() == suspicions.size()) {
                widest++;
                return shed;
            }
        }
    }

    /**
     * A store that was halved without effect is cleared of suspicion, unless it has so many entries that a sample could
     * miss a few huge ones.
     */
    private boolean isUntried(Account account) {
        return !affected.contains(account) || account.store.entries() > FULLY_SAMPLED;
    }

    private boolean isLarge(Account account) {
        return large.contains(account);
    }

    private List<Account> measure() {
        record Sized(Account account, long bytes) {}
        List<Sized> all = new ArrayList<>();
        for (MemoryBudget budget : budgets) {
            budget.measureAll();
            budget.accounts.forEach(account -> all.add(new Sized(account, account.footprint.bytes())));
        }
        all.sort(Comparator.comparingLong(Sized::bytes));
        large.clear();
        long total = 0;
        for (Sized sized : all) {
            // A store with a bound of its own is as large as the user wants it.
            if (sized.account().budget.hasLimit() && (total += sized.bytes()) > SMALL) {
                large.add(sized.account());
            }
        }
        return all.stream().map(Sized::account).toList();
    }

    private boolean halve(Account account) {
        long entries = account.store.entries();
        if (entries <= 0) {
            return false;
        }
        affected.add(account);
        if (!account.store.evicts()) {
            return false;
        }
        account.store.shedTo(entries / 2);
        account.report(0);
        account.warnOnce("the heap is nearly full. Give it max-entries, or max-bytes and a weigher, or lower"
                + " larder.memory-budget.");
        return account.store.entries() < entries;
    }
}
