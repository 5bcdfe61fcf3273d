package dev.larder.benchmarks.harness;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/**
 * Times one contender's rows with JMH. This JVM is the fork: it was started for that contender alone, with JMH's
 * compiler hints, so JMH runs inside it, and one set-up serves every thread count.
 */
final class Timing implements Probe {
    /** Separates the command's own arguments from the suite, the contender and the rows. */
    static final String THEN = "--";

    static String prefix(Results.Line line) {
        return line.row() + "/" + line.threads() + "/";
    }

    @Override
    public Map<String, Double> measure(List<String> arguments) throws Exception {
        int split = arguments.lastIndexOf(THEN);
        Options options = Options.parse(arguments.subList(0, split).toArray(String[]::new));
        String suite = arguments.get(split + 1);
        String contender = arguments.get(split + 2);
        Map<String, Double> figures = new HashMap<>();
        for (String name : arguments.subList(split + 3, arguments.size())) {
            Row row = Timed.find(suite, name);
            boolean resets = Timed.prepare(suite, name, contender) instanceof Operation.AfterReset;
            for (int threads : options.threads(row)) {
                if (!resets || threads == 1) {
                    Measurement measurement = new Trial(options, suite, row, contender, threads, resets).measure();
                    figures.putAll(measurement.figures(prefix(new Results.Line(name, threads))));
                }
            }
        }
        Timed.RESOURCES.close();
        return figures;
    }

    private record Trial(Options options, String suite, Row row, String contender, int threads, boolean resets) {
        Measurement measure() throws RunnerException {
            ChainedOptionsBuilder throughput = jmh("throughput", row.pace)
                    .warmupIterations(warmups())
                    .measurementIterations(options.iterations)
                    .addProfiler(GCProfiler.class);
            if (!options.profiler().isEmpty()) {
                // Profilers that attach from outside need a JVM that JMH itself starts.
                String[] profiler = options.profiler().split(":", 2);
                throughput
                        .addProfiler(profiler[0], profiler.length > 1 ? profiler[1] : "")
                        .forks(1)
                        .verbosity(VerboseMode.NORMAL);
            }
            RunResult result = new Runner(throughput.build()).runSingle();
            Statistics rates = result.getPrimaryResult().getStatistics();
            double median = rates.getPercentile(50);
            Result<?> allocation = result.getSecondaryResults().get("gc.alloc.rate.norm");
            return new Measurement(
                    median,
                    (rates.getMax() - rates.getMin()) / 2 / median,
                    allocation == null || resets
                            ? Double.NaN
                            : allocation.getStatistics().getPercentile(50),
                    row.latency ? tailNanos() : Double.NaN);
        }

        /** A later thread count finds the code compiled, apart from what contention adds. */
        private int warmups() {
            int all = options.warmups + row.extraWarmups;
            return threads == options.threads(row).get(0) ? all : (all + 1) / 2;
        }

        private double tailNanos() throws RunnerException {
            new Runner(jmh("latency", row.pace / 2)
                            .warmupIterations(1)
                            .measurementIterations(1)
                            .build())
                    .runSingle();
            return Timed.takeTailNanos();
        }

        private ChainedOptionsBuilder jmh(String method, double pace) {
            TimeValue iteration = TimeValue.milliseconds((long) Math.ceil(options.millis * pace));
            return new OptionsBuilder()
                    .include(Pattern.quote(Timed.class.getName() + "." + method + (resets ? "AfterReset" : "")) + "$")
                    .param("suite", suite)
                    .param("row", row.name())
                    .param("contender", contender)
                    .threads(threads)
                    .warmupTime(iteration)
                    .measurementTime(iteration)
                    .forks(0)
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT);
        }
    }
}
