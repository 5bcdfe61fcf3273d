package dev.larder.model.checking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import dev.larder.LarderConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;

/**
 * A race to be searched. It passes if no run hangs, and each run's results are those of the same steps taken one at a
 * time in some order. That one thread gets the right results is the model test's business.
 */
final class Scenario {
    /** The checker tries the runs with the fewest switches first. */
    private static final int RUNS = Integer.getInteger("lincheck.runs", 50);

    /** The first run instruments classes as it meets them, and Lincheck's own limit is too short for a busy machine. */
    private static final long PATIENCE_MILLIS = 300_000;

    /** A loop with more rounds counts as a hang. A spinning thread gets rounds whenever the lock's holder loops too. */
    private static final int LONGEST_SPIN = 2000;

    /**
     * Each call of these counts as one step. The first two take another path on a thread's first call, and a run has to
     * be repeatable. Through the third, Lincheck would take every cache for static state, and restore it after each run.
     * The last two only compute, in loops so long that Lincheck would take them for spinning.
     */
    private static final String[] UNWATCHED = {
        "dev.larder.internal.concurrent.ThreadTokens",
        "dev.larder.internal.concurrent.Counter",
        "dev.larder.internal.concurrent.Background",
        "dev.larder.internal.footprint.Sizes",
        "dev.larder.internal.engine.eviction.ReuseModel"
    };

    /** Lincheck makes its subjects by reflection, so this is how they learn what to be. */
    private static Scenario current;

    private final BiConsumer<Rig, LarderConfiguration<Integer, Integer>> configure;
    private final List<Step> before = new ArrayList<>();
    private final List<List<Step>> threads = new ArrayList<>();

    Scenario(BiConsumer<Rig, LarderConfiguration<Integer, Integer>> configure) {
        this.configure = configure;
    }

    /** What Lincheck calls. */
    public static final class Subject {
        private final Rig rig = new Rig(current.configure);

        public Subject() {
            current.before.forEach(step -> step.applyTo(rig));
        }

        public Object take(Step step) {
            return step.applyTo(rig);
        }
    }

    Scenario given(Step... steps) {
        before.addAll(List.of(steps));
        return this;
    }

    Scenario thread(Step... steps) {
        threads.add(List.of(steps));
        return this;
    }

    /** Searches the race, with steps that look at what it has left behind. */
    void checkThen(Step... after) {
        current = this;
        warmUp(List.of(after));
        List<List<Actor>> parallel = threads.stream().map(Scenario::actors).toList();
        new ModelCheckingOptions()
                .addCustomScenario(new ExecutionScenario(List.of(), parallel, actors(List.of(after)), null))
                .iterations(0)
                .invocationsPerIteration(RUNS)
                .minimizeFailedScenario(false)
                .invocationTimeout$lincheck(PATIENCE_MILLIS)
                .loopBound(LONGEST_SPIN)
                .addGuarantee(forClasses(UNWATCHED).allMethods().ignore())
                .check(Subject.class);
    }

    /** A step that always threw would agree with itself in every order, so the steps must first work in one. */
    private void warmUp(List<Step> after) {
        assertThat(threads).hasSizeGreaterThan(1);
        Subject subject = new Subject();
        Stream.concat(threads.stream().flatMap(List::stream), after.stream()).forEach(subject::take);
    }

    private static List<Actor> actors(List<Step> steps) {
        try {
            var take = Subject.class.getMethod("take", Step.class);
            return steps.stream().map(step -> new Actor(take, List.of(step))).toList();
        } catch (NoSuchMethodException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
