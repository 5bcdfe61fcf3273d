package dev.larder.faults;

import dev.larder.CacheFullException;
import dev.larder.testing.Task;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** Runs each {@link Step} out of stack or out of heap, ever later in its course, and then checks the cache. */
final class Exhaustion {
    /** The heap that each further attempt gains: two of the smallest objects, and the link that held them. */
    private static final int CRUMB_BYTES = 48;

    private static Object[] ballast;
    private static Object[] crumbs;

    private final Rig rig;
    private final Step step;
    private int failures;
    private boolean succeeded;

    private Exhaustion(Rig rig, Step step) {
        this.rig = rig;
        this.step = step;
    }

    /** The arguments are {@code stack} or {@code heap}, a {@link Rig.Bound}, and the steps unless all are meant. */
    public static void main(String[] arguments) throws Exception {
        try (Rig rig = new Rig(Rig.Bound.valueOf(arguments[1]))) {
            for (Step step : Step.values()) {
                // A class whose initializer fails is lost for good, in the JDK too, so all are initialized first.
                rig.reset();
                new Exhaustion(rig, step).attempt();
                rig.assertWorks();
            }
            for (Step step : Step.values()) {
                if (arguments.length == 2
                        || List.of(arguments[2].split(" ", -1)).contains(step.name())) {
                    new Exhaustion(rig, step).run(arguments[0].equals("stack"));
                }
            }
            rig.assertExpiresInTheBackground();
        }
        System.out.println("Everything works");
    }

    private void run(boolean ofStack) throws Exception {
        System.out.print(step);
        rig.reset();
        if (ofStack) {
            Task.run(this::attemptAtEachDepth).join();
        } else {
            attemptWithEverMoreHeap();
        }
        System.out.println(" failed " + failures + " times");
        rig.assertWorks();
    }

    @SuppressWarnings("InfiniteRecursion")
    private void attemptAtEachDepth() throws TimeoutException {
        try {
            attemptAtEachDepth();
        } catch (StackOverflowError deepest) {
            // From here on each frame that returns leaves a little more stack.
        }
        if (!succeeded) {
            attempt();
        }
    }

    private void attemptWithEverMoreHeap() throws TimeoutException {
        for (int crumb = 0; crumb < 4000; crumb++) {
            crumbs = new Object[] {crumbs, new byte[CRUMB_BYTES - 40]};
        }
        for (int length = 1 << 16; length > 0; length /= 16) {
            try {
                while (true) {
                    Object[] link = new Object[length];
                    link[0] = ballast;
                    ballast = link;
                }
            } catch (OutOfMemoryError full) {
                // Smaller arrays fill what is left.
            }
        }
        while (!succeeded && crumbs != null) {
            attempt();
            for (int freed = 0; freed <= failures / 8 && crumbs != null; freed++) {
                crumbs = (Object[]) crumbs[0];
            }
        }
        ballast = null;
        crumbs = null;
    }

    private void attempt() throws TimeoutException {
        failures++;
        try {
            step.action.run(rig);
            succeeded = true;
            failures--;
        } catch (CacheFullException refused) {
            succeeded = true;
        } catch (TimeoutException neverTold) {
            throw neverTold;
        } catch (Exception | VirtualMachineError | LinkageError failure) {
            // What counts is the state that it leaves.
        }
    }
}
