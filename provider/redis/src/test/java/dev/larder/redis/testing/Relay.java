package dev.larder.redis.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.launcher.RedisProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Stands between a cache and a test's own server, to count requests and to lose a reply. */
public final class Relay implements AutoCloseable {
    private static final Pattern REQUEST_START = Pattern.compile("(?=\\*\\d+\r\n\\$\\d+\r\n[A-Z]+\r\n)");

    private final ServerSocket listener;
    private final RedisProcess server;
    private final AtomicReference<String> lastWords = new AtomicReference<>();

    @SuppressWarnings("JdkObsolete") // Several threads append to it.
    private final StringBuffer requests = new StringBuffer();

    private final AtomicInteger heldBackFor = new AtomicInteger();
    private volatile String awaited = "";
    private volatile UnaryOperator<String> replies = UnaryOperator.identity();

    public Relay(RedisProcess server) throws IOException {
        this.server = server;
        listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        inBackground(() -> {
            while (!listener.isClosed()) {
                relay(listener.accept());
            }
        });
    }

    public String uri() {
        return "redis://" + RedisProcess.HOST + ":" + listener.getLocalPort();
    }

    /** Lets the next request that holds this text through, and cuts the connection in place of the reply. */
    public void cutAfter(String text) {
        lastWords.set(text);
    }

    /** Passes on no reply until the requests have held this text so many times. */
    public void holdRepliesUntil(String text, int times) {
        awaited = text;
        heldBackFor.set(times);
    }

    /** Changes a text in the replies to another of the same length. */
    public void rewrite(String text, String replacement) {
        replies = chunk -> chunk.replace(text, replacement);
    }

    /** How often the requests have held this text. */
    public int count(String text) {
        return count(text, requests.toString());
    }

    /** As {@link #count(String)}, but for the requests that the test accepts. */
    public int count(String text, Predicate<String> counts) {
        return REQUEST_START
                .splitAsStream(requests.toString())
                .filter(counts)
                .mapToInt(request -> count(text, request))
                .sum();
    }

    private static int count(String text, String all) {
        return (all.length() - all.replace(text, "").length()) / text.length();
    }

    private void relay(Socket client) throws IOException {
        Socket upstream = new Socket(InetAddress.getLoopbackAddress(), server.port());
        client.setTcpNoDelay(true);
        upstream.setTcpNoDelay(true);
        // Its monitor keeps the reply to an earlier request from cutting the connection before the last words are out.
        AtomicBoolean cutting = new AtomicBoolean();
        UnaryOperator<String> change = replies;
        pump(client, upstream, chunk -> {
            requests.append(chunk);
            String text = lastWords.get();
            synchronized (cutting) {
                if (text != null && chunk.contains(text) && lastWords.compareAndSet(text, null)) {
                    cutting.set(true);
                }
                write(upstream, chunk);
            }
        });
        pump(upstream, client, chunk -> {
            if (heldBackFor.get() > 0) {
                Eventually.until(() -> count(awaited) >= heldBackFor.get());
            }
            synchronized (cutting) {
                if (cutting.get()) {
                    throw new IOException("The connection is cut");
                }
            }
            write(client, change.apply(chunk));
        });
    }

    private static void write(Socket to, String chunk) throws IOException {
        to.getOutputStream().write(chunk.getBytes(ISO_8859_1));
    }

    /** Closes both sockets when either ends or the receiver throws. */
    private static void pump(Socket from, Socket to, Receiver receiver) {
        inBackground(() -> {
            try (from;
                    to) {
                byte[] buffer = new byte[1 << 16];
                for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
                    receiver.accept(new String(buffer, 0, length, ISO_8859_1));
                }
            }
        });
    }

    private interface Receiver {
        void accept(String chunk) throws IOException;
    }

    private interface Transfer {
        void run() throws IOException;
    }

    private static void inBackground(Transfer transfer) {
        Thread thread = new Thread(() -> {
            try {
                transfer.run();
            } catch (IOException closed) {
                // A closed socket is how each of these threads ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
