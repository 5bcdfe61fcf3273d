package dev.larder.internal.engine.eviction;

import dev.larder.internal.concurrent.SpinLock;
import dev.larder.internal.engine.table.Node;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which entry to evict. What a policy knows of an entry is in the node's {@code usage}, and it finds nodes by
 * scanning the table. It runs no users' code.
 */
public interface Policy {
    /** A hit or an update, on any thread. */
    void onUse(Node node);

    /** For the holder of a node that is about to get a value, and has none. */
    void onInsert(Node node);

    /** For the holder of a node whose value is removed or has expired. */
    default void onRemove(Node node) {}

    /** For the holder of a node whose lease has lapsed, which is no use of it. */
    default void onLeaseLapse(Node node) {}

    /** Guards the choice of victims. Only {@link #holdVictim} and {@link #reset} are called under it. */
    SpinLock lock();

    /**
     * Holds the entry that is to go next for the engine; null if none may.
     *
     * @param written the entry whose write needs the room, which goes last; or null
     */
    @Nullable
    Node holdVictim(@Nullable Node written);

    /** Lets go of all nodes, and of what was learnt from them. */
    void reset();

    /** Whether a store that is nearly full should call {@link #prepare}. A writer does only what is urgent. */
    default boolean needsPreparing(boolean urgently) {
        return false;
    }

    /** Does a little of the work that the next eviction would have to do, and tells whether there may be more. */
    default boolean prepare() {
        return false;
    }

    /**
     * Periodic work, which does not wait.
     *
     * @param idle whether the store is far from its bounds
     */
    void tick(boolean idle);
}
