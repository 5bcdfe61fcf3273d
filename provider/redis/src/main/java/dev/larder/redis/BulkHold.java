package dev.larder.redis;

import dev.larder.internal.store.Slot;
import dev.larder.redis.connection.Call;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.format.EntryId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * Takes many keys together. It asks for all in one round trip; if one is held, it lets the later ones go and waits for
 * each in turn. Every node waits in the order of the ids, so bulk calls never wait for each other in a circle.
 */
final class BulkHold {
    private record Asked(RedisSlot slot, long token, Call call) {}

    private BulkHold() {}

    static List<Slot> take(RedisStore store, List<?> keys) {
        List<EntryId> ids = keys.stream().map(store.encoding::idOf).toList();
        List<Slot> keyLocks = store.keyLocks.holdAll(ids);
        BitSet partitionsWithRoom = new BitSet();
        List<RedisSlot> slots = new ArrayList<>();
        for (int i = 0; i < ids.size(); i++) {
            slots.add(new RedisSlot(store, keys.get(i), ids.get(i), keyLocks.get(i), partitionsWithRoom));
        }
        try {
            takeInOrder(
                    store.holds,
                    slots.stream().sorted(Comparator.comparing(RedisSlot::id)).toList());
        } catch (RuntimeException | Error e) {
            Slot.closeAll(slots);
            throw e;
        }
        return List.copyOf(slots);
    }

    private static void takeInOrder(Holds holds, List<RedisSlot> slots) {
        List<Asked> questions = new ArrayList<>();
        for (RedisSlot slot : slots) {
            long token = Holds.newToken();
            questions.add(new Asked(slot, token, holds.ask(slot.id(), token)));
        }
        boolean inOrder = true;
        for (Asked asked : questions) {
            Reply reply = asked.call().await();
            if (holds.granted(asked.slot().id(), asked.token(), reply)) {
                asked.slot().adopt(asked.token(), reply);
                if (!inOrder) {
                    asked.slot().letGo();
                }
            } else {
                inOrder = false;
            }
        }
        slots.forEach(RedisSlot::beforeUserCode);
    }
}
