package dev.larder.examples.basics;

import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Eight threads that all try the same thing. */
final class Crowd {
    private static final int THREADS = 8;

    private Crowd() {}

    /** Makes the attempts, and counts those that return true. */
    static int successes(int attempts, Callable<Boolean> attempt) throws InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            int successes = 0;
            for (Future<Boolean> result : threads.invokeAll(Collections.nCopies(attempts, attempt))) {
                if (result.get()) {
                    successes++;
                }
            }
            return successes;
        } finally {
            threads.shutdown();
        }
    }
}
