package dev.larder.redis.write;

import dev.larder.redis.connection.Script;
import dev.larder.redis.partition.Chores;
import dev.larder.redis.partition.Partitions;
import dev.larder.redis.partition.Partitions.Batch;
import dev.larder.redis.partition.Scripts;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps this node's holds and loads from lapsing on the server, for as long as this JVM runs. */
public final class Renewals {
    private static final int RENEWALS_PER_LENGTH = 4;

    /** What one script renews. */
    final class Renewal {
        private final Script script;
        private final Batch batch;
        private final long token;
        private final long length;
        private final long lifetime;
        private final long startedAt = System.nanoTime();

        /** Used by the chore alone. */
        private long renewedAt = startedAt;

        private Renewal(Script script, Batch batch, long token, long length, long lifetime) {
            this.script = script;
            this.batch = batch;
            this.token = token;
            this.length = length;
            this.lifetime = lifetime;
        }

        void cancel() {
            running.remove(this);
        }

        private void renewIfDue(long now) {
            if (now - startedAt > lifetime) {
                cancel();
            } else if (now - renewedAt > length / RENEWALS_PER_LENGTH) {
                renewedAt = now;
                // It never waits, so that no slow server can make another's holds lapse.
                partitions.sendAndForget(
                        batch.partition(), partitions.script(script, batch, token, Scripts.micros(length)));
            }
        }
    }

    private final Partitions partitions;
    private final Set<Renewal> running = ConcurrentHashMap.newKeySet();

    public Renewals(Partitions partitions, Chores chores) {
        this.partitions = partitions;
        chores.add(() -> !running.isEmpty(), () -> {
            long now = System.nanoTime();
            running.forEach(renewal -> renewal.renewIfDue(now));
        });
    }

    /**
     * Runs the script with the token and the length now and then, until it is cancelled or its lifetime is over.
     * Both times are nanoseconds.
     */
    Renewal start(Script script, Batch batch, long token, long length, long lifetime) {
        Renewal renewal = new Renewal(script, batch, token, length, lifetime);
        running.add(renewal);
        return renewal;
    }
}
