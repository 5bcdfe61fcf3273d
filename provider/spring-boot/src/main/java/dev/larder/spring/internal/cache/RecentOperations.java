package dev.larder.spring.internal.cache;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperation;

/**
 * Remembers one thing for each of the recently called operations. Spring's own maps build and compare a key on each
 * call, where this goes by identity. It may forget at any time, so it needs neither a lock nor a limit.
 *
 * @param <T> an immutable type, since threads share it without ordering
 */
final class RecentOperations<T> {
    private static final int SLOTS = 1024;

    private record Known<T>(CacheOperation operation, T thing) {}

    @SuppressWarnings("unchecked") // An array cannot be made with type arguments.
    private final @Nullable Known<T>[] slots = (Known<T>[]) new Known<?>[SLOTS];

    @SuppressWarnings("ReferenceEquality")
    @Nullable
    T get(CacheOperation operation) {
        Known<T> known = slots[slotOf(operation)];
        return known != null && known.operation == operation ? known.thing : null;
    }

    void put(CacheOperation operation, T thing) {
        slots[slotOf(operation)] = new Known<>(operation, thing);
    }

    void clear() {
        Arrays.fill(slots, null);
    }

    private static int slotOf(CacheOperation operation) {
        return System.identityHashCode(operation) & (SLOTS - 1);
    }
}
