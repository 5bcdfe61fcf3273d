package dev.larder.benchmarks.frameworks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.LarderCache;
import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Figures;
import dev.larder.benchmarks.harness.Table;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;

/** Times {@link FirstGet} in fresh JVMs, each with one provider's jars alone, as an application has them. */
final class StartTime {
    static final String ROW = "JVM start to the first get";

    private static final int ROUNDS = 9;

    private StartTime() {}

    static Table measure(Bench bench) throws IOException, InterruptedException {
        Map<Provider, long[]> nanos = new EnumMap<>(Provider.class);
        for (Provider provider : Provider.values()) {
            if (bench.options().choosesContender(provider.label())) {
                nanos.put(provider, new long[ROUNDS]);
            }
        }
        Path scratch = Files.createTempFile("larder", ".jar");
        try {
            Path larder = asJar(locationOf(LarderCache.class), scratch);
            // The providers take turns, so that a busy moment of the machine falls on all of them.
            for (int round = 0; round < ROUNDS; round++) {
                for (Map.Entry<Provider, long[]> provider : nanos.entrySet()) {
                    List<String> command = new ArrayList<>(bench.javaCommand(FirstGet.class, List.of(), List.of()));
                    command.set(command.lastIndexOf("-cp") + 1, classPath(provider.getKey(), larder));
                    provider.getValue()[round] = nanosToFirstLine(command);
                }
            }
        } finally {
            Files.delete(scratch);
        }
        return table(nanos);
    }

    private static Table table(Map<Provider, long[]> nanos) {
        List<String> headings = new ArrayList<>(List.of("Work"));
        List<String> cells = new ArrayList<>(List.of(ROW));
        nanos.forEach((provider, times) -> {
            headings.add(provider.label());
            cells.add(Figures.time(median(times)));
        });
        double toCaffeine = nanos.containsKey(Provider.LARDER) && nanos.containsKey(Provider.CAFFEINE)
                ? median(nanos.get(Provider.LARDER)) / median(nanos.get(Provider.CAFFEINE))
                : Double.NaN;
        headings.add("No slower than Caffeine");
        cells.add(Figures.atMost(toCaffeine, 1));
        return new Table("startup", "Start-up", headings)
                .add(cells)
                .note("From starting the process to its first hit, as the median of " + ROUNDS
                        + " JVMs that have only the provider's own jars.");
    }

    private static double median(long[] times) {
        return (double) Arrays.stream(times).sorted().toArray()[times.length / 2];
    }

    private static long nanosToFirstLine(List<String> command) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (BufferedReader output = process.inputReader(UTF_8)) {
            String line = output.readLine();
            long nanos = System.nanoTime() - start;
            if (!FirstGet.VALUE.equals(line)) {
                throw new IllegalStateException("No hit came from " + command);
            }
            return nanos;
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    private static String classPath(Provider provider, Path larder) {
        String libraries = switch (provider) {
            case LARDER -> "config";
            case CACHE2K -> "cache2k-\\w+";
            case CAFFEINE -> "jcache|caffeine|config|jakarta.inject-api";
            case EHCACHE -> "ehcache|slf4j-\\w+";
        };
        Pattern jar = Pattern.compile("(cache-api|" + libraries + ")-\\d.*\\.jar");
        List<String> entries =
                new ArrayList<>(List.of(locationOf(FirstGet.class).toString()));
        if (provider == Provider.LARDER) {
            entries.add(larder.toString());
        }
        Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(entry -> jar.matcher(new File(entry).getName()).matches())
                .forEach(entries::add);
        return String.join(File.pathSeparator, entries);
    }

    /** Classes load from a folder at another speed than from a jar, and the peers come in jars. */
    private static Path asJar(Path classes, Path scratch) throws IOException {
        if (!Files.isDirectory(classes)) {
            return classes;
        }
        ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
        if (tool.run(System.out, System.err, "cf", scratch.toString(), "-C", classes.toString(), ".") != 0) {
            throw new IOException("Could not pack " + classes);
        }
        return scratch;
    }

    private static Path locationOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }
}
