package dev.larder.disk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import dev.larder.disk.Victim.Action;
import dev.larder.disk.Victim.Shelf;
import dev.larder.disk.Victim.Step;
import java.io.IOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Kills a JVM at random moments, round after round on one directory. {@code -Dlarder.kills} sets the rounds. */
class KillTest extends DiskFixture {
    private static final int ROUNDS = Integer.getInteger("larder.kills", 6);

    private final Map<Shelf, Progress> shelves = new EnumMap<>(Shelf.class);
    private final Map<String, Integer> interrupted = new TreeMap<>();

    private static final class Progress {
        Map<Integer, String> expected = new HashMap<>();
        int steps;
        boolean writerRan;
    }

    @Test
    void everyAcknowledgedChangeHoldsAndNothingExpiredComesBack() throws IOException {
        for (Shelf shelf : Shelf.values()) {
            shelves.put(shelf, new Progress());
        }
        Random random = new Random(1);
        for (int round = 0; round < ROUNDS; round++) {
            try (Child victim = new Child(List.of(), Victim.class, directory, round)) {
                // The first lines come while the other caches are still opening.
                int lines = round % 6 == 5 ? 1 : 1 + random.nextInt(15_000);
                for (int i = 0; i < lines; i++) {
                    note(victim.out.readLine());
                }
                if (round % 3 == 1) {
                    awaitClear(victim, round);
                }
                victim.kill();
                victim.out.lines().forEach(this::note);
            }
            for (Shelf shelf : Shelf.values()) {
                check(shelf, round);
            }
        }
        assertThat(log.entries()).isEmpty();
        System.out.println("Steps that " + ROUNDS + " kills interrupted: " + interrupted);
    }

    private void awaitClear(Child victim, int round) throws IOException {
        while (Step.of(Shelf.ROOMY, round, shelves.get(Shelf.ROOMY).steps).action() != Action.CLEAR) {
            note(victim.out.readLine());
        }
    }

    private void note(String line) {
        assertThat(line).matches("[A-Z_]+ (done|writer)");
        Progress progress = shelves.get(Shelf.valueOf(line.substring(0, line.indexOf(' '))));
        progress.writerRan = line.endsWith("writer");
        progress.steps += progress.writerRan ? 0 : 1;
    }

    private void check(Shelf shelf, int round) {
        Progress progress = shelves.get(shelf);
        Map<Integer, String> before = progress.expected;
        for (int number = 0; number < progress.steps; number++) {
            apply(Step.of(shelf, round, number), before);
        }
        Step last = Step.of(shelf, round, progress.steps);
        Map<Integer, String> after = new HashMap<>(before);
        apply(last, after);
        interrupted.merge(last.action().name(), 1, Integer::sum);

        Map<Integer, String> found;
        try (LarderCache<Integer, String> cache = shelf.open(caches.manager(), directory, key -> {})) {
            found = contentsOf(cache);
            assertThat(cache.metrics().undecodableValues()).isZero();
        }

        Set<Integer> keys = new HashSet<>(before.keySet());
        keys.addAll(found.keySet());
        for (Integer key : keys) {
            Set<String> allowed = new HashSet<>();
            allowed.add(after.get(key));
            if (!progress.writerRan) {
                allowed.add(before.get(key));
            }
            if (shelf == Shelf.EVICTING || (shelf == Shelf.WRITING_THROUGH && key == last.key())) {
                allowed.add(null);
            }
            assertThat(found.get(key))
                    .as("%s, round %d, key %d, in %s", shelf, round, key, last.action())
                    .isIn(allowed);
        }
        // Nothing evicts the latest write.
        Step previous = Step.of(shelf, round, progress.steps - 1);
        if (progress.steps > 0
                && previous.action() == Action.PUT
                && previous.value().equals(after.get(previous.key()))) {
            assertThat(found).containsEntry(previous.key(), previous.value());
        }
        progress.expected = found;
        progress.steps = 0;
        progress.writerRan = false;
    }

    private static void apply(Step step, Map<Integer, String> entries) {
        switch (step.action()) {
            case PUT -> entries.put(step.key(), step.value());
            case PUT_BRIEFLY, SHORTEN, REMOVE -> entries.remove(step.key());
            case CLEAR -> entries.clear();
        }
    }
}
