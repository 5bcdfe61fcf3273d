package dev.larder.testing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Collects what is logged during a test, by Larder or a library, and keeps Larder's part off the console. Declare it
 * with {@code @RegisterExtension}.
 */
public final class LogRecorder implements BeforeEachCallback, AfterEachCallback {
    private final Logger logger = Logger.getLogger("dev.larder");
    private final Logger root = Logger.getLogger("");
    private final List<String> entries = new CopyOnWriteArrayList<>();
    private volatile Consumer<LogRecord> reaction = record -> {};
    private final Handler handler = new Handler() {
        @Override
        public void publish(LogRecord record) {
            entries.add(new SimpleFormatter().format(record));
            reaction.accept(record);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    /** Runs the reaction after recording each entry, on the thread that logs it. */
    public LogRecorder onRecord(Consumer<LogRecord> reaction) {
        this.reaction = reaction;
        return this;
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        logger.addHandler(handler);
        logger.setUseParentHandlers(false);
        root.addHandler(handler);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        root.removeHandler(handler);
        logger.setUseParentHandlers(true);
        logger.removeHandler(handler);
    }

    /** The entries with this text. Threads that an earlier test has left may log too, so an exact count needs this. */
    public List<String> containing(String text) {
        return entries.stream().filter(entry -> entry.contains(text)).toList();
    }

    /** Each record as it would be printed, with its stack trace. */
    public List<String> entries() {
        return List.copyOf(entries);
    }
}
