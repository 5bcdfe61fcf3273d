package dev.larder.internal.config;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;

/** Finds the key that a misspelt one was meant to be. */
final class Spelling {
    private static final int LONGEST_COMPARED = 40;

    private Spelling() {}

    static String nearest(String word, Collection<String> valid) {
        return Collections.min(valid, Comparator.comparingInt(candidate -> distance(word, candidate)));
    }

    /** Whether the word is the key, but for a slip of the fingers. */
    static boolean resembles(String word, String key) {
        return distance(word, key) <= (key.length() > 5 ? 2 : 1);
    }

    /** Levenshtein's distance, blind to letter case and to the way that words are joined. */
    private static int distance(String first, String second) {
        String from = letters(first);
        String to = letters(second);
        int[] row = new int[to.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < to.length(); j++) {
                int substituted = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(substituted, Math.min(row[j], row[j + 1]) + 1);
            }
        }
        return row[to.length()];
    }

    private static String letters(String word) {
        return word.substring(0, Math.min(word.length(), LONGEST_COMPARED))
                .toLowerCase(Locale.ROOT)
                .replace("-", "")
                .replace("_", "");
    }
}
