package dev.larder.redis.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.NeedsRedis;
import dev.larder.redis.testing.Nodes;
import dev.larder.redis.testing.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three JVMs read, write through, lock and listen on three caches: on one server, under Sentinels, and in a cluster.
 * In each round every deployment suffers a fault, or else a JVM is killed or frozen. Then the work stops, and nothing
 * may disagree with the source.
 *
 * <p>{@code -Dfaults.seconds} sets the length and {@code -Dfaults.seed} the faults and calls, though not their timing.
 */
@NeedsRedis
class FaultRunTest {
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final Duration LENGTH = Duration.ofSeconds(Long.getLong("faults.seconds", 0));
    private static final int FEWEST_ROUNDS = 6;
    private static final int JVMS = 3;

    /** Longer than a hold lasts without renewal. */
    private static final Duration JVM_FREEZE = Duration.ofMillis(2500);

    /**
     * A write may wait for the key of a JVM that has stopped, and then for a server that has. The rest allows for a
     * loaded machine; the counts tell how long the longest call really took.
     */
    private static final Duration LONGEST_CALL =
            JVM_FREEZE.plus(Workload.TIMEOUT).plusSeconds(10);

    @RegisterExtension
    final Nodes nodes = new Nodes();

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    private final Random random = new Random(SEED);
    private final List<Site> sites = new CopyOnWriteArrayList<>();
    private final List<Jvm> jvms = new ArrayList<>();

    @AfterEach
    void stopEverything() {
        jvms.forEach(Jvm::close);
        sites.forEach(Site::close);
    }

    @Test
    void nothingDisagreesWithTheSourceOnceAllIsCalm() throws IOException {
        startSites();
        while (jvms.size() < JVMS) {
            jvms.add(startJvm());
        }
        atEachSite(site -> {
            Eventually.until(site.deployment::isCalm);
            site.check(jvms);
            site.counts.clear();
        });
        long start = System.nanoTime();
        int rounds = 0;
        try {
            while (rounds < FEWEST_ROUNDS || System.nanoTime() - start < LENGTH.toNanos()) {
                playRound(rounds++);
            }
        } finally {
            printCounts(rounds, Duration.ofNanos(System.nanoTime() - start));
        }
        for (Site site : sites) {
            assertThat(site.counts).doesNotContainKey(Workload.UNEXPECTED);
            assertThat(site.counts.get(Workload.LONGEST_CALL)).isLessThan(LONGEST_CALL.toMillis());
            assertThat(Stream.of(Workload.EVENTS, Workload.LOCAL_HITS).map(site.counts::get))
                    .allMatch(count -> count > 0);
        }
        assertThat(sites).anyMatch(site -> site.counts.get(Workload.FALLBACKS) > 0);
    }

    private void startSites() {
        List<String> names = List.of("single", "sentinel", "cluster");
        List<Supplier<Deployment>> kinds =
                List.of(Deployment.Single::new, Deployment.WithSentinels::new, Deployment.Clustered::new);
        Deployment[] started = new Deployment[kinds.size()];
        Threads.together(started.length, i -> started[i] = kinds.get(i).get());
        for (int i = 0; i < started.length; i++) {
            sites.add(new Site(names.get(i), started[i], directory, nodes, random.nextLong()));
        }
    }

    private Jvm startJvm() throws IOException {
        Map<String, String> uris = new LinkedHashMap<>();
        sites.forEach(site -> uris.put(site.name, site.deployment.uri()));
        return new Jvm(directory, uris, random.nextLong());
    }

    private void playRound(int round) throws IOException {
        long began = System.currentTimeMillis();
        jvms.forEach(jvm -> sites.forEach(site -> jvm.ask(Jvm.Order.START, site.name)));
        Eventually.afterAtLeast(Duration.ofMillis(300 + random.nextInt(400)));
        Jvm victim = jvms.get(random.nextInt(JVMS));
        boolean freezes = round % 6 == 5;
        if (round % 6 == 2) {
            sites.forEach(site -> site.noteFault("kill a JVM"));
            victim.close();
            jvms.set(jvms.indexOf(victim), startJvm());
        } else if (freezes) {
            sites.forEach(site -> site.noteFault("freeze a JVM"));
            victim.freezeFor(JVM_FREEZE);
        }
        atEachSite(site -> {
            if (round % 3 != 2) {
                site.breakServers(began);
            }
            Eventually.afterAtLeast(Duration.ofMillis(500));
            for (Jvm jvm : jvms) {
                Map<String, Long> counts = jvm.ask(Jvm.Order.STOP, site.name);
                if (freezes && jvm.equals(victim)) {
                    counts.remove(Workload.LONGEST_CALL);
                }
                counts.forEach(site::count);
            }
            site.check(jvms);
        });
    }

    private void atEachSite(Consumer<Site> work) {
        Threads.together(sites.size(), i -> work.accept(sites.get(i)));
    }

    private void printCounts(int rounds, Duration length) {
        StringBuilder table = new StringBuilder("Seed %d, %d rounds in %d s. The JVMs' log is %s.%n%n| |"
                .formatted(SEED, rounds, length.toSeconds(), Jvm.log(directory)));
        sites.forEach(site -> table.append(" ").append(site.name).append(" |"));
        table.append("\n|---|").append("---:|".repeat(sites.size()));
        sites.stream()
                .flatMap(site -> site.counts.keySet().stream())
                .distinct()
                .sorted()
                .forEach(what -> {
                    table.append("\n| ").append(what).append(" |");
                    sites.forEach(site ->
                            table.append(String.format(Locale.ROOT, " %,d |", site.counts.getOrDefault(what, 0L))));
                });
        System.out.println(table);
    }
}
