package dev.larder.examples.basics;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.tukaani.xz.XZInputStream;

/** Sequences of product ids to request. */
final class Workload {
    /** Keeps a small file that unpacks to gigabytes from filling the heap. */
    static final int MAX_REQUESTS = 25_000_000;

    private static final int MAX_DECODER_KIB = 128 * 1024;

    private Workload() {}

    /** The same requests on every run, in which the product of rank n is asked for about 1/n as often as the first. */
    static int[] zipf(int products, int requests) {
        Random random = new Random(107);
        int[] ids = new int[requests];
        Arrays.setAll(ids, unused -> (int) Math.pow(products + 1.0, random.nextDouble()));
        return ids;
    }

    /** Reads one big-endian 32-bit key for each request, from a file that is xz-compressed if it is named *.xz. */
    static int[] trace(Path file) throws IOException {
        byte[] bytes = read(file);
        if (bytes.length > MAX_REQUESTS * Integer.BYTES) {
            throw unusable(file, "it holds more than " + MAX_REQUESTS + " requests. Replay a part of it");
        }
        if (bytes.length == 0) {
            throw unusable(file, "it is empty");
        }
        if (bytes.length % Integer.BYTES != 0) {
            throw unusable(file, "it is truncated, since " + bytes.length + " bytes are no whole number of keys");
        }
        int[] ids = new int[bytes.length / Integer.BYTES];
        ByteBuffer.wrap(bytes).asIntBuffer().get(ids);
        return ids;
    }

    private static byte[] read(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw unusable(file, "there is no such file");
        }
        try (InputStream raw = Files.newInputStream(file);
                InputStream in = file.toString().endsWith(".xz") ? new XZInputStream(raw, MAX_DECODER_KIB) : raw) {
            return in.readNBytes(MAX_REQUESTS * Integer.BYTES + 1);
        } catch (EOFException e) {
            throw unusable(file, "it is truncated, since its xz stream stops early");
        } catch (IOException e) {
            throw unusable(file, "it cannot be read (" + e + ")");
        }
    }

    private static IOException unusable(Path file, String reason) {
        return new IOException("Cannot replay " + file.toAbsolutePath() + ": " + reason
                + ". A trace holds one big-endian 32-bit key for each request, and is xz-compressed if named *.xz.");
    }
}
