package dev.larder.internal.engine;

import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Walk;
import java.util.ArrayList;
import java.util.Iterator;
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

    static final class Keys extends NodeScan implements Iterator<Object> {
        Keys(Table table) {
            super(table);
        }

        @Override
        public boolean hasNext() {
            return hasNode();
        }

        @Override
        public Object next() {
            return nextNode().key;
        }
    }

    static final class Items extends NodeScan implements Walk {
        private final HeapReads reads;
        private @Nullable Node current;

        Items(Table table, HeapReads reads) {
            super(table);
            this.reads = reads;
        }

        @Override
        public @Nullable Snapshot next() {
            while (hasNode()) {
                Node node = nextNode();
                Snapshot item = node.key instanceof PageKey ? null : reads.visit(node);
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

        @Override
        public long ageOf(Snapshot item) {
            return reads.ageOf(item);
        }
    }
}
