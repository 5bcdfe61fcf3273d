/** An application module needs only the API; the Redis store is found as a service. */
module dev.larder.examples.redis {
    requires dev.larder;
    // Only to start a throwaway server for this example.
    requires dev.larder.launcher;
}
