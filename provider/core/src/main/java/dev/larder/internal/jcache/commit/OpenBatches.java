package dev.larder.internal.jcache.commit;

import dev.larder.internal.store.Slot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The batches whose listeners are running, for each thread, so that those listeners can write the batches' keys. */
final class OpenBatches {
    /** Null until the first batch opens. A thread needs to see only what it put there itself. */
    private @Nullable Map<Thread, Deque<Batch<?, ?>>> byThread;

    void open(Batch<?, ?> batch) {
        batches()
                .computeIfAbsent(Thread.currentThread(), thread -> new ArrayDeque<>(1))
                .push(batch);
    }

    private synchronized Map<Thread, Deque<Batch<?, ?>>> batches() {
        if (byThread == null) {
            byThread = new ConcurrentHashMap<>();
        }
        return byThread;
    }

    void close(Batch<?, ?> batch) {
        Deque<Batch<?, ?>> own = own();
        if (own != null && own.remove(batch) && own.isEmpty()) {
            batches().remove(Thread.currentThread());
        }
    }

    /** The key's slot if a batch of this thread can lend it, which stays that batch's to release; else null. */
    @Nullable
    Slot borrow(Object key) {
        return byThread == null ? null : findLender(key);
    }

    private @Nullable Slot findLender(Object key) {
        Deque<Batch<?, ?>> own = own();
        for (Batch<?, ?> batch : own == null ? List.<Batch<?, ?>>of() : List.copyOf(own)) {
            Slot slot = batch.lend(key);
            if (slot != null) {
                return slot;
            }
        }
        return null;
    }

    private @Nullable Deque<Batch<?, ?>> own() {
        Map<Thread, Deque<Batch<?, ?>>> all = byThread;
        return all == null ? null : all.get(Thread.currentThread());
    }
}
