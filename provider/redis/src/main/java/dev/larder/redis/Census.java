package dev.larder.redis;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.Store.Usage;
import dev.larder.redis.connection.Call;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts a cache's entries. The server expires and evicts them untold, so only a scan knows their number; on a large
 * server the result is used again until scanning is a small share of the time. Nothing here counts as a use of an entry.
 */
final class Census {
    private static final int MOST_SAMPLES = 256;
    private static final int STEPS_OF_A_SMALL_SCAN = 8;
    private static final int REST_PER_SCAN = 50;

    private record Result(Usage usage, long goodUntil) {}

    private final Partitions partitions;
    private volatile @Nullable Result last;

    Census(Partitions partitions) {
        this.partitions = partitions;
    }

    Usage usage() {
        long started = System.nanoTime();
        Result known = last;
        if (known != null && started - known.goodUntil() < 0) {
            return known.usage();
        }
        long entries = 0;
        int steps = 0;
        List<EntryId> sample = new ArrayList<>();
        for (EntryScan scan = EntryScan.ofValues(partitions); scan.hasNext(); steps++) {
            List<EntryId> ids = scan.next();
            entries += ids.size();
            sample.addAll(ids.subList(0, Math.min(ids.size(), MOST_SAMPLES - sample.size())));
        }
        Usage usage = new Usage(entries, Math.round(entries * meanBytes(sample)));
        long ended = System.nanoTime();
        last = steps <= STEPS_OF_A_SMALL_SCAN ? null : new Result(usage, ended + (ended - started) * REST_PER_SCAN);
        return usage;
    }

    private double meanBytes(List<EntryId> sample) {
        List<Call> calls = sample.stream()
                .map(id -> partitions.send(
                        partitions.of(id),
                        Request.of(CommandType.MEMORY, "USAGE").add(partitions.names.ofEntry(id))))
                .toList();
        return calls.stream()
                .map(Call::await)
                .filter(Reply::isNumber)
                .mapToLong(reply -> reply.number(0))
                .average()
                .orElse(0);
    }
}
