package dev.larder.redis;

import dev.larder.internal.encoding.EntryId;
import dev.larder.redis.connection.Reply;
import java.util.ArrayList;
import java.util.List;

/**
 * Ends the entries, locks and holds that have run out and that the server would not end by itself. Every node sweeps,
 * and the script makes sure that only one of them ends each. A sweep also shows within the timeout that a server has
 * stopped answering, which ends the local copies.
 */
final class Sweeper {
    private static final int SAMPLE = 32;

    private final Partitions partitions;
    private volatile boolean adoptionWanted;
    private volatile boolean stopped;

    Sweeper(Partitions partitions) {
        this.partitions = partitions;
    }

    void sweep() {
        boolean more = true;
        while (more && !stopped) {
            List<EntryId> due = new ArrayList<>();
            List<EntryId> sample = new ArrayList<>();
            more = false;
            for (Reply reply : partitions.runOnAll(Scripts.DUE, Partitions.BATCH, SAMPLE)) {
                long dueCount = reply.number(0);
                for (int i = 1; i < reply.size(); i++) {
                    (i <= dueCount ? due : sample).add(new EntryId(reply.bytes(i)));
                }
                more |= dueCount == Partitions.BATCH;
            }
            partitions.runOn(due, Scripts.SWEEP);
            // The server evicts entries without a word to the index, which would otherwise fill its memory.
            long evicted = partitions.runOn(sample, Scripts.PRUNE).stream()
                    .mapToLong(answer -> answer.reply().number(0))
                    .sum();
            more |= evicted * 8 > sample.size();
        }
    }

    void stop() {
        stopped = true;
    }

    /** Notes that this node is the first to listen. */
    void wantAdoption() {
        adoptionWanted = true;
    }

    boolean isAdoptionWanted() {
        return adoptionWanted;
    }

    /** Puts the entries that were written while no one listened into the index, so that their expiry is told. */
    void adoptEntries() {
        adoptionWanted = false;
        try {
            for (EntryScan scan = EntryScan.ofValues(partitions); scan.hasNext() && !stopped; ) {
                partitions.runOn(scan.next(), Scripts.SWEEP);
            }
        } catch (RuntimeException e) {
            adoptionWanted = true;
            throw e;
        }
    }
}
