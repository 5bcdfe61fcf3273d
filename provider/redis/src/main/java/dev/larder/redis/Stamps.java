package dev.larder.redis;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.StoreException;
import dev.larder.redis.Partitions.Answer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Takes stamps from the partitions' counters, for loads and for sessions.
 *
 * <p>A stamp is the server's time in microseconds, unless the counter leads the clock: after the clock was set back, or
 * in a cluster whose clocks differ. The greatest recent lead is remembered, so a load's start is never placed too late.
 */
final class Stamps {
    /** The ticket of a load that began while the server was full, and left no trace there. */
    static final long NO_ROOM = 0;

    /** A load that takes longer is returned to its caller but not stored. */
    private static final long LOAD_WINDOW = TimeUnit.MINUTES.toMicros(10);

    private static final long USUAL_LEAD = TimeUnit.MILLISECONDS.toMicros(1);

    private final Partitions partitions;

    /** Guarded by this. The lead holds for stamps up to the other field. */
    private long lead;

    private long lastLeadingStamp;

    Stamps(Partitions partitions) {
        this.partitions = partitions;
    }

    /** Gives the tickets in the order of the ids. */
    long[] beginLoads(List<EntryId> ids) {
        Map<EntryId, Long> tickets = new HashMap<>();
        try {
            for (Answer answer : partitions.runOn(ids, Scripts.BEGIN_LOAD, LOAD_WINDOW)) {
                long stamp = answer.reply().number(0);
                long stampLead = stamp - answer.reply().number(1);
                if (stampLead > USUAL_LEAD) {
                    noteLead(stamp, stampLead);
                }
                answer.ids().forEach(id -> tickets.put(id, stamp));
            }
        } catch (StoreException e) {
            if (!e.isFull()) {
                throw e;
            }
        }
        return ids.stream().mapToLong(id -> tickets.getOrDefault(id, NO_ROOM)).toArray();
    }

    private synchronized void noteLead(long stamp, long stampLead) {
        lead = stamp - lastLeadingStamp > LOAD_WINDOW ? stampLead : Math.max(lead, stampLead);
        lastLeadingStamp = Math.max(lastLeadingStamp, stamp);
    }

    /** A time on the server no later than the start of the load. */
    synchronized long startOf(long ticket) {
        return ticket - (ticket <= lastLeadingStamp ? lead : USUAL_LEAD);
    }

    long mark() {
        long highest = raiseAllTo(0);
        if (partitions.count() > 1) {
            raiseAllTo(highest);
        }
        return highest + 1;
    }

    private long raiseAllTo(long stamp) {
        return partitions.runOnAll(Scripts.MARK, stamp).stream()
                .mapToLong(reply -> reply.number(0))
                .max()
                .orElseThrow();
    }
}
