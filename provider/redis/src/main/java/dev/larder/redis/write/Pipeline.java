package dev.larder.redis.write;

import dev.larder.internal.encoding.EntryId;
import dev.larder.redis.partition.Partitions;
import dev.larder.redis.write.Change.Terms;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One thread's changes that need no answer yet, gathered many to a script. A script that fails does not stop the others,
 * whose writer may have run, and each that was sent is waited for.
 */
final class Pipeline {
    private static final int MOST_REQUESTS_IN_FLIGHT = 64;
    private static final int MOST_GATHERED_BYTES = 1 << 20;
    private static final int MOST_GATHERED = Partitions.BATCH * Partitions.IN_A_CLUSTER;

    private final Commits commits;
    private final Map<Terms, Map<EntryId, Change>> gathered = new LinkedHashMap<>();
    private final Queue<Function<List<RuntimeException>, List<Change>>> inFlight = new ArrayDeque<>();
    private final List<Change> blocked = new ArrayList<>();
    private final List<RuntimeException> failures = new ArrayList<>();
    private int gatheredCount;
    private long gatheredBytes;

    Pipeline(Commits commits) {
        this.commits = commits;
    }

    /** Of two changes to one entry on equal terms, only the later is applied. */
    void add(Change change) {
        Terms terms = commits.termsOf(change);
        Map<EntryId, Change> batch = gathered.computeIfAbsent(terms, unused -> new LinkedHashMap<>());
        batch.put(change.id, change);
        gatheredCount++;
        gatheredBytes += change.payload.length;
        if (batch.size() == Partitions.BATCH) {
            gathered.remove(terms);
            send(terms, batch);
        } else if (gatheredCount >= MOST_GATHERED || gatheredBytes > MOST_GATHERED_BYTES) {
            sendGathered();
        }
    }

    private void sendGathered() {
        gathered.forEach(this::send);
        gathered.clear();
    }

    private void send(Terms terms, Map<EntryId, Change> batch) {
        List<Change> changes = List.copyOf(batch.values());
        gatheredCount -= changes.size();
        changes.forEach(change -> gatheredBytes -= change.payload.length);
        inFlight.add(commits.send(terms, changes));
        if (inFlight.size() > MOST_REQUESTS_IN_FLIGHT) {
            awaitFirst();
        }
    }

    private void awaitFirst() {
        attempt(() -> blocked.addAll(inFlight.remove().apply(failures)));
    }

    void awaitAll() {
        sendGathered();
        while (!inFlight.isEmpty()) {
            awaitFirst();
        }
    }

    /** Waits for every change, hands over those that another's hold has blocked, and throws the first failure. */
    void finish(Consumer<Change> applyAfterWaiting) {
        awaitAll();
        blocked.forEach(change -> attempt(() -> applyAfterWaiting.accept(change)));
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
    }

    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            failures.add(e);
        }
    }
}
