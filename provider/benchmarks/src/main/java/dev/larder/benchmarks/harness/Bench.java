package dev.larder.benchmarks.harness;

import dev.larder.benchmarks.harness.Results.Line;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.CompilerHints;

/** What a {@link Suite} measures and reports with. Measuring JVMs run one at a time. */
public final class Bench {
    private static final int DEFAULT_HEAP_MEGABYTES = 512;
    private static final double FAR_AHEAD = 1.4;
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final Options options;
    private final String suite;
    private final Report report;

    private Bench(Options options, String suite, Report report) {
        this.options = options;
        this.suite = suite;
        this.report = report;
    }

    /** Runs the chosen suites and prints their tables. The result is false if anything could not be measured. */
    public static boolean run(Options options) throws Exception {
        Report report = new Report(options);
        for (String suite : options.suites) {
            long start = System.nanoTime();
            try {
                Suites.create(suite).run(new Bench(options, suite, report));
            } catch (Exception e) {
                report.fail("The suite " + suite + ": " + e);
            }
            System.out.println(suite + " took " + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) + " s");
        }
        return report.print();
    }

    /** JVM options for a heap other than the usual 512 MB. */
    public static String[] heap(int megabytes) {
        return new String[] {"-Xms" + megabytes + "m", "-Xmx" + megabytes + "m", "-XX:+AlwaysPreTouch"};
    }

    public Options options() {
        return options;
    }

    /** Times those of the rows and their contenders that the arguments choose. The rows come from {@link Suite#rows}. */
    public Results time(List<Row> rows, String... jvmOptions) {
        Results results = new Results();
        Map<String, List<Row>> jvms = rows.stream()
                .filter(row -> options.choosesRow(row.name()))
                .collect(Collectors.groupingBy(row -> row.jvm, LinkedHashMap::new, Collectors.toList()));
        for (List<Row> together : jvms.values()) {
            List<String> contenders = together.stream()
                    .flatMap(row -> row.workloads.keySet().stream())
                    .distinct()
                    .filter(options::choosesContender)
                    .toList();
            // By turns, so that a slow spell of the machine does not fall on one contender.
            Map<String, List<Map<String, Double>>> forks = new HashMap<>();
            for (int fork = 0; fork < options.forks; fork++) {
                for (String contender : contenders) {
                    if (fork == 0 || together.stream().anyMatch(row -> counts(row, contender, results))) {
                        List<Row> own = together.stream()
                                .filter(row -> row.workloads.containsKey(contender))
                                .toList();
                        time(
                                own,
                                contender,
                                List.of(jvmOptions),
                                forks.computeIfAbsent(contender, first -> new ArrayList<>()),
                                results);
                    }
                }
            }
        }
        return results;
    }

    /** Runs a probe in a fresh JVM. If it fails there are no figures, and the command says so and fails at its end. */
    public Map<String, Double> probe(Class<? extends Probe> probe, List<String> jvmOptions, String... arguments) {
        String label = probe.getSimpleName() + " " + String.join(" ", arguments);
        System.out.println(label);
        return fork(label, probe, jvmOptions, List.of(arguments));
    }

    /** The command line for a class of this module on the chosen JVM, with no options but the given ones. */
    public List<String> javaCommand(Class<?> main, List<String> jvmOptions, List<String> arguments) {
        List<String> classPath = List.of("-cp", System.getProperty("java.class.path"), main.getName());
        return Stream.of(List.of(options.jvm()), jvmOptions, options.jvmOptions(), classPath, arguments)
                .flatMap(List::stream)
                .toList();
    }

    /** Shows a table at the end of the run, and writes it to the output folder now. An empty table is left out. */
    public void report(Table table) {
        report.add(table);
    }

    /** Draws a chart into the output folder, if there is one. */
    public void report(Chart chart) {
        report.add(chart);
    }

    private boolean counts(Row row, String contender, Results results) {
        if (!row.workloads.containsKey(contender) || row.onlyShown.contains(contender)) {
            return false;
        }
        return !row.rivals.contains(contender)
                || options.threads(row).stream()
                        .map(threads -> new Line(row.name(), threads))
                        .anyMatch(line -> row.rivals.stream()
                                .noneMatch(rival -> results.get(line, rival).perSecond()
                                        > FAR_AHEAD
                                                * results.get(line, contender).perSecond()));
    }

    /** Adds a JVM to the contender's, and records the median of them all. */
    private void time(
            List<Row> rows,
            String contender,
            List<String> suiteOptions,
            List<Map<String, Double>> forks,
            Results results) {
        List<String> jvmOptions = new ArrayList<>(List.of("-XX:+UnlockDiagnosticVMOptions", "-Djmh.ignoreLock=true"));
        CompilerHints.addCompilerHints(jvmOptions);
        jvmOptions.addAll(suiteOptions);
        jvmOptions.addAll(rows.get(0).jvmOptions);
        List<String> arguments = new ArrayList<>(options.arguments);
        arguments.addAll(List.of(Timing.THEN, suite, contender));
        rows.forEach(row -> arguments.add(row.name()));
        forks.add(fork(rows.get(0).jvm + " on " + contender, Timing.class, jvmOptions, arguments));
        for (Row row : rows) {
            for (int threads : options.threads(row)) {
                Line line = new Line(row.name(), threads);
                Measurement median = forks.stream()
                        .map(figures -> Measurement.from(figures, Timing.prefix(line)))
                        .sorted(Comparator.comparingDouble(Measurement::perSecond))
                        .toList()
                        .get(forks.size() / 2);
                results.add(line, contender, median);
                System.out.printf(
                        "%-52s %2d x %-17s %9s M/s +-%3s%% %9s B/op%n",
                        row.name(),
                        threads,
                        contender,
                        Figures.number(median.millionsPerSecond()),
                        Figures.whole(median.spread() * 100),
                        Figures.whole(median.bytes()));
            }
        }
    }

    private Map<String, Double> fork(
            String label, Class<? extends Probe> probe, List<String> jvmOptions, List<String> arguments) {
        List<String> allOptions = new ArrayList<>(List.of(heap(DEFAULT_HEAP_MEGABYTES)));
        allOptions.add("-XX:+AlwaysPreTouch");
        allOptions.addAll(jvmOptions);
        try {
            Path file = Files.createTempFile("larder-benchmark", ".properties");
            try {
                List<String> allArguments = new ArrayList<>(List.of(file.toString(), probe.getName()));
                allArguments.addAll(arguments);
                if (succeeds(javaCommand(Fork.class, allOptions, allArguments))) {
                    return Fork.read(file);
                }
                report.fail(suite + ": " + label);
                return Map.of();
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean succeeds(List<String> command) throws IOException {
        Process process = new ProcessBuilder(command).inheritIO().start();
        try {
            long limit = PATIENCE.toMillis() + 20L * options.millis * (options.warmups + options.iterations);
            return process.waitFor(limit, TimeUnit.MILLISECONDS) && process.exitValue() == 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            process.destroyForcibly();
        }
    }
}
