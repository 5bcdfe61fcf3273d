package dev.larder.benchmarks.stalls;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The times for which the JVM stopped all threads, from its own log. The collectors' MXBeans miss some of them. */
record Pauses(List<Span> spans) {
    private static final Pattern SAFEPOINT = Pattern.compile("^\\[(\\d+)ns\\].* Total: (\\d+) ns");

    /** From one reading of {@link System#nanoTime} to another. */
    record Span(long start, long end) {
        long nanos() {
            return end - start;
        }

        long overlap(Span other) {
            return Math.max(0, Math.min(end, other.end) - Math.max(start, other.start));
        }
    }

    /** Stamps each line, which is written as a pause ends, by the clock of {@link System#nanoTime}. */
    static String logOption(Path log) {
        return "-Xlog:safepoint:file=\"" + log + "\":timenanos:filecount=0";
    }

    static Pauses parse(List<String> log) {
        return new Pauses(log.stream()
                .map(SAFEPOINT::matcher)
                .filter(Matcher::find)
                .map(line -> new Span(
                        Long.parseLong(line.group(1)) - Long.parseLong(line.group(2)), Long.parseLong(line.group(1))))
                .toList());
    }

    long nanosOutside(Span span) {
        return span.nanos() - spans.stream().mapToLong(span::overlap).sum();
    }

    long longestWithin(Span span) {
        return spans.stream().mapToLong(span::overlap).max().orElse(0);
    }
}
