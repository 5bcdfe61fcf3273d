package dev.larder.jcache.soak;

import java.util.random.RandomGenerator;

/** One cache, what is done to it, and what must stay true of it. */
interface Workload {
    /** Runs one operation; many threads call this at once. */
    void step(RandomGenerator random);

    /** Checks the invariants while no step runs. */
    void verify();
}
