package dev.larder.benchmarks.harness;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The tables and failures of a run. Files are written as results arrive, so a run that is cut short keeps them. */
final class Report {
    private final Options options;
    private final String conditions;
    private final List<Table> tables = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();

    Report(Options options) throws IOException {
        this.options = options;
        Process java = new ProcessBuilder(options.jvm(), "--version").start();
        try (BufferedReader version = java.inputReader(StandardCharsets.UTF_8)) {
            conditions = "Measured on %s, %s %s, %d cores."
                    .formatted(
                            version.lines().toList().get(0).replaceFirst(" \\d{4}-.*", ""),
                            System.getProperty("os.name"),
                            System.getProperty("os.arch"),
                            Runtime.getRuntime().availableProcessors());
        }
    }

    void add(Table table) {
        if (!table.isEmpty()) {
            int largest = options.entries(Integer.MAX_VALUE);
            if (largest < Integer.MAX_VALUE) {
                table.note("A trial: the largest caches were shrunk to " + Figures.whole(largest) + " entries.");
            }
            tables.add(table.note(conditions));
            write(folder -> new Document(folder.resolve("results.md"))
                    .fill(table.id() + options.suffix(), table.title(), table.markdown()));
        }
    }

    void add(Chart chart) {
        if (!chart.bars().isEmpty()) {
            write(folder -> Files.writeString(folder.resolve("results" + options.suffix() + ".svg"), chart.svg()));
        }
    }

    void fail(String what) {
        failures.add(what);
        System.out.println("FAILED: " + what);
    }

    /** Returns whether there was something to measure, and all of it was measured. */
    boolean print() {
        tables.forEach(table -> System.out.println("\n## " + table.title() + "\n\n" + table.markdown()));
        failures.forEach(failure -> System.out.println("FAILED: " + failure));
        if (tables.isEmpty()) {
            System.out.println("Nothing was measured.");
        }
        return failures.isEmpty() && !tables.isEmpty();
    }

    private interface Writing {
        void into(Path folder) throws IOException;
    }

    private void write(Writing writing) {
        options.output().ifPresent(folder -> {
            try {
                writing.into(Files.createDirectories(folder));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
