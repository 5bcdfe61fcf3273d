package dev.larder.internal.engine;

import dev.larder.internal.store.InternalKey;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Touch;
import dev.larder.internal.store.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The table's nodes, a few blocks at a time. Each that stays throughout comes exactly once. */
class NodeScan {
    private static final int BLOCKS_AT_ONCE = 16;

    private final Table table;
    private final List<Node> found = new ArrayList<>();
    private long position;
    private int next;

    NodeScan(Table table) {
        this.table = table;
    }

    final boolean hasNode() {
        while (next == found.size() && position != Table.END) {
            found.clear();
            next = 0;
            position = table.scan(position, BLOCKS_AT_ONCE, found);
        }
        return next < found.size();
    }

    final Node nextNode() {
        if (!hasNode()) {
            throw new NoSuchElementException();
        }
        return found.get(next++);
    }

    static final class Items extends NodeScan implements Walk {
        private final HeapReads reads;
        private final Touch touch;
        private @Nullable Node current;

        Items(Table table, HeapReads reads, Touch touch) {
            super(table);
            this.reads = reads;
            this.touch = touch;
        }

        @Override
        public @Nullable Snapshot next() {
            while (hasNode()) {
                Node node = nextNode();
                Snapshot item = InternalKey.isItem(node.key) ? reads.visit(node, touch) : null;
                if (item != null) {
                    current = node;
                    return item;
                }
            }
            return null;
        }

        @Override
        public Object key() {
            return Objects.requireNonNull(current).key;
        }
    }
}
