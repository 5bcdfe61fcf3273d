package dev.larder.redis.faults;

import dev.larder.launcher.RedisProcess;
import dev.larder.redis.testing.Cluster;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Replicated;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** The servers under one cache, and the faults that can be done to them. Each fault returns when it is mended. */
abstract class Deployment implements AutoCloseable {
    enum Fault {
        CUT_CONNECTIONS,
        FREEZE_SERVER,
        KILL_SERVER,
        FILL_MEMORY,
        FAIL_OVER,
        MOVE_SLOTS
    }

    static final long MAX_MEMORY = 16 << 20;

    private static final Duration FAULT_LENGTH =
            Workload.TIMEOUT.multipliedBy(3).dividedBy(2);

    /** Those that hold data, replicas too. */
    abstract List<RedisProcess> servers();

    abstract String uri();

    abstract Set<Fault> faults();

    /** Whether the servers agree on who serves what, and the replicas are in step. */
    abstract boolean isCalm();

    @Override
    public abstract void close();

    void kill(RedisProcess primary) {
        primary.kill();
        Eventually.afterAtLeast(FAULT_LENGTH);
        primary.restart();
    }

    void failOver() {
        throw new UnsupportedOperationException();
    }

    void moveSlots(Random random) {
        throw new UnsupportedOperationException();
    }

    /** Whether the servers keep every acknowledged write when they are asked to fail over. */
    boolean failsOverInStep() {
        return false;
    }

    final List<RedisProcess> primaries() {
        return servers().stream().filter(Deployment::isPrimary).toList();
    }

    static boolean isPrimary(RedisProcess server) {
        return server.info("role").equals("master");
    }

    final boolean replicasAreLinked() {
        return servers().stream()
                .allMatch(server ->
                        isPrimary(server) || server.info("master_link_status").equals("up"));
    }

    final void limitMemory() {
        servers()
                .forEach(server ->
                        server.call("CONFIG", "SET", "maxmemory", MAX_MEMORY, "maxmemory-policy", "volatile-lru"));
    }

    /** Gives whether a replica took over that may have lacked some writes. */
    final boolean suffer(Fault fault, Random random) {
        List<RedisProcess> before = primaries();
        RedisProcess victim = before.get(random.nextInt(before.size()));
        switch (fault) {
            case CUT_CONNECTIONS -> {
                for (int i = 0; i < 10; i++) {
                    victim.call("CLIENT", "KILL", "TYPE", "normal");
                    Eventually.afterAtLeast(Duration.ofMillis(random.nextInt(200)));
                }
            }
            case FREEZE_SERVER -> {
                victim.freeze();
                Eventually.afterAtLeast(FAULT_LENGTH.plusMillis(random.nextInt(2000)));
                victim.thaw();
            }
            case KILL_SERVER -> kill(victim);
            case FILL_MEMORY -> fill(victim);
            case FAIL_OVER -> failOver();
            case MOVE_SLOTS -> moveSlots(random);
        }
        Eventually.until(this::isCalm);
        limitMemory();
        return !primaries().equals(before) && !(fault == Fault.FAIL_OVER && failsOverInStep());
    }

    /** Another application's key, which the server may not evict. It tries names until one is in a slot served here. */
    private static void fill(RedisProcess server) {
        String filler = IntStream.range(0, 1000)
                .mapToObj(number -> "filler" + number)
                .filter(key -> server.call("SETRANGE", key, MAX_MEMORY, "x") instanceof Long)
                .findFirst()
                .orElseThrow();
        Eventually.afterAtLeast(FAULT_LENGTH);
        server.call("DEL", filler);
    }

    static final class Single extends Deployment {
        private final RedisProcess server = RedisProcess.start();

        @Override
        List<RedisProcess> servers() {
            return List.of(server);
        }

        @Override
        String uri() {
            return server.uri();
        }

        @Override
        Set<Fault> faults() {
            return EnumSet.range(Fault.CUT_CONNECTIONS, Fault.FILL_MEMORY);
        }

        @Override
        boolean isCalm() {
            return true;
        }

        @Override
        public void close() {
            server.close();
        }
    }

    static final class WithSentinels extends Deployment {
        private final Replicated group = new Replicated();

        @Override
        List<RedisProcess> servers() {
            return group.servers;
        }

        @Override
        String uri() {
            return group.uri();
        }

        @Override
        Set<Fault> faults() {
            return EnumSet.range(Fault.CUT_CONNECTIONS, Fault.FAIL_OVER);
        }

        private boolean allName(RedisProcess primary) {
            return group.sentinels.stream()
                    .allMatch(sentinel -> group.primaryOf(sentinel).equals(primary));
        }

        private RedisProcess otherThan(RedisProcess server) {
            return servers().get(1 - servers().indexOf(server));
        }

        @Override
        boolean isCalm() {
            RedisProcess primary = group.primaryOf(group.sentinels.get(0));
            if (!allName(primary)
                    || !isPrimary(primary)
                    || !group.sentinels.stream().allMatch(WithSentinels::isAtRest)) {
                return false;
            }
            // The Sentinels would do this too, but only after some seconds.
            otherThan(primary).call("REPLICAOF", RedisProcess.HOST, primary.port());
            return replicasAreLinked();
        }

        private static boolean isAtRest(RedisProcess sentinel) {
            List<?> fields = (List<?>) sentinel.call("SENTINEL", "MASTER", "main");
            return fields.get(fields.indexOf("flags") + 1).equals("master")
                    && fields.get(fields.indexOf("num-other-sentinels") + 1).equals("2");
        }

        @Override
        void kill(RedisProcess primary) {
            primary.kill();
            Eventually.until(() -> allName(otherThan(primary)));
            primary.restart();
        }

        @Override
        void failOver() {
            RedisProcess successor = otherThan(primaries().get(0));
            RedisProcess leader = group.sentinels.get(0);
            // A Sentinel may give up a failover that it has accepted, and refuses a second while one runs.
            Eventually.until(() -> {
                if (!group.primaryOf(leader).equals(successor)) {
                    leader.call("SENTINEL", "FAILOVER", "main");
                }
                return allName(successor);
            });
        }

        @Override
        public void close() {
            group.close();
        }
    }

    /** The first shard has a replica, and the others come back empty. */
    static final class Clustered extends Deployment {
        private static final int SLOTS_TO_MOVE = 3;

        private final Cluster cluster = new Cluster();
        private final List<RedisProcess> pair =
                List.of(cluster.members.get(0), cluster.addReplicaOf(cluster.members.get(0)));

        @Override
        List<RedisProcess> servers() {
            return cluster.members;
        }

        @Override
        String uri() {
            return cluster.uri() + "," + RedisProcess.HOST + ":"
                    + servers().get(1).port();
        }

        @Override
        Set<Fault> faults() {
            return EnumSet.allOf(Fault.class);
        }

        @Override
        boolean failsOverInStep() {
            return true;
        }

        @Override
        boolean isCalm() {
            List<String> views = servers().stream()
                    .map(server -> server.call("CLUSTER", "NODES").toString())
                    .toList();
            return views.stream().noneMatch(view -> view.contains("fail") || view.contains("disconnected"))
                    && servers().stream().map(Clustered::slotOwners).distinct().count() == 1
                    && servers().stream()
                            .allMatch(server ->
                                    server.call("CLUSTER", "INFO").toString().contains("cluster_state:ok"))
                    && replicasAreLinked();
        }

        private static List<?> slotOwners(RedisProcess server) {
            return ((List<?>) server.call("CLUSTER", "SLOTS"))
                    .stream().map(range -> ((List<?>) range).subList(0, 3)).toList();
        }

        private RedisProcess replica() {
            return pair.get(isPrimary(pair.get(0)) ? 1 : 0);
        }

        @Override
        void kill(RedisProcess primary) {
            if (!pair.contains(primary)) {
                super.kill(primary);
                return;
            }
            RedisProcess replica = replica();
            primary.kill();
            Eventually.until(() -> isPrimary(replica));
            primary.restart();
        }

        @Override
        void failOver() {
            RedisProcess replica = replica();
            Cluster.failOver(pair.get(1 - pair.indexOf(replica)), replica);
        }

        @Override
        void moveSlots(Random random) {
            List<RedisProcess> primaries = new ArrayList<>(primaries());
            for (int i = 0; i < SLOTS_TO_MOVE; i++) {
                Collections.shuffle(primaries, random);
                Object key = primaries.get(0).call("RANDOMKEY");
                if (key != null) {
                    Cluster.migrate(
                            primaries.get(0).call("CLUSTER", "KEYSLOT", key), primaries.get(0), primaries.get(1));
                    Eventually.until(this::isCalm);
                }
            }
        }

        @Override
        public void close() {
            cluster.close();
        }
    }
}
