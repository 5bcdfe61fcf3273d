package dev.larder.redis.testing;

import dev.larder.launcher.RedisProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A primary called {@code main}, its replica, and three Sentinels. */
public final class Replicated implements AutoCloseable {
    public final List<RedisProcess> servers = new ArrayList<>();
    public final List<RedisProcess> sentinels = new ArrayList<>();

    public Replicated() {
        RedisProcess primary = RedisProcess.start();
        RedisProcess replica = RedisProcess.start("replicaof " + RedisProcess.HOST + " " + primary.port());
        servers.addAll(List.of(primary, replica));
        Eventually.until(() -> replica.info("master_link_status").equals("up"));
        for (int i = 0; i < 3; i++) {
            sentinels.add(RedisProcess.sentinel(
                    "sentinel monitor main " + RedisProcess.HOST + " " + primary.port() + " 2",
                    "sentinel down-after-milliseconds main 2000",
                    "sentinel failover-timeout main 4000"));
        }
    }

    public String uri() {
        return sentinels.stream()
                .map(sentinel -> RedisProcess.HOST + ":" + sentinel.port())
                .collect(Collectors.joining(",", "redis-sentinel://", "#main"));
    }

    /** The server that this Sentinel names. */
    public RedisProcess primaryOf(RedisProcess sentinel) {
        Object port = ((List<?>) sentinel.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "main")).get(1);
        return servers.get(port.equals(Integer.toString(servers.get(0).port())) ? 0 : 1);
    }

    @Override
    public void close() {
        sentinels.forEach(RedisProcess::close);
        servers.forEach(RedisProcess::close);
    }
}
