package dev.larder.redis.testing;

import dev.larder.launcher.RedisProcess;
import java.util.ArrayList;
import java.util.List;

/** Three primaries of a real cluster, with their buses on free loopback ports too. */
public final class Cluster implements AutoCloseable {
    private static final int SLOTS = 16_384;
    private static final int PRIMARIES = 3;

    public final List<RedisProcess> members = new ArrayList<>();

    private int firstBusPort;

    public Cluster() {
        for (int i = 0; i < PRIMARIES; i++) {
            join().call("CLUSTER", "ADDSLOTSRANGE", SLOTS * i / PRIMARIES, SLOTS * (i + 1) / PRIMARIES - 1);
        }
        awaitAgreement();
    }

    private RedisProcess join() {
        int busPort = RedisProcess.freePort();
        RedisProcess member = RedisProcess.start(
                "cluster-enabled yes",
                "cluster-port " + busPort,
                "cluster-node-timeout 2000",
                "cluster-replica-validity-factor 0");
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

    /** Names the first member alone. */
    public String uri() {
        return members.get(0).uri();
    }

    @Override
    public void close() {
        members.forEach(RedisProcess::close);
    }
}
