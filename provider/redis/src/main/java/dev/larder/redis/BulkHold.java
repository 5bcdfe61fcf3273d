package dev.larder.redis;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.Slot;
import dev.larder.redis.Holds.Grant;
import dev.larder.redis.Partitions.Batch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes many keys together. It asks for all in one round trip; if one is held, it lets the later ones go and waits for
 * each in turn. Every node waits in the order of partitions and ids, so bulk calls never wait for each other in a circle.
 */
final class BulkHold {
    /** Fewer than in other scripts, because a hold copies the value and sends it back. */
    private static final int BATCH = 32;

    private final RedisStore store;
    private final BitSet partitionsWithRoom = new BitSet();

    private BulkHold(RedisStore store) {
        this.store = store;
    }

    static List<Slot> takeAll(RedisStore store, List<?> keys) {
        return List.copyOf(take(store, keys, true));
    }

    /** Gives null for the keys that it would have to wait for the server to free. */
    static List<@Nullable RedisSlot> takeFree(RedisStore store, List<?> keys) {
        List<@Nullable RedisSlot> taken = new ArrayList<>();
        for (RedisSlot slot : take(store, keys, false)) {
            if (!slot.isTaken()) {
                slot.close();
            }
            taken.add(slot.isTaken() ? slot : null);
        }
        return taken;
    }

    private static List<RedisSlot> take(RedisStore store, List<?> keys, boolean waits) {
        List<EntryId> ids = keys.stream().map(store.encoding::idOf).toList();
        List<Slot> keyLocks = store.keyLocks.holdAll(ids);
        BulkHold bulk = new BulkHold(store);
        List<RedisSlot> slots = new ArrayList<>();
        for (int i = 0; i < ids.size(); i++) {
            slots.add(new RedisSlot(store, keys.get(i), ids.get(i), keyLocks.get(i), bulk));
        }
        Comparator<EntryId> order = Comparator.comparingInt(store.partitions::of);
        try {
            bulk.takeInOrder(
                    slots.stream()
                            .sorted(Comparator.comparing(RedisSlot::id, order.thenComparing(Comparator.naturalOrder())))
                            .toList(),
                    waits);
        } catch (RuntimeException | Error e) {
            Slot.closeAll(slots);
            throw e;
        }
        return slots;
    }

    private void takeInOrder(List<RedisSlot> slots, boolean waits) {
        long token = Holds.newToken();
        List<Batch> batches =
                store.partitions.batches(slots.stream().map(RedisSlot::id).toList(), BATCH);
        List<Supplier<List<Grant>>> answers =
                batches.stream().map(batch -> store.holds.ask(batch, token)).toList();
        Iterator<RedisSlot> untaken = slots.iterator();
        boolean inOrder = true;
        for (int i = 0; i < batches.size(); i++) {
            List<EntryId> asked = batches.get(i).ids();
            List<Grant> grants = answers.get(i).get();
            if (inOrder) {
                grants.forEach(grant -> untaken.next().adopt(grant));
                inOrder = grants.size() == asked.size();
            } else {
                asked.subList(0, grants.size()).forEach(id -> store.commits.release(id, token));
            }
        }
        if (waits) {
            untaken.forEachRemaining(RedisSlot::beforeUserCode);
        }
    }

    /** Runs the check, which throws if there is no room, unless the partition has passed it during this call. */
    void checkRoomOnce(int partition, Runnable check) {
        if (!partitionsWithRoom.get(partition)) {
            check.run();
            partitionsWithRoom.set(partition);
        }
    }
}
