package dev.larder.disk;

import dev.larder.internal.footprint.Budgeted;
import java.util.List;
import java.util.Map;

/** The index as the memory budget sees it: a key, a node and a handle for each entry. Its own weights are bytes on disk. */
final class KeyBudget implements Budgeted {
    private final Budgeted index;

    KeyBudget(Budgeted index) {
        this.index = index;
    }

    @Override
    public long entries() {
        return index.entries();
    }

    /** Without the handles, which lead to values that the heap part accounts for. */
    @Override
    public List<Map.Entry<Object, Object>> sample(int wanted) {
        return index.sample(wanted).stream()
                .map(entry -> Map.<Object, Object>entry(entry.getKey(), true))
                .toList();
    }

    @Override
    public long overheadPerEntry() {
        return index.overheadPerEntry() + Handle.BYTES;
    }

    @Override
    public boolean evicts() {
        return index.evicts();
    }

    @Override
    public boolean shedTo(long entries) {
        return index.shedTo(entries);
    }
}
