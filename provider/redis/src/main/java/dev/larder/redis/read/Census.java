package dev.larder.redis.read;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.Space.Usage;
import dev.larder.internal.store.StoreException;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import dev.larder.redis.partition.EntryScan;
import dev.larder.redis.partition.Partitions;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.List;

/**
 * Counts a cache's entries. The server expires and evicts them without reporting it, so only a scan finds their number.
 * On a large server the result is reused for a while, so that scanning takes a small share of the time. Nothing here
 * counts as a use of an entry.
 */
public final class Census {
    private static final int MOST_SAMPLES = 256;
    private static final int STEPS_OF_A_SMALL_SCAN = 8;
    private static final int REST_PER_SCAN = 50;

    private record Result(Usage usage, long goodUntil) {}

    private final Partitions partitions;
    private volatile Result last = new Result(new Usage(0, 0, 0), System.nanoTime());

    public Census(Partitions partitions) {
        this.partitions = partitions;
    }

    /** While a server is down, this is the last count. */
    public Usage usage() {
        if (System.nanoTime() - last.goodUntil() >= 0) {
            try {
                last = count();
            } catch (StoreException e) {
                if (!e.isUnavailable()) {
                    throw e;
                }
            }
        }
        return last.usage();
    }

    private Result count() {
        long started = System.nanoTime();
        // A scan of the servers that answer would be wasted if one does not.
        partitions.callAll(partitions::probe);
        long entries = 0;
        int steps = 0;
        List<EntryId> sample = new ArrayList<>();
        for (EntryScan scan = EntryScan.ofValues(partitions); scan.hasNext(); steps++) {
            List<EntryId> ids = scan.next();
            entries += ids.size();
            sample.addAll(ids.subList(0, Math.min(ids.size(), MOST_SAMPLES - sample.size())));
        }
        Usage usage = new Usage(entries, Math.round(entries * meanBytes(sample)), 0);
        long ended = System.nanoTime();
        return new Result(usage, steps <= STEPS_OF_A_SMALL_SCAN ? ended : ended + (ended - started) * REST_PER_SCAN);
    }

    private double meanBytes(List<EntryId> sample) {
        return partitions
                .ask(
                        partitions.batches(sample, 1),
                        batch -> partitions.addEntries(Request.of(CommandType.MEMORY, "USAGE"), batch))
                .stream()
                .map(Partitions.Answer::reply)
                .filter(Reply::isNumber)
                .mapToLong(reply -> reply.number(0))
                .average()
                .orElse(0);
    }
}
