package dev.larder.internal.engine.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TableTest {
    private static final int HOLDER = 99;

    private final Table table = new Table(false, false, true);

    /** Many of these share a hash code. */
    private record Crowded(int id, AtomicBoolean failing) {
        @Override
        public int hashCode() {
            return id % 3;
        }

        @Override
        public boolean equals(Object other) {
            if (failing.get()) {
                throw new AssertionError("planned");
            }
            return other instanceof Crowded that && id == that.id;
        }
    }

    private Node add(Object key) {
        return table.add(key, table.hash(key), HOLDER);
    }

    private List<Node> scanned() {
        List<Node> nodes = new ArrayList<>();
        NodeScan scan = new NodeScan(table);
        for (Node node; (node = scan.nextNode()) != null; ) {
            nodes.add(node);
        }
        return nodes;
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 3_000, 60_000})
    void agreesWithAMapWhileItGrowsAndShrinks(int keys) {
        SplittableRandom random = new SplittableRandom(keys);
        AtomicBoolean never = new AtomicBoolean();
        Map<Object, Node> expected = new HashMap<>();
        for (int percentAdded : new int[] {90, 1, 60}) {
            for (int step = 0; step < 5 * keys; step++) {
                int id = random.nextInt(keys);
                Object key = id < 100 ? new Crowded(id, never) : id % 2 == 0 ? id : "key-" + id;
                Node node = expected.get(key);
                assertThat(table.find(key)).isSameAs(node);
                if (random.nextInt(100) >= percentAdded) {
                    if (node != null) {
                        table.remove(expected.remove(key));
                    }
                } else if (node == null) {
                    expected.put(key, add(key));
                } else {
                    assertThat(add(key)).isNull();
                    expected.put(key, node.copyWithRoom(true, false));
                    table.replace(node, expected.get(key));
                }
            }
            assertThat(scanned()).hasSize(expected.size()).allMatch(node -> node.equals(expected.get(node.key)));
        }
    }

    @Test
    void scanGivesEachLastingNodeOnceWhateverIsResizedMeanwhile() {
        List<Node> lasting =
                IntStream.range(0, 300).mapToObj(id -> add("lasting-" + id)).toList();
        List<Node> found = new ArrayList<>();
        List<Node> passing = new ArrayList<>();
        for (long position = 0; position < Table.END; ) {
            position = table.scan(position, Math.max(1, table.length() / Table.BLOCK / 12), found);
            if (passing.isEmpty()) {
                IntStream.range(0, 20_000).forEach(id -> passing.add(add(id)));
            } else {
                passing.forEach(table::remove);
                passing.clear();
            }
        }

        assertThat(found).filteredOn(node -> node.key instanceof String).containsExactlyInAnyOrderElementsOf(lasting);
    }

    @Test
    void smallTableHasOneSegmentAndGetsItBackWhenItEmpties() {
        List<Node> nodes =
                IntStream.range(0, 2_000).mapToObj(id -> add("key-" + id)).toList();
        assertThat(table.segments()).hasSizeGreaterThan(8);

        nodes.forEach(table::remove);

        assertThat(table.segments()).hasSize(1);
    }

    @Test
    void detachedNodeIsHiddenButKeepsItsKeyAndHandsOnItsStamp() {
        Node old = add("key");
        table.detachAll();
        old.write("value", 77);

        assertThat(table.find("key")).isNull();
        assertThat(scanned()).isEmpty();
        assertThat(table.findLock("key", old.hash)).isSameAs(old);
        assertThat(add("key")).isNull();
        table.remove(old);
        assertThat(add("key").stamp).isEqualTo(77);
    }

    @Test
    void keyThatThrowsLeavesEveryLockFreeAndNoNodeBehind() {
        AtomicBoolean failing = new AtomicBoolean();
        List<Node> nodes = IntStream.range(0, 20)
                .mapToObj(id -> add(new Crowded(3 * id, failing)))
                .toList();
        Node last = nodes.get(19);

        failing.set(true);
        assertThatThrownBy(() -> add(new Crowded(300, failing))).hasMessage("planned");
        assertThatThrownBy(() -> table.remove(last)).hasMessage("planned");
        failing.set(false);

        assertThat(last.isGone()).isTrue();
        assertThat(table.find(last.key)).isNull();
        assertThat(add(last.key)).isSameAs(table.find(last.key));
        assertThat(scanned()).hasSize(20);
    }
}
