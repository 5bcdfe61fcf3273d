package dev.larder.internal.copy.tape;

import org.jspecify.annotations.Nullable;

/**
 * Plans by class, in a table whose look-up is a few plain loads.
 *
 * <p>Invariant: the table is at most half full, and a place is written once. A reader that races with a writer may miss
 * an entry, but never sees half of one, since its fields are final.
 */
final class PlanTable {
    private record Entry(Class<?> type, Plan plan) {}

    private @Nullable Entry[] entries = new Entry[64];

    /** Guarded by this. */
    private int size;

    @Nullable
    Plan get(Class<?> type) {
        @Nullable Entry[] table = entries;
        for (int place = System.identityHashCode(type); ; place++) {
            Entry entry = table[place & (table.length - 1)];
            if (entry == null) {
                return null;
            }
            if (entry.type == type) {
                return entry.plan;
            }
        }
    }

    synchronized void putIfAbsent(Class<?> type, Plan plan) {
        if (get(type) != null) {
            return;
        }
        if (++size > entries.length / 2) {
            @Nullable Entry[] larger = new Entry[entries.length * 2];
            for (Entry entry : entries) {
                if (entry != null) {
                    insert(larger, entry);
                }
            }
            entries = larger;
        }
        insert(entries, new Entry(type, plan));
    }

    private static void insert(@Nullable Entry[] table, Entry entry) {
        int place = System.identityHashCode(entry.type);
        while (table[place & (table.length - 1)] != null) {
            place++;
        }
        table[place & (table.length - 1)] = entry;
    }
}
