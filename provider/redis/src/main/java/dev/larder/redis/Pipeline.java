package dev.larder.redis;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One thread's changes that need no answer yet. Those that hold nothing are gathered, many to a script; one that ends a
 * hold is sent at once, since others may be waiting. Each that was sent is waited for, even after a failure.
 */
final class Pipeline {
    private static final int MOST_REQUESTS_IN_FLIGHT = 64;
    private static final int MOST_GATHERED_BYTES = 1 << 20;

    private final Partitions partitions;
    private final Commits commits;
    private final Map<Integer, List<Change>> gathered = new HashMap<>();
    private final Queue<Runnable> unfinished = new ArrayDeque<>();
    private long gatheredBytes;
    private int writesWithRoom;

    Pipeline(Partitions partitions, Commits commits) {
        this.partitions = partitions;
        this.commits = commits;
    }

    /** Runs the check, which throws if there is no room, before each batch of writes and until it passes. */
    void checkRoomNowAndThen(Runnable check) {
        if (writesWithRoom % Partitions.BATCH == 0) {
            check.run();
        }
        writesWithRoom++;
    }

    void add(Change change) {
        if (change.hold != Change.NO_HOLD) {
            send(List.of(change));
            return;
        }
        List<Change> batch = gathered.computeIfAbsent(partitions.of(change.id), unused -> new ArrayList<>());
        batch.add(change);
        gatheredBytes += change.payload.length;
        if (batch.size() == Partitions.BATCH || gatheredBytes > MOST_GATHERED_BYTES) {
            sendGathered();
        }
    }

    private void sendGathered() {
        List<List<Change>> batches = List.copyOf(gathered.values());
        gathered.clear();
        gatheredBytes = 0;
        batches.forEach(this::send);
    }

    private void send(List<Change> changes) {
        unfinished.add(commits.send(changes));
        if (unfinished.size() > MOST_REQUESTS_IN_FLIGHT) {
            unfinished.remove().run();
        }
    }

    /** Throws the first failure, which is the given one if there is one. */
    void finish(@Nullable RuntimeException earlier) {
        RuntimeException first = attempt(this::sendGathered, earlier);
        while (!unfinished.isEmpty()) {
            first = attempt(unfinished.remove(), first);
        }
        if (first != null) {
            throw first;
        }
    }

    private static @Nullable RuntimeException attempt(Runnable step, @Nullable RuntimeException first) {
        try {
            step.run();
            return first;
        } catch (RuntimeException e) {
            return first == null ? e : first;
        }
    }
}
