package dev.larder.redis;

import dev.larder.internal.encoding.EntryId;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One thread's changes that need no answer yet, gathered many to a script. A script that fails does not
 * stop the others, whose writer may have run, and each that was sent is waited for.
 */
final class Pipeline {
    private static final int MOST_REQUESTS_IN_FLIGHT = 64;
    private static final int MOST_GATHERED_BYTES = 1 << 20;

    private record Group(int partition, Change.Terms terms) {}

    private final Partitions partitions;
    private final Commits commits;
    private final Map<Group, Map<EntryId, Change>> gathered = new HashMap<>();
    private final Queue<Runnable> unfinished = new ArrayDeque<>();
    private int gatheredCount;
    private long gatheredBytes;
    private int writesWithRoom;
    private @Nullable RuntimeException firstFailure;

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

    /** Of two changes to one entry in a group, only the later is applied. */
    void gather(Change change) {
        Map<EntryId, Change> batch = gathered.computeIfAbsent(
                new Group(partitions.of(change.id), change.terms()), unused -> new LinkedHashMap<>());
        batch.put(change.id, change);
        gatheredCount++;
        gatheredBytes += change.payload.length;
        if (batch.size() == Partitions.BATCH
                || gatheredCount == Partitions.BATCH * partitions.count()
                || gatheredBytes > MOST_GATHERED_BYTES) {
            sendGathered();
        }
    }

    private void sendGathered() {
        List<Map<EntryId, Change>> batches = List.copyOf(gathered.values());
        gathered.clear();
        gatheredCount = 0;
        gatheredBytes = 0;
        batches.forEach(batch -> send(List.copyOf(batch.values())));
    }

    void send(List<Change> changes) {
        unfinished.add(commits.send(changes));
        if (unfinished.size() > MOST_REQUESTS_IN_FLIGHT) {
            attempt(unfinished.remove());
        }
    }

    /** Runs the work that makes the changes, waits for them all, and throws the first failure. */
    void run(Runnable work) {
        attempt(work);
        attempt(this::sendGathered);
        while (!unfinished.isEmpty()) {
            attempt(unfinished.remove());
        }
        if (firstFailure != null) {
            throw firstFailure;
        }
    }

    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            firstFailure = firstFailure == null ? e : firstFailure;
        }
    }
}
