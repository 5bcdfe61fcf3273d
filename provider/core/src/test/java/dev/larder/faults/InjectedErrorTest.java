package dev.larder.faults;

import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.CacheFullException;
import dev.larder.testing.ChildJvm;
import dev.larder.testing.LogRecorder;
import dev.larder.testing.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** An Error at any point leaves every key, lock, queue and background thread usable. */
class InjectedErrorTest {
    @RegisterExtension
    final LogRecorder log = new LogRecorder();

    static Stream<Arguments> boundsAndSteps() {
        return Stream.of(Rig.Bound.WEIGHT, Rig.Bound.NO_EVICTION)
                .flatMap(bound -> Stream.of(Step.values()).map(step -> Arguments.of(bound, step)));
    }

    @ParameterizedTest
    @MethodSource("boundsAndSteps")
    void cacheWorksAfterAnErrorInAnyCallback(Rig.Bound bound, Step step) {
        List<String> stale = new ArrayList<>();
        try (Rig rig = new Rig(bound)) {
            for (Site site : Site.values()) {
                for (int call = 1; runFailing(rig, step, site, call); call++) {
                    if (!rig.agreesWithSource()) {
                        stale.add(site + " " + call);
                    }
                    try {
                        rig.assertWorks();
                    } catch (RuntimeException | AssertionError broken) {
                        throw new AssertionError("After an error in call " + call + " of " + site, broken);
                    }
                }
            }
        }
        assertThat(stale)
                .as("Errors that left a value which the source no longer has")
                .isEmpty();
    }

    /** False if the step ended before that call. */
    private static boolean runFailing(Rig rig, Step step, Site site, int call) {
        rig.reset();
        site.failCall(call);
        try {
            Task.run(() -> step.action.run(rig)).join();
        } catch (Site.Injected | CacheFullException expected) {
            // It may reach the caller as it is, or not at all.
        } catch (RuntimeException | Error wrapped) {
            site.disarm();
            assertThat(wrapped).hasRootCauseInstanceOf(Site.Injected.class);
        }
        return site.disarm();
    }

    @ParameterizedTest
    @EnumSource(
            names = {
                "TICKER",
                "READ_OBJECT",
                "SYNCHRONOUS_FILTER",
                "SYNCHRONOUS_LISTENER",
                "ASYNCHRONOUS_FILTER",
                "ASYNCHRONOUS_LISTENER",
                "REMOVAL_LISTENER"
            })
    void expiryAndEventsGoOnAfterAnErrorInTheBackground(Site site) {
        try (Rig rig = new Rig(Rig.Bound.ENTRIES)) {
            for (int call = 1; call <= 2; call++) {
                rig.assertWorks();
                // A sweep reads the ticker only once.
                site.failCall(site == Site.TICKER ? 1 : call);
                rig.advance(Rig.LIFE.multipliedBy(2));

                eventually().until(site::hasFailed);

                eventually().until(() -> rig.cache.metrics().entries() == 0);
            }
            rig.assertWorks();
            rig.assertExpiresInTheBackground();
        } finally {
            site.disarm();
        }
    }

    @ParameterizedTest
    @CsvSource({"WEIGHT, -Xint", "BUDGET, -Xmixed"})
    void cacheWorksAfterTheStackOverflowsAtEachDepth(Rig.Bound bound, String mode) throws Exception {
        assertThat(ChildJvm.run(Exhaustion.class, List.of("-Xss256k", mode), "stack", bound.name()))
                .contains("Everything works");
    }

    @Test
    void cacheWorksAfterTheHeapRunsOutAtEachAllocation() throws Exception {
        List<String> options = List.of("-Xmx16m", "-XX:+UseSerialGC", "-XX:-UseTLAB");

        assertThat(ChildJvm.run(Exhaustion.class, options, "heap", "ENTRIES", "CREATE LOAD"))
                .contains("Everything works")
                .doesNotContain("in thread \"larder");
    }
}
