package dev.larder.examples.basics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

class DemoTest {
    private static final int[] KEYS = {7, -1, Integer.MAX_VALUE, 7, 7};

    @TempDir
    Path folder;

    @Test
    void theDatabaseIsAskedOnlyForWhatStrictLruMisses() {
        int[] requests = Workload.zipf(50_000, 60_000);
        long misses = lruMisses(requests);

        Demo.Report report = Demo.run(requests);

        assertThat(report.provider()).isEqualTo("dev.larder.LarderCachingProvider");
        assertThat(report.queries()).isEqualTo(misses);
        assertThat(report.queriesSaved())
                .isEqualTo(requests.length - misses)
                .isEqualTo(report.metrics().itemHits());
        assertThat(report.metrics().evictedEntries()).isPositive().isEqualTo(misses - Demo.CAPACITY);
    }

    @Test
    void theProgramReplaysTheTraceItIsGiven() throws Exception {
        JdkTool demo = runDemo(compressed());

        assertThat(demo.err()).isEmpty();
        assertThat(demo.exitCode()).isZero();
        assertThat(demo.out())
                .contains("5 for 3 products", "Hit rate       40.00%", "Evictions      0", "Queries saved  2")
                .containsPattern("Throughput +[1-9]");
    }

    @Test
    void aMissingTraceEndsTheProgramWithOneLine() throws Exception {
        JdkTool demo = runDemo(folder.resolve("absent.xz"));

        assertThat(demo.exitCode()).isEqualTo(2);
        assertThat(demo.out()).isEmpty();
        assertThat(demo.err()).hasLineCount(1).contains("absent.xz", "no such file");
    }

    @Test
    void plainAndCompressedTracesGiveTheSameKeys() throws IOException {
        assertThat(Workload.trace(Files.write(folder.resolve("plain"), bytes())))
                .containsExactly(KEYS);
        assertThat(Workload.trace(compressed())).containsExactly(KEYS);
    }

    @Test
    void aTraceThatEndsInsideAKeyIsRefused() throws IOException {
        assertRefused(Files.write(folder.resolve("plain"), Arrays.copyOf(bytes(), 7)), "truncated");
    }

    @Test
    void aCompressedTraceIsRefusedWhereverItIsCut() throws IOException {
        byte[] whole = Files.readAllBytes(compressed());
        for (int length = 0; length < whole.length; length++) {
            assertRefused(Files.write(folder.resolve("cut.xz"), Arrays.copyOf(whole, length)), "truncated");
        }
    }

    @Test
    void whatIsNoTraceIsRefused() throws IOException {
        assertRefused(Files.createFile(folder.resolve("nothing")), "it is empty");
        assertRefused(Files.write(folder.resolve("misnamed.xz"), bytes()), "XZ format");
        assertRefused(folder, "no such file");
    }

    @Test
    void aTracePastTheLimitIsRefused() throws IOException {
        Path file = folder.resolve("huge");
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength((Workload.MAX_REQUESTS + 1L) * Integer.BYTES);
        }
        assertRefused(file, "more than " + Workload.MAX_REQUESTS);
    }

    private static void assertRefused(Path file, String reason) {
        assertThatIOException()
                .isThrownBy(() -> Workload.trace(file))
                .withMessageContainingAll(file.toString(), reason);
    }

    private JdkTool runDemo(Path trace) throws Exception {
        String classPath = System.getProperty("java.class.path");
        return JdkTool.run(folder, "java", "-cp", classPath, Demo.class.getName(), trace.toString());
    }

    private Path compressed() throws IOException {
        Path file = folder.resolve("a shop.trace.xz");
        try (OutputStream out = new XZOutputStream(Files.newOutputStream(file), new LZMA2Options(0))) {
            out.write(bytes());
        }
        return file;
    }

    private static byte[] bytes() {
        ByteBuffer buffer = ByteBuffer.allocate(KEYS.length * Integer.BYTES);
        buffer.asIntBuffer().put(KEYS);
        return buffer.array();
    }

    private static long lruMisses(int[] requests) {
        Set<Integer> oldestFirst = new LinkedHashSet<>();
        long misses = 0;
        for (int id : requests) {
            if (!oldestFirst.remove(id)) {
                misses++;
            }
            oldestFirst.add(id);
            if (oldestFirst.size() > Demo.CAPACITY) {
                oldestFirst.remove(oldestFirst.iterator().next());
            }
        }
        return misses;
    }
}
