package dev.larder.redis.partition;

import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** What servers say of their memory. One that keeps {@code INFO} from its users counts as having no bound. */
public final class ServerMemory {
    private static final long GOOD_FOR = TimeUnit.SECONDS.toNanos(10);
    private static final String MAXMEMORY = "maxmemory:";

    private record Info(long maxBytes, boolean evictsAnyKey, long askedAt) {}

    private final Partitions partitions;
    private final Map<String, Info> byAddress = new ConcurrentHashMap<>();

    public ServerMemory(Partitions partitions) {
        this.partitions = partitions;
    }

    /** The {@code maxmemory} of the partition's server, or {@code Long.MAX_VALUE}. */
    public long maxBytes(int partition) {
        return infoOf(partition).maxBytes();
    }

    /** Whether some server may evict keys that have no expiry. */
    public boolean evictsAnyKey() {
        if (partitions.count() > 1) {
            // Any command with a key teaches the client where its slot is now.
            partitions.callAll(partitions::probe);
        }
        return IntStream.range(0, partitions.count())
                .anyMatch(partition -> infoOf(partition).evictsAnyKey());
    }

    private Info infoOf(int partition) {
        String address = partitions.addressOf(partition);
        Info info = byAddress.get(address);
        if (info == null || System.nanoTime() - info.askedAt() > GOOD_FOR) {
            Reply reply = partitions
                    .send(partition, Request.of(CommandType.INFO, "memory"))
                    .await();
            info = parse(reply.isError() ? List.of() : reply.text(0).lines().toList());
            byAddress.put(address, info);
        }
        return info;
    }

    private static Info parse(List<String> lines) {
        long maxBytes = lines.stream()
                .filter(line -> line.matches(MAXMEMORY + "[1-9]\\d{0,17}"))
                .mapToLong(line -> Long.parseLong(line.substring(MAXMEMORY.length())))
                .findFirst()
                .orElse(Long.MAX_VALUE);
        boolean allKeys = lines.stream().anyMatch(line -> line.startsWith("maxmemory_policy:allkeys"));
        return new Info(maxBytes, allKeys && !lines.contains(MAXMEMORY + "0"), System.nanoTime());
    }
}
