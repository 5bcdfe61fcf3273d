package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import dev.larder.launcher.RedisProcess;
import dev.larder.redis.testing.Cluster;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.NeedsRedis;
import dev.larder.redis.testing.Nodes;
import dev.larder.testing.RecordingListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.Cache;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A cluster whose partitions change their servers during a scan, or lose them. */
@NeedsRedis
class ShardsTest {
    private static final int ENTRIES = 15_000;

    @RegisterExtension
    final Nodes nodes = new Nodes();

    @AutoClose
    private final Cluster cluster = new Cluster();

    private <V> LarderCache<Integer, V> node() {
        return nodes.open(Nodes.settings(cluster.uri()));
    }

    private static int keyOn(RedisProcess member) {
        String name = member.keys("*}:i*").get(0);
        return Integer.parseInt(name.substring(name.indexOf("}:i") + 3));
    }

    @Test
    void scanFindsEveryEntryAcrossAFailoverAndAMove() {
        Cache<Integer, Integer> cache = node();
        cache.putAll(IntStream.range(0, ENTRIES).boxed().collect(Collectors.toMap(key -> key, key -> key)));
        Iterator<Cache.Entry<Integer, Integer>> entries = cache.iterator();
        List<Integer> seen = new ArrayList<>(List.of(entries.next().getKey()));
        RedisProcess scanned = cluster.members.stream()
                .filter(member -> !member.keys("*}:i" + seen.get(0)).isEmpty())
                .findFirst()
                .orElseThrow();
        RedisProcess unscanned = cluster.members.stream()
                .filter(member -> !member.equals(scanned))
                .findFirst()
                .orElseThrow();

        RedisProcess replica = cluster.addReplicaOf(scanned);
        Cluster.failOver(scanned, replica);
        Eventually.recovers(() -> assertThat(cache.get(seen.get(0))).isNotNull());
        IntStream.range(0, 2000).forEach(i -> seen.add(entries.next().getKey()));
        move(unscanned.call("CLUSTER", "KEYSLOT", unscanned.keys("*}:i*").get(0)), unscanned, replica);

        entries.forEachRemaining(entry -> seen.add(entry.getKey()));
        assertThat(Set.copyOf(seen).size()).isEqualTo(ENTRIES).isEqualTo(seen.size());
        cache.clear();
        assertThat(cluster.members)
                .allSatisfy(member ->
                        Eventually.passes(() -> assertThat(member.keys("*}:*")).isEmpty()));
    }

    private static void move(Object slot, RedisProcess from, RedisProcess to) {
        Eventually.until(() -> from.call("CLUSTER", "SETSLOT", slot, "MIGRATING", Cluster.idOf(to))
                .equals("OK"));
        to.call("CLUSTER", "SETSLOT", slot, "IMPORTING", Cluster.idOf(from));
        List<Object> command = new ArrayList<>(List.of("MIGRATE", RedisProcess.HOST, to.port(), "", 0, 20_000, "KEYS"));
        command.addAll((List<?>) from.call("CLUSTER", "GETKEYSINSLOT", slot, ENTRIES));
        assertThat(from.call(command.toArray())).isEqualTo("OK");
        to.call("CLUSTER", "SETSLOT", slot, "NODE", Cluster.idOf(to));
        from.call("CLUSTER", "SETSLOT", slot, "NODE", Cluster.idOf(to));
    }

    @Test
    void frozenServerHoldsUpNoOtherServersEvents() {
        cluster.members.forEach(member -> member.call("CONFIG", "SET", "cluster-require-full-coverage", "no"));
        Cache<Integer, Integer> writer = node();
        writer.putAll(IntStream.range(0, 200).boxed().collect(Collectors.toMap(key -> key, key -> 0)));
        // A timeout that the test would not outlast, so that no event can have waited for it.
        List<String> heard = RecordingListener.listenTo(
                nodes.open(Nodes.settings(cluster.uri()).withTimeout(Duration.ofHours(1))));
        int key = keyOn(cluster.members.get(0));
        RedisProcess frozen = cluster.members.get(2);
        writer.put(keyOn(frozen), 1);

        frozen.freeze();
        try {
            writer.put(key, 2);
            Eventually.passes(() -> assertThat(heard).contains("UPDATED " + key + "=2 from 0"));
        } finally {
            frozen.thaw();
        }
    }
}
