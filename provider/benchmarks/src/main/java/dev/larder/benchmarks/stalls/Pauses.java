package dev.larder.benchmarks.stalls;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The times for which the JVM stopped all threads, from its own log. The collectors' MXBeans miss some of them. */
record Pauses(List<Span> spans) {
    private static final Pattern SAFEPOINT =
            Pattern.compile("^\\[(\\d+)ns\\].* Time since last: (\\d+) ns.* Total: (\\d+) ns");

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

    /**
     * A line can be written some time after its pause. So the pauses are spaced by the exact intervals in the lines, and
     * set on the clock by the line that was written soonest.
     */
    static Pauses parse(List<String> log) {
        List<Span> spaced = new ArrayList<>();
        long end = 0;
        long origin = Long.MAX_VALUE;
        for (String text : log) {
            Matcher line = SAFEPOINT.matcher(text);
            if (line.find()) {
                long start = end + Long.parseLong(line.group(2));
                end = start + Long.parseLong(line.group(3));
                spaced.add(new Span(start, end));
                origin = Math.min(origin, Long.parseLong(line.group(1)) - end);
            }
        }
        long shift = origin;
        return new Pauses(spaced.stream()
                .map(span -> new Span(span.start() + shift, span.end() + shift))
                .toList());
    }

    long nanosOutside(Span span) {
        return span.nanos() - spans.stream().mapToLong(span::overlap).sum();
    }

    long longestWithin(Span span) {
        return spans.stream().mapToLong(span::overlap).max().orElse(0);
    }
}
