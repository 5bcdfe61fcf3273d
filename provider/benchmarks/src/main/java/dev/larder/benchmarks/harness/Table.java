package dev.larder.benchmarks.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A Markdown table with notes below it. Its id names its place in {@code results.md}. */
public final class Table {
    private final String id;
    private final String title;
    private final List<List<String>> lines = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    public Table(String id, String title, List<String> headings) {
        this.id = id;
        this.title = title;
        lines.add(List.copyOf(headings));
    }

    public Table add(List<String> cells) {
        if (cells.size() != lines.get(0).size()) {
            throw new IllegalArgumentException(cells + " does not fit the headings " + lines.get(0));
        }
        lines.add(List.copyOf(cells));
        return this;
    }

    public Table note(String sentence) {
        notes.add(sentence);
        return this;
    }

    String id() {
        return id;
    }

    String title() {
        return title;
    }

    boolean isEmpty() {
        return lines.size() == 1;
    }

    /** The columns are padded, so that the table can also be read in a terminal. */
    String markdown() {
        int[] widths = IntStream.range(0, lines.get(0).size())
                .map(column -> lines.stream()
                        .mapToInt(line -> line.get(column).length())
                        .reduce(3, Math::max))
                .toArray();
        List<String> text = new ArrayList<>();
        for (List<String> line : lines) {
            text.add(IntStream.range(0, widths.length)
                    .mapToObj(column ->
                            String.format("%" + (column == 0 ? "-" : "") + widths[column] + "s", line.get(column)))
                    .collect(Collectors.joining(" | ", "| ", " |")));
        }
        text.add(
                1,
                IntStream.range(0, widths.length)
                        .mapToObj(column -> "-".repeat(widths[column] + 1) + (column == 0 ? "-" : ":"))
                        .collect(Collectors.joining("|", "|", "|")));
        text.add("");
        text.addAll(notes);
        return String.join("\n", text);
    }
}
