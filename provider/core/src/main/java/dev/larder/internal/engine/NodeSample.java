package dev.larder.internal.engine;

import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.NodeScan;
import dev.larder.internal.engine.table.Table;
import dev.larder.internal.footprint.Sampled;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Random entries of a store, for estimates of its size. */
class NodeSample implements Sampled {
    /** A table of up to so many times the entries that are wanted is scanned whole. */
    private static final int SCANNED_FOR_EACH = 4;

    private final Entries entries;

    NodeSample(Entries entries) {
        this.entries = entries;
    }

    @Override
    public long entries() {
        return entries.occupancy.entries();
    }

    @Override
    public List<Map.Entry<Object, Object>> sample(int wanted) {
        List<Map.Entry<Object, Object>> sample = new ArrayList<>();
        for (Node node : entries() <= (long) SCANNED_FOR_EACH * wanted ? all() : some(wanted)) {
            Object value = node.value;
            if (value != null) {
                sample.add(Map.entry(node.key, value));
            }
        }
        Collections.shuffle(sample, ThreadLocalRandom.current());
        return sample.subList(0, Math.min(wanted, sample.size()));
    }

    private Collection<Node> all() {
        List<Node> nodes = new ArrayList<>();
        NodeScan scan = new NodeScan(entries.table);
        for (Node node; (node = scan.nextNode()) != null; ) {
            nodes.add(node);
        }
        return nodes;
    }

    /** One node from each of random blocks: a block's keys are often in sequence, and their values related. */
    private Collection<Node> some(int wanted) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        Set<Node> nodes = new HashSet<>();
        List<Node> block = new ArrayList<>();
        for (int tries = SCANNED_FOR_EACH * wanted; tries > 0 && nodes.size() < wanted; tries--) {
            block.clear();
            entries.table.scan(random.nextLong(Table.END) & -Table.BLOCK, 1, block);
            if (!block.isEmpty()) {
                nodes.add(block.get(random.nextInt(block.size())));
            }
        }
        return nodes;
    }
}
