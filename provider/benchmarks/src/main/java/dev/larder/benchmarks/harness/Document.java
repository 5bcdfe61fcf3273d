package dev.larder.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A Markdown file with a marked place for each table. */
record Document(Path file) {
    private static final String END = "<!-- end table -->";

    /** Replaces what stands in the table's place, or adds a section if the file has no such place. */
    void fill(String id, String title, String markdown) throws IOException {
        String text = Files.exists(file) ? Files.readString(file) : "";
        String start = "<!-- table: " + id + " -->";
        if (!text.contains(start)) {
            text += "\n## " + title + "\n\n" + start + "\n" + END + "\n";
        }
        int from = text.indexOf(start) + start.length();
        int to = text.indexOf(END, from);
        int next = text.indexOf("<!-- table: ", from);
        if (to < 0 || (next >= 0 && next < to)) {
            throw new IOException(file + " has no " + END + " after " + start);
        }
        Files.writeString(file, text.substring(0, from) + "\n\n" + markdown + "\n\n" + text.substring(to));
    }
}
