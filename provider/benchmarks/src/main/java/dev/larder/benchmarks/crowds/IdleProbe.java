package dev.larder.benchmarks.crowds;

import dev.larder.LarderCache;
import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.harness.Probe;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;

/** What default caches with one entry each cost while nobody calls them. */
final class IdleProbe implements Probe {
    static final String CORE_SHARE = "coreShare";
    static final String THREADS = "threads";

    private static final Duration PHASE = Duration.ofSeconds(3);

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();

    @Override
    @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
    public Map<String, Double> measure(List<String> arguments) throws InterruptedException {
        CacheManager manager = Provider.LARDER.newManager();
        List<LarderCache<Integer, Integer>> caches = new ArrayList<>();
        for (int index = 0; index < Integer.parseInt(arguments.get(0)); index++) {
            caches.add(manager.createCache("idle-" + index, new MutableConfiguration<Integer, Integer>())
                    .unwrap(LarderCache.class));
        }
        int before = threads.getThreadCount();
        threads.resetPeakThreadCount();
        caches.forEach(cache -> {
            cache.put(1, 1);
            cache.put(2, 2, Duration.ofSeconds(1));
        });
        Thread.sleep(PHASE.toMillis());
        double most = threads.getPeakThreadCount() - before + 1;

        long cpu = cpuNanos();
        Thread.sleep(PHASE.toMillis());
        return Map.of(CORE_SHARE, (double) (cpuNanos() - cpu) / (double) PHASE.toNanos(), THREADS, most);
    }

    private long cpuNanos() {
        return Arrays.stream(threads.getAllThreadIds())
                .map(id -> Math.max(0, threads.getThreadCpuTime(id)))
                .sum();
    }
}
