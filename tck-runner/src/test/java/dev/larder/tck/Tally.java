package dev.larder.tck;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.runner.Description;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Counts the tests that really passed. The TCK reports a test that it skips as passed, and says so only in its log. */
final class Tally extends RunListener implements AutoCloseable {
    private final Logger tckLog = Logger.getLogger("org.jsr107.tck");
    private final RunNotifier notifier;
    private final Set<Description> passed = new HashSet<>();
    private final List<String> skipped = new CopyOnWriteArrayList<>();
    private final Handler skipDetector = new Handler() {
        @Override
        public void publish(LogRecord record) {
            if (String.valueOf(record.getMessage()).contains("EXCLUDING TEST")) {
                skipped.add(record.getMessage());
            }
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    Tally(RunNotifier notifier) {
        this.notifier = notifier;
        tckLog.setLevel(Level.INFO);
        tckLog.addHandler(skipDetector);
        notifier.addListener(this);
    }

    @Override
    public void testStarted(Description test) {
        passed.add(test);
    }

    @Override
    public void testFailure(Failure failure) {
        passed.remove(failure.getDescription());
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        passed.remove(failure.getDescription());
    }

    void requirePassed(int expected) {
        assertThat(skipped).as("tests that the TCK skipped").isEmpty();
        assertThat(passed.size()).as("TCK tests passed").isEqualTo(expected);
    }

    @Override
    public void close() {
        notifier.removeListener(this);
        tckLog.removeHandler(skipDetector);
    }
}
