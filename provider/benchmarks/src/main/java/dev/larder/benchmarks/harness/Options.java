package dev.larder.benchmarks.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The command's arguments. */
public final class Options {
    private enum Option {
        ROWS("REGEX", "only rows in whose name this is found"),
        PROVIDERS("A,B", "only contenders whose name contains one of these"),
        THREADS("1,2", "these thread counts instead of each row's own"),
        MILLIS("200", "the length of an iteration"),
        WARMUPS("4", "warm-up iterations; half as many for a further thread count"),
        ITERATIONS("4", "measured iterations"),
        FORKS("1", "JVMs for each measurement; the median one counts"),
        ENTRIES("N", "shrinks the caches of a million entries or more to N, for a trial"),
        JVM("PATH", "the java program of the measuring JVMs"),
        JVM_OPTIONS("A,B", "more options for the measuring JVMs"),
        PROFILER("NAME", "a JMH profiler, such as stack or jfr; shows JMH's own output"),
        TRACES("PATH", "a trace file, or a folder of them"),
        OUTPUT("FOLDER", "writes the tables to results.md there, and draws results.svg"),
        VARIANT("NAME", "writes each table and the chart under its name plus -NAME");

        private final String example;
        private final String meaning;

        Option(String example, String meaning) {
            this.example = example;
            this.meaning = meaning;
        }

        String flag() {
            return "--" + name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    private final Map<Option, String> given;
    private final Pattern rows;
    private final List<Integer> threads;
    private final int entries;
    final List<String> arguments;
    final List<String> suites;
    final int millis;
    final int warmups;
    final int iterations;
    final int forks;

    private Options(List<String> arguments, List<String> suites, Map<Option, String> given) {
        this.arguments = arguments;
        this.suites = suites;
        this.given = given;
        rows = Pattern.compile(given.getOrDefault(Option.ROWS, ""));
        threads = list(Option.THREADS)
                .map(count -> positive(Option.THREADS, count))
                .toList();
        entries = text(Option.ENTRIES)
                .map(count -> positive(Option.ENTRIES, count))
                .orElse(Integer.MAX_VALUE);
        millis = number(Option.MILLIS);
        warmups = number(Option.WARMUPS);
        iterations = number(Option.ITERATIONS);
        forks = number(Option.FORKS);
    }

    /** Reads the arguments, or throws an {@link IllegalArgumentException} that names the bad one. */
    public static Options parse(String... arguments) {
        List<String> suites = new ArrayList<>();
        Map<Option, String> given = new EnumMap<>(Option.class);
        int next = 0;
        while (next < arguments.length) {
            String argument = arguments[next++];
            if (argument.equals("all")) {
                suites.addAll(Suites.names());
            } else if (Suites.names().contains(argument)) {
                suites.add(argument);
            } else {
                Option option = Stream.of(Option.values())
                        .filter(known -> known.flag().equals(argument))
                        .findFirst()
                        .orElseThrow(
                                () -> new IllegalArgumentException(argument + " is neither a suite nor an option."));
                if (next == arguments.length) {
                    throw new IllegalArgumentException(argument + " needs a value.");
                }
                given.put(option, arguments[next++]);
            }
        }
        if (suites.isEmpty()) {
            throw new IllegalArgumentException("Name at least one suite.");
        }
        return new Options(List.of(arguments), suites, given);
    }

    public static String usage() {
        StringBuilder usage = new StringBuilder("Arguments: SUITE... [OPTION VALUE]...\nSuites: all, ")
                .append(String.join(", ", Suites.names()));
        for (Option option : Option.values()) {
            usage.append(String.format("%n  %-20s %s", option.flag() + " " + option.example, option.meaning));
        }
        return usage.toString();
    }

    public boolean choosesRow(String name) {
        return rows.matcher(name).find();
    }

    public boolean choosesContender(String name) {
        return !choosesContenders()
                || list(Option.PROVIDERS)
                        .anyMatch(part -> name.toLowerCase(Locale.ROOT).contains(part.toLowerCase(Locale.ROOT)));
    }

    /** Whether the contenders were named, as opposed to left to the suite. */
    public boolean choosesContenders() {
        return given.containsKey(Option.PROVIDERS);
    }

    /** The size of a very large cache, unless a trial run asks for less. */
    public int entries(int intended) {
        return Math.min(entries, intended);
    }

    public Optional<Path> traces() {
        return text(Option.TRACES).map(Path::of);
    }

    List<Integer> threads(Row row) {
        return threads.isEmpty() ? row.threads : threads;
    }

    String jvm() {
        return text(Option.JVM)
                .orElse(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    }

    List<String> jvmOptions() {
        return list(Option.JVM_OPTIONS).toList();
    }

    String profiler() {
        return text(Option.PROFILER).orElse("");
    }

    Optional<Path> output() {
        return text(Option.OUTPUT).map(Path::of);
    }

    String suffix() {
        return text(Option.VARIANT).map(name -> "-" + name).orElse("");
    }

    private Optional<String> text(Option option) {
        return Optional.ofNullable(given.get(option));
    }

    private Stream<String> list(Option option) {
        return text(option).stream().flatMap(Pattern.compile(",")::splitAsStream);
    }

    private int number(Option option) {
        return positive(option, text(option).orElse(option.example));
    }

    private static int positive(Option option, String text) {
        if (!text.matches("[1-9]\\d{0,8}")) {
            throw new IllegalArgumentException(option.flag() + " takes whole numbers from 1, not " + text + ".");
        }
        return Integer.parseInt(text);
    }
}
