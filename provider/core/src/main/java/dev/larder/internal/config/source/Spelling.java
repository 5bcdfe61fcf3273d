package dev.larder.internal.config.source;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the key that a misspelt one was meant to be. */
public final class Spelling {
    private static final int MAX_COMPARED_LENGTH = 40;

    private Spelling() {}

    /** The valid key that is closest to the word, or null if none is close. */
    public static @Nullable String nearest(String word, Collection<String> valid) {
        return valid.stream()
                .filter(key -> resembles(word, key) || key.startsWith(word + "-"))
                .min(Comparator.comparingInt(key -> distance(word, key)))
                .orElse(null);
    }

    /** Whether the word differs from the key by no more than a typing error. */
    public static boolean resembles(String word, String key) {
        return distance(word, key) <= (key.length() > 5 ? 2 : 1);
    }

    /** Levenshtein's distance, ignoring letter case, hyphens and underscores. */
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

    /** The word in lower case, without hyphens and underscores. */
    public static String letters(String word) {
        return word.substring(0, Math.min(word.length(), MAX_COMPARED_LENGTH))
                .toLowerCase(Locale.ROOT)
                .replace("-", "")
                .replace("_", "");
    }
}
