package dev.larder.internal.engine.table;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table's nodes, a few blocks at a time. Each that stays throughout comes exactly once. */
public class NodeScan {
    private static final int BLOCKS_AT_ONCE = 16;

    private final Table table;
    private final List<Node> found = new ArrayList<>();
    private long position;
    private int next;

    public NodeScan(Table table) {
        this.table = table;
    }

    /** Null at the end. */
    public final @Nullable Node nextNode() {
        while (next == found.size()) {
            if (position == Table.END) {
                return null;
            }
            found.clear();
            next = 0;
            position = table.scan(position, BLOCKS_AT_ONCE, found);
        }
        return found.get(next++);
    }
}
