package dev.larder.benchmarks.traces;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.cache.Cache;
import org.tukaani.xz.XZInputStream;

/** Recorded requests, which are replayed as a get and, after a miss, a putIfAbsent. */
record Trace(String name, List<Integer> requests, int distinctKeys) {
    private static final String EXTENSION = ".trace.xz";

    /** The file itself, or the traces in a folder. */
    static List<Path> filesAt(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> files = Files.list(path)) {
            return files.filter(file -> file.toString().endsWith(EXTENSION))
                    .sorted()
                    .toList();
        }
    }

    /** Reads an xz file that holds one big-endian 32-bit key for each request. */
    static Trace read(Path file) throws IOException {
        byte[] bytes;
        try (InputStream raw = Files.newInputStream(file);
                InputStream in = new XZInputStream(new BufferedInputStream(raw))) {
            bytes = in.readAllBytes();
        }
        if (bytes.length == 0 || bytes.length % Integer.BYTES != 0) {
            throw new IOException(file + " is not a series of 32-bit keys.");
        }
        IntBuffer keys = ByteBuffer.wrap(bytes).asIntBuffer();
        Map<Integer, Integer> distinct = new HashMap<>();
        List<Integer> requests = Stream.generate(() -> distinct.computeIfAbsent(keys.get(), key -> key))
                .limit(keys.remaining())
                .toList();
        return new Trace(String.valueOf(file.getFileName()).replace(EXTENSION, ""), requests, distinct.size());
    }

    double rate(double hits) {
        return hits / requests.size();
    }

    /** The hits of an access-ordered {@link LinkedHashMap}, which is strict LRU. */
    int strictHits(int capacity) {
        Map<Integer, Integer> map = new LinkedHashMap<>(16, 0.75f, true);
        int hits = 0;
        for (Integer key : requests) {
            if (map.put(key, key) != null) {
                hits++;
            } else if (map.size() > capacity) {
                map.remove(map.keySet().iterator().next());
            }
        }
        return hits;
    }

    /** The threads take requests from one cursor, so that the cache sees them in nearly the recorded order. */
    int replay(Cache<Integer, Integer> cache, int threads) {
        AtomicInteger cursor = new AtomicInteger();
        List<CompletableFuture<Integer>> replays = Stream.generate(() ->
                        CompletableFuture.supplyAsync(() -> replay(cache, cursor), task -> new Thread(task).start()))
                .limit(threads)
                .toList();
        return replays.stream().mapToInt(CompletableFuture::join).sum();
    }

    private int replay(Cache<Integer, Integer> cache, AtomicInteger cursor) {
        int hits = 0;
        for (int next = cursor.getAndIncrement(); next < requests.size(); next = cursor.getAndIncrement()) {
            Integer key = requests.get(next);
            // If two threads miss one key together, the second request is a hit in the recorded order.
            if (cache.get(key) != null || !cache.putIfAbsent(key, key)) {
                hits++;
            }
        }
        return hits;
    }
}
