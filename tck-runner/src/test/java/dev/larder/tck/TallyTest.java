package dev.larder.tck;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.jsr107.tck.testutil.AllTestExcluder;
import org.junit.Assume;
import org.junit.Rule;
import org.junit.jupiter.api.Test;
import org.junit.rules.MethodRule;
import org.junit.runner.Request;
import org.junit.runner.notification.RunNotifier;

class TallyTest {
    @Test
    void runWithEveryExpectedTestPassedIsAccepted() {
        assertThatCode(() -> run(OneOfThreePasses.class, 1)).doesNotThrowAnyException();
    }

    @Test
    void failedAndAbandonedTestsDoNotCount() {
        assertThatThrownBy(() -> run(OneOfThreePasses.class, 3)).hasMessageContaining("TCK tests passed");
    }

    @Test
    void testSkippedByTheTckFailsTheRunAndIsNamed() {
        assertThatThrownBy(() -> run(Skipped.class, 1)).hasMessageContainingAll("skipped", "neverRuns");
    }

    private static void run(Class<?> tests, int expected) {
        RunNotifier notifier = new RunNotifier();
        try (Tally tally = new Tally(notifier)) {
            Request.aClass(tests).getRunner().run(notifier);
            tally.requirePassed(expected);
        }
    }

    public static class OneOfThreePasses {
        @org.junit.Test
        public void passes() {}

        @org.junit.Test
        public void fails() {
            throw new AssertionError();
        }

        @org.junit.Test
        public void isAbandoned() {
            Assume.assumeTrue(false);
        }
    }

    public static class Skipped {
        @Rule
        public final MethodRule excluder = new AllTestExcluder();

        @org.junit.Test
        public void neverRuns() {}
    }
}
