package dev.larder.redis.write;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.StoreException;
import dev.larder.redis.partition.KeyLocks;
import dev.larder.redis.partition.Partitions;
import dev.larder.redis.partition.Partitions.Batch;
import dev.larder.redis.partition.Scripts;
import dev.larder.redis.write.Holds.Grant;
import dev.larder.redis.write.Holds.Needs;
import dev.larder.redis.write.Renewals.Renewal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The slots of one bulk call. The first look at one of them takes the holds of all that are left, in one round trip.
 *
 * <p>A group that needs all its keys at once waits for them in the order of partitions and ids, as every node does, so
 * bulk calls never wait for each other in a circle. Any other group gives back what it has before it waits.
 */
final class SlotGroup {
    /** Fewer than in other scripts, because a hold may copy the value, and sends it back. */
    private static final int BATCH = 32;

    private final Partitions partitions;
    private final Holds holds;
    private final KeyLocks keyLocks;
    private final Pipeline pipeline;
    private final boolean needsAll;
    private final List<RedisSlot> slots = new ArrayList<>();
    private final List<Renewal> renewals = new ArrayList<>();
    private long token;
    private int unreleased;

    SlotGroup(Partitions partitions, Holds holds, KeyLocks keyLocks, Pipeline pipeline, boolean needsAll) {
        this.partitions = partitions;
        this.holds = holds;
        this.keyLocks = keyLocks;
        this.pipeline = pipeline;
        this.needsAll = needsAll;
    }

    Pipeline pipeline() {
        return pipeline;
    }

    RedisSlot add(Object key, EntryId id) {
        RedisSlot slot = new RedisSlot(key, id, this);
        slots.add(slot);
        unreleased++;
        return slot;
    }

    List<EntryId> ids() {
        return slots.stream().map(slot -> slot.id).toList();
    }

    void lockAll() {
        Comparator<EntryId> order = Comparator.comparingInt(partitions::of);
        slots.sort(Comparator.comparing(slot -> slot.id, order.thenComparing(Comparator.naturalOrder())));
        try {
            for (RedisSlot slot : slots) {
                keyLocks.lock(slot.id);
                slot.locked = true;
            }
        } catch (RuntimeException | Error e) {
            slots.forEach(this::giveBack);
            throw e;
        }
    }

    /** Takes the hold of the slot, unless that would mean waiting in a group that does not need all its keys. */
    void take(RedisSlot wanted, Needs needs) {
        if (needsAll && token != 0) {
            // The slot's first change has been made, and it has been lent out for another.
            return;
        }
        token = token == 0 ? Scripts.newToken() : token;
        List<RedisSlot> asked = new ArrayList<>();
        for (RedisSlot slot : slots) {
            if (!slot.released && slot.grant == null && (slot.locked || keyLocks.tryLock(slot.id))) {
                slot.locked = true;
                asked.add(slot);
            }
        }
        int inOrder = ask(asked, needs, false);
        if (needsAll && inOrder < asked.size()) {
            waitInTurn(asked.subList(inOrder, asked.size()), needs);
        } else if (wanted.grant == null) {
            slots.forEach(this::giveBack);
            pipeline.awaitAll();
        }
    }

    /** Asks for more of every hold that the group has. */
    void prepare(Needs needs) {
        List<RedisSlot> asked = slots.stream()
                .filter(slot -> slot.grant != null && slot.grant.token() == token && !slot.met.covers(needs))
                .toList();
        if (ask(asked, needs, true) < asked.size()) {
            throw holds.lostUnchanged();
        }
    }

    /** Gives how many slots were granted before the first that was not. */
    private int ask(List<RedisSlot> asked, Needs needs, boolean again) {
        Map<EntryId, RedisSlot> byId = new LinkedHashMap<>();
        asked.forEach(slot -> byId.put(slot.id, slot));
        long length = holds.lengthFor(slots.size());
        Map<Batch, Supplier<List<Grant>>> answers = new LinkedHashMap<>();
        RuntimeException failure = null;
        try {
            for (Batch batch : partitions.batches(byId.keySet(), BATCH)) {
                answers.put(batch, holds.ask(batch, token, length, needs, again));
            }
        } catch (StoreException e) {
            failure = e;
        }
        // Each answer is taken in, so that the release ends the holds that one server gave while another failed.
        Set<EntryId> granted = new HashSet<>();
        for (Map.Entry<Batch, Supplier<List<Grant>>> answer : answers.entrySet()) {
            try {
                Iterator<EntryId> ids = answer.getKey().ids().iterator();
                for (Grant grant : answer.getValue().get()) {
                    RedisSlot slot = Objects.requireNonNull(byId.get(ids.next()));
                    granted.add(slot.id);
                    if (again) {
                        slot.meet(grant, needs);
                    } else {
                        slot.adopt(grant, needs);
                    }
                }
            } catch (StoreException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
        if (!again) {
            partitions
                    .batches(byId.keySet(), Partitions.BATCH)
                    .forEach(batch -> renewals.add(holds.keep(batch, token, length)));
        }
        return (int) asked.stream().takeWhile(slot -> granted.contains(slot.id)).count();
    }

    /** Lets the later keys go while it waits for the first, and then asks for them again. */
    private void waitInTurn(List<RedisSlot> rest, Needs needs) {
        long length = holds.lengthFor(slots.size());
        for (RedisSlot slot : rest) {
            if (slot.grant != null) {
                pipeline.add(slot.handOver());
            }
        }
        pipeline.awaitAll();
        for (int next = 0; next < rest.size(); ) {
            RedisSlot first = rest.get(next++);
            first.adopt(holds.take(new Batch(partitions.of(first.id), List.of(first.id)), token, length, needs), needs);
            for (boolean free = true; free && next < rest.size(); ) {
                // One script at a time, which stops at a held key, so that none is taken out of turn.
                int partition = partitions.of(rest.get(next).id);
                List<RedisSlot> some = rest.subList(next, Math.min(rest.size(), next + BATCH)).stream()
                        .takeWhile(slot -> partitions.of(slot.id) == partition)
                        .toList();
                Batch batch =
                        new Batch(partition, some.stream().map(slot -> slot.id).toList());
                List<Grant> grants =
                        holds.ask(batch, token, length, needs, false).get();
                for (Grant grant : grants) {
                    rest.get(next++).adopt(grant, needs);
                }
                free = grants.size() == some.size();
            }
        }
    }

    private void giveBack(RedisSlot slot) {
        if (slot.grant != null) {
            pipeline.add(slot.handOver());
        }
        if (slot.locked) {
            slot.locked = false;
            keyLocks.unlock(slot.id);
        }
    }

    /** Notes a slot's release, and gives whether the group's changes have to be finished now. */
    boolean released() {
        return --unreleased == 0 && needsAll;
    }

    /** Gives back the slots that nobody released, and stops renewing once the server has every change. */
    void end() {
        try {
            if (unreleased > 0) {
                slots.forEach(this::giveBack);
            }
            if (token != 0) {
                pipeline.awaitAll();
            }
        } finally {
            renewals.forEach(Renewal::cancel);
        }
    }
}
