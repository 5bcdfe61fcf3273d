package dev.larder.benchmarks.disk;

import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Figures;
import dev.larder.benchmarks.harness.Suite;
import dev.larder.benchmarks.harness.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The disk tier beside Ehcache's, the cost of a hit in its heap part, and the time to reopen it. */
public final class DiskSuite implements Suite {
    private static final double FILL_TARGET = 0.8;
    private static final double TARGET = 2;
    private static final int EHCACHE_HEAP_MEGABYTES = 1024;
    private static final double HEAP_HIT_TARGET = 1.3;
    private static final double REOPEN_TARGET_NANOS = 5e9;

    private static final List<Load> LOADS = List.of(
            new Load("100 B", 100, 1_000_000, 512),
            new Load("1 kB", 1000, 800_000, 256),
            new Load("100 kB", 100_000, 8000, 256));

    private record Load(String label, int valueBytes, int entries, int heapMegabytes) {}

    @Override
    public void run(Bench bench) {
        reportThroughput(bench);
        reportHeapHits(bench);
    }

    private static void reportThroughput(Bench bench) {
        Table speed = new Table(
                "disk",
                "The disk tier, in thousands of operations a second",
                List.of("Values", "Operation", "Larder", "Ehcache", "Ratio", "Target", "Met"));
        Table reopening = new Table(
                "disk-reopen", "Reopening a cache on disk", List.of("Entries", "Values", "Time", "5 s or less"));
        for (Load load : LOADS) {
            if (!bench.options().choosesRow(load.label)) {
                continue;
            }
            int entries = bench.options().entries(load.entries);
            Map<String, Double> larder = probe(bench, ThroughputProbe.LARDER, load, entries);
            Map<String, Double> ehcache = probe(bench, ThroughputProbe.EHCACHE, load, entries);
            for (String operation : List.of(ThroughputProbe.FILL, ThroughputProbe.GET, ThroughputProbe.OVERWRITE)) {
                double ours = larder.getOrDefault(operation, Double.NaN);
                double theirs = ehcache.getOrDefault(operation, Double.NaN);
                double target = operation.equals(ThroughputProbe.FILL) ? FILL_TARGET : TARGET;
                speed.add(List.of(
                        load.label,
                        operation,
                        Figures.number(ours / 1000),
                        Figures.number(theirs / 1000),
                        Figures.ratio(ours / theirs),
                        Figures.ratio(target),
                        Figures.atLeast(ours / theirs, target)));
            }
            double nanos = larder.getOrDefault(ThroughputProbe.REOPEN_NANOS, Double.NaN);
            reopening.add(List.of(
                    Figures.whole(entries),
                    load.label,
                    Figures.time(nanos),
                    Figures.atMost(nanos, REOPEN_TARGET_NANOS)));
        }
        bench.report(
                speed.note("One thread with uniform keys. Both caches are persistent and keep 1% in the heap.")
                        .note("There are 800 MB of the larger values, and Larder has a heap of 256 MB.")
                        .note("Ehcache has " + EHCACHE_HEAP_MEGABYTES
                                + " MB throughout, since it can run out of the same heap as Larder.")
                        .note(
                                "There are a million of the smallest, and a heap of 512 MB, since a key takes more heap than that."));
        bench.report(reopening.note("Until the first hit, in a JVM that has used the cache before."));
    }

    private static Map<String, Double> probe(Bench bench, String contender, Load load, int entries) {
        if (!bench.options().choosesContender(contender)) {
            return Map.of();
        }
        // Ehcache queues its writes in the heap, without a limit.
        int heap = contender.equals(ThroughputProbe.EHCACHE) ? EHCACHE_HEAP_MEGABYTES : load.heapMegabytes;
        List<String> options = new ArrayList<>(List.of(Bench.heap(heap)));
        options.add("-Dlarder.memory-budget=" + load.heapMegabytes * 2 / 3 + "MiB");
        return bench.probe(ThroughputProbe.class, options, contender, "" + load.valueBytes, "" + entries);
    }

    private static void reportHeapHits(Bench bench) {
        Table table = new Table(
                "disk-heap-hits",
                "A hit in the heap, by value",
                List.of("Value", "With a disk", "Without", "Ratio", "1.3x or less"));
        for (HeapHitProbe.Value value : HeapHitProbe.Value.values()) {
            if (bench.options().choosesRow("heap hit, " + value.name())) {
                double tiered = heapHit(bench, value, true);
                double plain = heapHit(bench, value, false);
                table.add(List.of(
                        value.label,
                        Figures.time(tiered),
                        Figures.time(plain),
                        Figures.ratio(tiered / plain),
                        Figures.atMost(tiered / plain, HEAP_HIT_TARGET)));
            }
        }
        bench.report(table);
    }

    private static double heapHit(Bench bench, HeapHitProbe.Value value, boolean withDisk) {
        return bench.probe(HeapHitProbe.class, List.of(), value.name(), "" + withDisk)
                .getOrDefault(HeapHitProbe.NANOS, Double.NaN);
    }
}
