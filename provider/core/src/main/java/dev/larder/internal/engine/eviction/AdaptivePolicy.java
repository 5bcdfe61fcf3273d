package dev.larder.internal.engine.eviction;

import dev.larder.internal.concurrent.SpinLock;
import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.Occupancy;
import dev.larder.internal.engine.table.Table;
import org.jspecify.annotations.Nullable;

/**
 * Evicts the entries from which it expects the fewest hits, by what it has seen of entries like them. A hit only sets a
 * flag, and everything else is done by the {@link Hand} of a cache that has begun to evict.
 */
public final class AdaptivePolicy implements Policy {
    private final Table table;
    private final Occupancy occupancy;
    private final Window window = new Window();

    /** Replaced under the lock. */
    private @Nullable Hand hand;

    public AdaptivePolicy(Table table, Occupancy occupancy) {
        this.table = table;
        this.occupancy = occupancy;
    }

    @Override
    public void onUse(Node node) {
        long usage = node.usage;
        if (Usage.used(usage) == 0) {
            node.usage = usage | Usage.USED;
        }
    }

    @Override
    public void onInsert(Node node) {
        node.usage = Usage.of(Usage.NEW, ReuseModel.FIRST_SCORE, window.add(node.hash));
    }

    @Override
    public void onRemove(Node node) {
        Hand current = hand;
        if (current != null) {
            current.leaveGhost(node);
        }
    }

    @Override
    public SpinLock lock() {
        return window;
    }

    @Override
    public @Nullable Node holdVictim(@Nullable Node written) {
        Hand current = hand;
        if (current == null) {
            current = new Hand(table, occupancy, window);
            hand = current;
        }
        return current.holdVictim(written);
    }

    @Override
    public void reset() {
        hand = null;
        window.close();
    }

    @Override
    public void tick(boolean idle) {
        if (idle && hand != null && window.tryLock()) {
            try {
                Hand current = hand;
                if (current != null && !current.rest()) {
                    reset();
                }
            } finally {
                window.unlock();
            }
        }
    }
}
