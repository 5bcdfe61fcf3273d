package dev.larder.redis.testing;

import dev.larder.launcher.RedisProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Three primaries of a real cluster, with their buses on free loopback ports too. */
public final class Cluster implements AutoCloseable {
    private static final int SLOTS = 16_384;
    private static final int PRIMARIES = 3;

    /** A replica gives a manual failover up after five seconds. Asking again before then would start it over. */
    private static final Duration FAILOVER_RETRY = Duration.ofSeconds(7);

    public final List<RedisProcess> members = new ArrayList<>();

    private final Supplier<List<String>> settings;
    private int firstBusPort;

    public Cluster() {
        this(List::of);
    }

    /** Asks for more lines of configuration for each member. */
    public Cluster(Supplier<List<String>> settings) {
        this.settings = settings;
        for (int i = 0; i < PRIMARIES; i++) {
            join().call("CLUSTER", "ADDSLOTSRANGE", SLOTS * i / PRIMARIES, SLOTS * (i + 1) / PRIMARIES - 1);
        }
        awaitAgreement();
    }

    private RedisProcess join() {
        int busPort = RedisProcess.freePort();
        List<String> lines = new ArrayList<>(List.of(
                "cluster-enabled yes",
                "cluster-port " + busPort,
                "cluster-node-timeout 2000",
                "cluster-replica-validity-factor 0"));
        lines.addAll(settings.get());
        RedisProcess member = RedisProcess.start(lines.toArray(String[]::new));
        member.call("CLUSTER", "SET-CONFIG-EPOCH", members.size() + 1);
        if (members.isEmpty()) {
            firstBusPort = busPort;
        } else {
            member.call("CLUSTER", "MEET", RedisProcess.HOST, members.get(0).port(), firstBusPort);
        }
        members.add(member);
        return member;
    }

    private void awaitAgreement() {
        Eventually.until(() -> members.stream().allMatch(member -> {
            String info = member.call("CLUSTER", "INFO").toString();
            return info.contains("cluster_state:ok") && info.contains("cluster_known_nodes:" + members.size());
        }));
    }

    public RedisProcess addReplicaOf(RedisProcess primary) {
        RedisProcess replica = join();
        Eventually.until(
                () -> replica.call("CLUSTER", "REPLICATE", idOf(primary)).equals("OK"));
        Eventually.until(() -> replica.info("master_link_status").equals("up"));
        Eventually.until(() -> members.stream()
                .allMatch(member -> member.call("CLUSTER", "REPLICAS", idOf(primary))
                        .toString()
                        .contains(idOf(replica))));
        return replica;
    }

    public static String idOf(RedisProcess member) {
        return member.call("CLUSTER", "MYID").toString();
    }

    /** Returns once the two have changed roles. */
    public static void failOver(RedisProcess primary, RedisProcess replica) {
        AtomicLong askedAt = new AtomicLong(System.nanoTime() - FAILOVER_RETRY.toNanos());
        Eventually.until(() -> {
            if (System.nanoTime() - askedAt.get() >= FAILOVER_RETRY.toNanos()) {
                askedAt.set(System.nanoTime());
                replica.call("CLUSTER", "FAILOVER");
            }
            return primary.info("role").equals("slave") && replica.info("role").equals("master");
        });
    }

    /** Moves a slot a key at a time, so that calls meet it half moved. */
    public static void migrate(Object slot, RedisProcess from, RedisProcess to) {
        beginMigration(slot, from, to);
        Eventually.until(() -> {
            List<?> keys = (List<?>) from.call("CLUSTER", "GETKEYSINSLOT", slot, 1);
            keys.forEach(key -> from.call("MIGRATE", RedisProcess.HOST, to.port(), key, 0, 20_000));
            return keys.isEmpty();
        });
        to.call("CLUSTER", "SETSLOT", slot, "NODE", idOf(to));
        from.call("CLUSTER", "SETSLOT", slot, "NODE", idOf(to));
    }

    public static void beginMigration(Object slot, RedisProcess from, RedisProcess to) {
        to.call("CLUSTER", "SETSLOT", slot, "IMPORTING", idOf(from));
        from.call("CLUSTER", "SETSLOT", slot, "MIGRATING", idOf(to));
    }

    /** Names the first member alone. */
    public String uri() {
        return members.get(0).uri();
    }

    @Override
    public void close() {
        members.forEach(RedisProcess::close);
    }
}
