package dev.larder;

import dev.larder.internal.support.Arguments;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How fresh the reads of a {@link CacheView} must be, and whether its calls use the cache at all. Start with
 * {@link #defaults}, and pass the result to {@link LarderCache#with}. Immutable.
 */
public final class RequestOptions {
    private static final RequestOptions DEFAULTS =
            new RequestOptions(Duration.ofMinutes(5), Consistency.EVENTUAL, null, false, null);

    private final Duration maxStaleness;
    private final Consistency consistency;
    private final @Nullable Session session;
    private final boolean bypass;
    private final @Nullable Duration staleIfError;

    private RequestOptions(
            Duration maxStaleness,
            Consistency consistency,
            @Nullable Session session,
            boolean bypass,
            @Nullable Duration staleIfError) {
        this.staleIfError = staleIfError;
        this.maxStaleness = maxStaleness;
        this.consistency = consistency;
        this.session = session;
        this.bypass = bypass;
    }

    /** {@return options that accept values up to 5 minutes old, with eventual consistency and no bypass} */
    public static RequestOptions defaults() {
        return DEFAULTS;
    }

    /**
     * {@return options whose reads accept a cached value only if it is younger than this}
     *
     * @param maxStaleness from zero to 3,653 days
     */
    public RequestOptions withMaxStaleness(Duration maxStaleness) {
        return new RequestOptions(Arguments.staleness(maxStaleness), consistency, session, bypass, staleIfError);
    }

    /**
     * {@return a copy with this level} {@link Consistency#SESSION} without {@link #withSession} gives each view a new
     * session of its own.
     *
     * @param consistency the level
     */
    public RequestOptions withConsistency(Consistency consistency) {
        return new RequestOptions(
                maxStaleness, Arguments.present(consistency, "consistency"), session, bypass, staleIfError);
    }

    /**
     * {@return a copy that reads and writes in the session, at {@link Consistency#SESSION}}
     *
     * @param session the session
     */
    public RequestOptions withSession(Session session) {
        return new RequestOptions(
                maxStaleness, Consistency.SESSION, Arguments.present(session, "session"), bypass, staleIfError);
    }

    /**
     * {@return a copy that bypasses the cache, or does not}
     *
     * @param bypass whether reads go straight to the source, and writes drop the cached copy
     */
    public RequestOptions withBypass(boolean bypass) {
        return new RequestOptions(maxStaleness, consistency, session, bypass, staleIfError);
    }

    /**
     * {@return options whose reads fall back on an older cached value if the source fails} The source is then tried
     * again after a growing pause. An expired entry is never served, nor one that could be older than the session's own
     * writes.
     *
     * @param maxAge such a value must be younger than this; above zero
     */
    public RequestOptions withStaleIfError(Duration maxAge) {
        return new RequestOptions(maxStaleness, consistency, session, bypass, Arguments.positive(maxAge, "maxAge"));
    }

    /** {@return the age that {@link #withStaleIfError} set, if any} */
    public Optional<Duration> staleIfError() {
        return Optional.ofNullable(staleIfError);
    }

    /** {@return the age at which a cached value is too old for a read} */
    public Duration maxStaleness() {
        return maxStaleness;
    }

    /** {@return the level} */
    public Consistency consistency() {
        return consistency;
    }

    /** {@return the session, if one was given} */
    public Optional<Session> session() {
        return Optional.ofNullable(session);
    }

    /** {@return whether calls bypass the cache} */
    public boolean bypass() {
        return bypass;
    }
}
