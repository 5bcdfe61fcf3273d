package dev.larder.internal.engine.table;

import dev.larder.internal.concurrent.Handles;
import dev.larder.internal.store.Slot;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a node that every hit touches. The JVM lays a superclass's fields out first, which keeps these next to
 * each other and mostly on one cache line.
 */
public class NodeHead extends Slot {
    private static final VarHandle NEXT = Handles.field(MethodHandles.lookup(), "next", Node.class);
    private static final VarHandle VALUE = Handles.field(MethodHandles.lookup(), "value", Object.class);

    public final int hash;
    public final Object key;
    public volatile @Nullable Object value;

    /** Changed under the segment's lock. A node that leaves keeps it, for readers that stand on it. */
    @Nullable
    Node next;

    /** What the eviction policy knows of the entry's uses. Any thread writes it, without order. */
    public long usage;

    NodeHead(int hash, Object key) {
        this.hash = hash;
        this.key = key;
    }

    final @Nullable Node acquireNext() {
        return (Node) NEXT.getAcquire(this);
    }

    final void publishNext(@Nullable Node node) {
        NEXT.setVolatile(this, node);
    }

    /** For a node that is leaving the table, which then publishes this store. */
    public final void forgetValue() {
        VALUE.set(this, (Object) null);
    }

    public final @Nullable Object heldValue() {
        return VALUE.get(this);
    }

    @SuppressWarnings("ReferenceEquality")
    final boolean hasKey(Object wanted, int itsHash) {
        return hash == itsHash && (key == wanted || wanted.equals(key));
    }
}
