package dev.larder.internal.jcache;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/**
 * Keeps asynchronous calls in order for each key: a read comes after the earlier writes, and a write after every earlier
 * call. A call hands in a future that it completes when its turn is over, and gets one that completes when the turn
 * begins. None of these futures fails. The keys must be ones that nobody changes.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Forgetting a turn cannot fail.
final class Turns {
    private static final CompletableFuture<?> NOTHING = CompletableFuture.completedFuture(true);

    /** The end of a key's latest write, and the end of all its calls. */
    private record Ends(CompletableFuture<?> writes, CompletableFuture<?> all) {}

    private final ConcurrentMap<Object, Ends> byKey = new ConcurrentHashMap<>();

    /** Spares a hit the look at that map. */
    private volatile boolean everUsed;

    boolean hasWrite(Object key) {
        Ends ends = everUsed ? byKey.get(key) : null;
        return ends != null && !ends.writes.isDone();
    }

    boolean hasAny(Object key) {
        Ends ends = everUsed ? byKey.get(key) : null;
        return ends != null && !ends.all.isDone();
    }

    CompletableFuture<?> write(Object key, CompletableFuture<?> over) {
        everUsed = true;
        Ends ends = new Ends(over, over);
        Ends earlier = byKey.put(key, ends);
        forgetAfter(key, ends);
        return earlier == null ? NOTHING : earlier.all;
    }

    /** One at a time, because two reads that took turns key by key could each wait for a write behind the other. */
    synchronized CompletableFuture<?> read(List<?> keys, CompletableFuture<?> over) {
        everUsed = true;
        CompletableFuture<?>[] writes = new CompletableFuture<?>[keys.size()];
        for (int i = 0; i < writes.length; i++) {
            Ends ends = byKey.merge(
                    keys.get(i),
                    new Ends(NOTHING, over),
                    (earlier, own) -> new Ends(earlier.writes, CompletableFuture.allOf(earlier.all, over)));
            forgetAfter(keys.get(i), ends);
            writes[i] = ends.writes;
        }
        return CompletableFuture.allOf(writes);
    }

    private void forgetAfter(Object key, Ends ends) {
        ends.all.thenRun(() -> byKey.remove(key, ends));
    }
}
