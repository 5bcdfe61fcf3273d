package dev.larder.redis;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** One thread's writes that were sent and are still to be waited for. Each is waited for, even after one has failed. */
final class Pipeline {
    private static final int MOST_IN_FLIGHT = 1024;

    private final Queue<Runnable> unfinished = new ArrayDeque<>();

    private int writesWithRoom;

    /** Runs the check, which throws if there is no room, before each batch of writes and until it passes. */
    void checkRoomNowAndThen(Runnable check) {
        if (writesWithRoom % Partitions.BATCH == 0) {
            check.run();
        }
        writesWithRoom++;
    }

    void add(Runnable finish) {
        unfinished.add(finish);
        if (unfinished.size() > MOST_IN_FLIGHT) {
            unfinished.remove().run();
        }
    }

    /** Throws the first failure, which is the given one if there is one. */
    void finish(@Nullable RuntimeException earlier) {
        RuntimeException first = earlier;
        while (!unfinished.isEmpty()) {
            try {
                unfinished.remove().run();
            } catch (RuntimeException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
