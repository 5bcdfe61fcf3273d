package dev.larder.redis.write;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.StoreException;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import dev.larder.redis.connection.Watcher;
import dev.larder.redis.partition.Chores;
import dev.larder.redis.partition.Partitions;
import dev.larder.redis.partition.Scripts;
import dev.larder.redis.partition.ServerClocks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Ends the entries, locks and claims that have run out and that the server would not end by itself. Every node sweeps,
 * and the script makes sure that only one of them ends each.
 *
 * <p>A partition is swept when something in it falls due, and soon after this node has written to it. Otherwise it is
 * visited rarely, for what a dead node has left. A node with listeners has to tell expiries in time, whoever set them,
 * so it has the server track the index too.
 */
public final class Sweeper implements Watcher {
    private static final long BUSY_PERIOD = TimeUnit.MILLISECONDS.toNanos(300);
    private static final long IDLE_PERIOD = TimeUnit.SECONDS.toNanos(15);
    private static final long AFTER_FAILURE = TimeUnit.SECONDS.toNanos(1);
    private static final int SAMPLE = 32;

    /** Where {@code due.lua} gives what. */
    private static final int WAIT = 2;

    private static final int DUE_COUNT = 3;
    private static final int FIRST_ID = 4;

    private final Partitions partitions;
    private final ServerClocks clocks;
    private final Chores chores;
    private final BooleanSupplier listening;

    /** When each partition is next swept, and a bit for each that has been written to. Guarded by this. */
    private final long[] dueAt = new long[Partitions.IN_A_CLUSTER];

    private int written;

    public Sweeper(Partitions partitions, ServerClocks clocks, Chores chores, BooleanSupplier listening) {
        this.listening = listening;
        this.partitions = partitions;
        this.clocks = clocks;
        this.chores = chores;
        Arrays.fill(dueAt, System.nanoTime());
        chores.every(BUSY_PERIOD, this::isAnyDue, () -> sweep(takeDue()));
    }

    @Override
    public void changed(byte[] key) {
        for (int partition = 0; listening.getAsBoolean() && partition < partitions.count(); partition++) {
            if (partitions.isIndexKey(partition, key)) {
                partitions.noteWrite(partition);
            }
        }
    }

    @Override
    public void lostTrack() {
        if (listening.getAsBoolean()) {
            IntStream.range(0, Partitions.IN_A_CLUSTER).forEach(partitions::noteWrite);
        }
    }

    private synchronized boolean isAnyDue() {
        if (!partitions.server().pushesChanges()) {
            lostTrack();
        }
        written |= partitions.takeWritten();
        long now = System.nanoTime();
        for (long at : dueAt) {
            if (now - at >= 0) {
                return true;
            }
        }
        return written != 0;
    }

    private List<Integer> takeDue() {
        int count = partitions.count();
        List<Integer> due = new ArrayList<>();
        long now = System.nanoTime();
        synchronized (this) {
            for (int partition = 0; partition < dueAt.length; partition++) {
                boolean wasWritten = (written >>> partition & 1) != 0;
                if (partition >= count) {
                    dueAt[partition] = now + Scripts.CENTURY;
                } else if (wasWritten || now - dueAt[partition] >= 0) {
                    due.add(partition);
                    // The write may still be on its way, so one more sweep follows.
                    dueAt[partition] = now + (wasWritten ? BUSY_PERIOD : IDLE_PERIOD);
                }
            }
            written = 0;
        }
        return due;
    }

    private synchronized void sweepWithin(int partition, long nanos) {
        long now = System.nanoTime();
        dueAt[partition] = now + Math.min(nanos, dueAt[partition] - now);
    }

    /** Sweeps every partition that answers. */
    public void sweepAll() {
        sweep(IntStream.range(0, partitions.count()).boxed().toList());
    }

    private void sweep(List<Integer> some) {
        for (List<Integer> left = some; !left.isEmpty() && !chores.isStopped(); ) {
            long askedAt = System.nanoTime();
            Map<Integer, Reply> replies = partitions.askEach(left, this::askWhatIsDue);
            replies.forEach((partition, reply) -> clocks.read(partition, reply, askedAt));
            List<Integer> unfinished = new ArrayList<>();
            for (int partition : left) {
                Reply reply = replies.get(partition);
                try {
                    sweepWithin(partition, reply == null ? AFTER_FAILURE : Scripts.ttlInNanos(reply.number(WAIT)));
                    if (reply != null && endDue(reply)) {
                        unfinished.add(partition);
                    }
                } catch (StoreException e) {
                    sweepWithin(partition, AFTER_FAILURE);
                }
            }
            left = unfinished;
        }
    }

    private Request askWhatIsDue(int partition) {
        Request request = partitions.script(Scripts.DUE, partition, Partitions.BATCH, SAMPLE);
        return listening.getAsBoolean() ? request.tracked() : request;
    }

    /** Gives whether there is likely to be more. */
    private boolean endDue(Reply reply) {
        List<EntryId> due = new ArrayList<>();
        List<EntryId> sample = new ArrayList<>();
        for (int i = FIRST_ID; i < reply.size(); i++) {
            (i - FIRST_ID < reply.number(DUE_COUNT) ? due : sample).add(new EntryId(reply.bytes(i)));
        }
        partitions.runOn(due, Scripts.SWEEP);
        // An entry that the server evicts stays in the index. Unless those are pruned, the index fills the server.
        long evicted = partitions.runOn(sample, Scripts.PRUNE);
        return due.size() >= SAMPLE / 2 || evicted * 8 > sample.size();
    }
}
