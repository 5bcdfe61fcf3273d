package dev.larder.benchmarks.harness;

import org.jspecify.annotations.Nullable;

/** What is timed. All threads call one instance. */
@FunctionalInterface
public interface Operation {
    /** How many inputs a workload should prepare: threads start evenly spread over this many steps. */
    int STEPS = 1 << 20;

    /**
     * Does the work once.
     *
     * @param step counts up by one in each thread, and may overflow, so mask it to index prepared inputs
     * @return a result, which JMH consumes so that the work cannot be optimised away
     */
    @Nullable
    Object run(int step) throws Exception;

    /** An operation that uses up its input, and takes long enough to be timed call by call. It runs on one thread. */
    record AfterReset(Runnable reset, Operation timed) implements Operation {
        @Override
        public @Nullable Object run(int step) throws Exception {
            return timed.run(step);
        }
    }
}
