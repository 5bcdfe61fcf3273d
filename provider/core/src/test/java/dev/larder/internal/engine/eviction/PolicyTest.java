package dev.larder.internal.engine.eviction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.EvictionPolicy;
import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.Occupancy;
import dev.larder.internal.engine.table.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The policies on a bare table. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PolicyTest {
    private static final class Rig {
        final Occupancy occupancy = new Occupancy();
        final Table table;
        final Policy policy;
        long scanned;

        Rig(EvictionPolicy kind) {
            table = new Table(false, false, kind == EvictionPolicy.LRU) {
                @Override
                public long scan(long position, int mostBlocks, List<Node> found) {
                    long next = super.scan(position, mostBlocks, found);
                    scanned += next - position;
                    return next;
                }
            };
            policy =
                    kind == EvictionPolicy.LRU ? new LruPolicy(table, occupancy) : new AdaptivePolicy(table, occupancy);
        }

        Node insert(int key) {
            Node node = table.add(key, table.hash(key), Node.ENGINE);
            policy.onInsert(node);
            node.write(key, 1);
            node.release();
            occupancy.add(1, 0);
            return node;
        }

        List<Node> fill(int entries) {
            return new ArrayList<>(
                    IntStream.range(0, entries).mapToObj(this::insert).toList());
        }

        Node evict(Node written) {
            Node victim = policy.holdVictim(written);
            if (victim != null) {
                occupancy.add(-1, 0);
                table.remove(victim);
            }
            return victim;
        }

        Node evictWithoutAFullScan() {
            scanned = 0;
            Node victim = evict(null);
            assertThat(scanned).as("positions scanned").isLessThan(Table.END / 20);
            return victim;
        }
    }

    private static double hitRate(EvictionPolicy kind, int capacity, int[] requests) {
        Rig rig = new Rig(kind);
        int hits = 0;
        for (int key : requests) {
            Node node = rig.table.find(key);
            if (node != null) {
                rig.policy.onUse(node);
                hits++;
            } else {
                node = rig.insert(key);
                if (rig.occupancy.entries() > capacity) {
                    assertThat(rig.evict(node)).isNotSameAs(node);
                }
            }
        }
        return 100.0 * hits / requests.length;
    }

    private static double gainOverLru(int capacity, IntUnaryOperator request) {
        int[] requests = IntStream.range(0, 200_000).map(request).toArray();
        return hitRate(EvictionPolicy.ADAPTIVE, capacity, requests) - hitRate(EvictionPolicy.LRU, capacity, requests);
    }

    private final SplittableRandom random = new SplittableRandom(5);

    private int zipf(int keys) {
        return (int) Math.exp(random.nextDouble() * Math.log(keys));
    }

    @Test
    void adaptiveKeepsPartOfALoopThatDoesNotFit() {
        // LRU never hits here, and the optimum is 67%.
        assertThat(gainOverLru(1_000, step -> step % 1_500)).isGreaterThan(55);
    }

    @Test
    void adaptiveKeepsHotKeysThroughScans() {
        assertThat(gainOverLru(1_000, step -> step / 2_000 % 2 == 0 ? random.nextInt(800) : -step))
                .isGreaterThan(15);
    }

    @Test
    void adaptiveFavoursFrequentKeys() {
        assertThat(gainOverLru(500, step -> zipf(50_000))).isGreaterThan(5);
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 100, 2_000})
    void adaptiveStaysNearLruWhereOnlyRecencyCounts(int capacity) {
        assertThat(gainOverLru(capacity, step -> step / 4 - zipf(2 * capacity)))
                .isGreaterThan(capacity < 100 ? -5 : -1);
    }

    @Test
    void adaptiveScansLittleEvenWhenEveryEntryWasUsed() {
        Rig rig = new Rig(EvictionPolicy.ADAPTIVE);
        rig.fill(50_000).forEach(rig.policy::onUse);

        assertThat(rig.evictWithoutAFullScan()).isNotNull();
    }

    @ParameterizedTest
    @EnumSource
    void passesOverHeldAndLeasedEntriesAndTakesTheWrittenOneLast(EvictionPolicy kind) {
        Rig rig = new Rig(kind);
        List<Node> nodes = rig.fill(500);
        for (Node node : nodes.subList(0, 497)) {
            node.tryHold(99);
            if ((int) node.key % 2 == 0) {
                node.setFlag(Node.LEASED, true);
                node.release();
            }
        }
        Node written = nodes.get(497);
        rig.policy.onUse(written);

        assertThat(List.of(rig.evict(written), rig.evict(written)))
                .containsExactlyInAnyOrderElementsOf(nodes.subList(498, 500));
        assertThat(rig.evict(written)).isSameAs(written);
        assertThat(rig.evict(null)).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"oldest first", "newest first", "shuffled"})
    void lruIsExactWithoutAFullScanAfterEveryEntryOfAVeryLargeCacheWasRead(String order) {
        Rig rig = new Rig(EvictionPolicy.LRU);
        List<Node> nodes = rig.fill(LruBatch.LARGE + 10_000);
        while (rig.policy.prepare()) {
            assertThat(rig.policy.needsPreparing(false)).isTrue();
        }
        if (order.equals("newest first")) {
            Collections.reverse(nodes);
        } else if (order.equals("shuffled")) {
            Collections.shuffle(nodes, new Random(3));
        }
        nodes.forEach(rig.policy::onUse);

        assertThat(rig.evictWithoutAFullScan()).isSameAs(nodes.get(0));
        Set<Node> byAge = new LinkedHashSet<>(nodes.subList(1, nodes.size()));
        for (int step = 0; step < 150_000; step++) {
            Node used = nodes.get(random.nextInt(nodes.size()));
            if (byAge.remove(used)) {
                byAge.add(used);
                rig.policy.onUse(used);
            }
            Node oldest = byAge.iterator().next();
            byAge.remove(oldest);
            assertThat(rig.evictWithoutAFullScan()).isSameAs(oldest);
        }
    }
}
