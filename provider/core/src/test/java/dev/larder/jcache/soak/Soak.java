package dev.larder.jcache.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.EvictionPolicy;
import dev.larder.testing.Race;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import javax.cache.CacheManager;
import javax.cache.Caching;

/**
 * A long mixed workload for a small heap. It runs in rounds, and after each one checks every invariant and that the
 * live heap has not grown since the first quarter of the run. The argument is the length in seconds.
 */
public final class Soak {
    private static final int THREADS = 6;
    private static final Duration ROUND = Duration.ofSeconds(3);
    private static final long HEAP_TOLERANCE = 2 << 20;

    private Soak() {}

    public static void main(String[] arguments) {
        long seconds = arguments.length == 0 ? 600 : Long.parseLong(arguments[0]);
        long rounds = Math.max(4, seconds / ROUND.toSeconds());
        LongAdder steps = new LongAdder();
        long settledHeap = 0;
        try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
            List<Workload> workloads = new ArrayList<>(List.of(Ledger.replayed(manager)));
            for (EvictionPolicy policy : EvictionPolicy.values()) {
                workloads.add(Ledger.bounded(manager, policy));
                workloads.add(new Flood(manager, policy));
            }
            for (long round = 1; round <= rounds; round++) {
                runRound(workloads, round, steps);
                workloads.forEach(Workload::verify);
                long heap = liveHeap();
                System.out.printf(
                        "round %d of %d: %,d operations, %,d KiB live%n", round, rounds, steps.sum(), heap >> 10);
                if (round <= rounds / 4) {
                    settledHeap = Math.max(settledHeap, heap);
                }
                assertThat(heap).as("Live heap").isLessThanOrEqualTo(settledHeap + HEAP_TOLERANCE);
            }
        }
        System.out.println("Memory stayed flat and every invariant held.");
    }

    private static void runRound(List<Workload> workloads, long round, LongAdder steps) {
        long end = System.nanoTime() + ROUND.toNanos();
        Race.run(THREADS, thread -> {
            SplittableRandom random = new SplittableRandom(round * THREADS + thread);
            while (System.nanoTime() - end < 0) {
                workloads.forEach(workload -> workload.step(random));
                steps.add(workloads.size());
            }
        });
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
