package dev.larder.internal.engine;

import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.NodeScan;
import dev.larder.internal.engine.table.Table;
import dev.larder.internal.store.InternalKey;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Touch;
import dev.larder.internal.store.Walk;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An iterator's pass over the live items. */
final class ItemWalk extends NodeScan implements Walk {
    private final HeapReads reads;
    private final Touch touch;
    private @Nullable Node current;

    ItemWalk(Table table, HeapReads reads, Touch touch) {
        super(table);
        this.reads = reads;
        this.touch = touch;
    }

    @Override
    public @Nullable Snapshot next() {
        for (Node node; (node = nextNode()) != null; ) {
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
