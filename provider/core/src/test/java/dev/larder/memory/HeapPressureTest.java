package dev.larder.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testing.ChildJvm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs {@link Scenarios} in JVMs that exit at the first {@code OutOfMemoryError}, even one that is caught. With
 * {@code -Dlarder.collectors=G1,Serial,Parallel,Z} it runs all of them on each collector, and otherwise a selection.
 */
class HeapPressureTest {
    private static final List<String> SELECTION = List.of(
            "G1 flood:HIDDEN_HUGE:by-reference:40 catalogue quarter:0 regrowth",
            "G1 flood:DOM:by-reference:0 graph many",
            "Serial flood:SPARE_CAPACITY:by-reference:0 flood:GROWING:by-reference:40 max-bytes",
            "G1 crowded",
            "Parallel flood:HUGE:by-value:40 small-then-hidden no-eviction share");

    private static final List<String> NAMED = List.of(
            "threads",
            "small-then-hidden",
            "idle-growth",
            "share",
            "quarter:0",
            "quarter:40",
            "catalogue",
            "graph",
            "crowded",
            "regrowth",
            "no-eviction",
            "max-bytes",
            "many");

    static Stream<String> runs() {
        String collectors = System.getProperty("larder.collectors");
        return collectors == null
                ? SELECTION.stream()
                : Stream.of(collectors.split(",", -1))
                        .flatMap(collector -> everyScenario().map(scenario -> collector + " " + scenario));
    }

    private static Stream<String> everyScenario() {
        List<String> scenarios = new ArrayList<>(NAMED);
        for (Payload payload : Payload.values()) {
            for (int percent : new int[] {0, 40}) {
                scenarios.add("flood:" + payload + ":by-reference:" + percent);
                if (payload.copyable) {
                    scenarios.add("flood:" + payload + ":by-value:" + percent);
                }
            }
        }
        return scenarios.stream();
    }

    @ParameterizedTest
    @MethodSource("runs")
    void defaultCachesNeitherFillTheHeapNorForgetWhileItHasRoom(String run) throws Exception {
        String[] collectorAndScenarios = run.split(" ", 2);

        assertThat(run(collectorAndScenarios[0], collectorAndScenarios[1].split(" ", -1)))
                .contains("Passed");
    }

    @Test
    void floodedCacheWarnsOnceAndASmallOneNever() throws Exception {
        String output = run("Serial", "flood:MEDIUM:by-value:0");

        assertThat(output.lines().filter(line -> line.contains("memory-budget")))
                .singleElement()
                .asString()
                .contains("\"flooded\"");
    }

    private static String run(String collector, String... scenarios) throws IOException, InterruptedException {
        // ZGC's pages of 2 MiB waste too much of a smaller heap to tell what is live in it.
        String heap = collector.equals("Z") ? "-Xmx256m" : "-Xmx128m";
        List<String> options = List.of(heap, "-XX:+Use" + collector + "GC", "-XX:+ExitOnOutOfMemoryError");
        return ChildJvm.run(Scenarios.class, options, scenarios);
    }
}
