package dev.larder.internal.config;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the work of merging HOCON's keys, before the parser does it. Typesafe Config copies a whole block each time
 * that a dotted or repeated key adds to it, so its time grows with the square of their number.
 */
final class Merging {
    private static final long MOST_COPIES = 3_000_000;

    /** The parser also copies a list of a block's definitions, which is this much cheaper than copying keys. */
    private static final int DEFINITIONS_FOR_A_COPY = 8;

    private static final Pattern TOKEN = Pattern.compile(
            "(?<comment>(?:#|//)[^\n]*+)|\"\"\"(?s:.*?)\"{3,}+|\"(?:[^\"\\\\\n]++|\\\\.)*+\"|\\$\\{[^{}\n]*+}|(?s:.)");

    private long copies;
    private long merges;

    private static final class Block {
        final Map<String, Block> keys = new HashMap<>(0);
        int definitions;
    }

    /** Adds a file to the configuration's total. An including file comes before those that it includes. */
    void check(ConfigFile file, String text) {
        long earlierMerges = merges;
        long widest = file.endsWith(".properties") ? text.lines().count() : scan(text);
        // The earlier files may add to any block of this one.
        copies += earlierMerges * widest;
        if (copies > MOST_COPIES) {
            throw new CacheException(
                    file.name() + " is past a limit for HOCON: about 2000 dotted or repeated keys that"
                            + " add to one block, or fewer to a large one. Write each block once, with its keys inside braces.");
        }
    }

    /** Returns the most keys in one block. Text that is not HOCON is left for the parser to refuse. */
    private int scan(String text) {
        Scan scan = new Scan();
        for (Matcher token = TOKEN.matcher(text); token.find() && copies <= MOST_COPIES; ) {
            if (token.start("comment") < 0) {
                scan.accept(token.group());
            }
        }
        return scan.widest;
    }

    private final class Scan {
        private final Deque<Block> outer = new ArrayDeque<>();
        private final StringBuilder words = new StringBuilder();
        private Block block = new Block();

        /** What a brace here would add to: the last key, or the block that closed earlier on this line. */
        private @Nullable Block value;

        private boolean justClosed;
        private boolean lineEnded;
        private int widest;

        void accept(String token) {
            switch (token) {
                case "=", ":" -> endKey();
                case "{" -> {
                    if (!justClosed) {
                        endKey();
                    }
                    open(value == null ? new Block() : justClosed ? reopen(value) : value);
                }
                case "[" -> open(new Block());
                case "}", "]" -> {
                    words.setLength(0);
                    justClosed = true;
                    value = block;
                    block = outer.isEmpty() ? block : outer.pop();
                }
                case ",", "\n" -> {
                    value = justClosed ? null : value;
                    justClosed = false;
                    lineEnded = true;
                }
                default -> {
                    // A key's separator may stand on a later line, so words are kept until others follow.
                    if (lineEnded && !token.isBlank()) {
                        words.setLength(0);
                        lineEnded = false;
                    }
                    // A substitution before a brace is part of the value, and no key.
                    words.append(token.startsWith("${") ? "" : token);
                }
            }
        }

        private void open(Block inner) {
            outer.push(block);
            block = inner;
            value = null;
            justClosed = false;
            words.setLength(0);
        }

        private void endKey() {
            List<String> path = Node.split(words.toString().strip());
            words.setLength(0);
            merges += !path.isEmpty() && block.keys.containsKey(path.get(0)) ? 1 : 0;
            Block parent = block;
            for (String part : path) {
                Block child = reopen(parent.keys.computeIfAbsent(part, unused -> new Block()));
                widest = Math.max(widest, parent.keys.size());
                parent = child;
                value = child;
            }
        }

        private Block reopen(Block known) {
            copies += known.keys.size() + known.definitions++ / DEFINITIONS_FOR_A_COPY;
            return known;
        }
    }
}
