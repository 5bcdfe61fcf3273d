package dev.larder;

import dev.larder.internal.support.Arguments;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a {@link CacheView} reads and writes. Immutable. */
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

    /** {@return a bound of 5 minutes, eventual consistency and no bypass} */
    public static RequestOptions defaults() {
        return DEFAULTS;
    }

    /**
     * {@return a copy whose reads use only copies that are younger than the bound}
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
     * {@return a copy that goes around the cache, or does not}
     *
     * @param bypass whether reads go straight to the source, and writes drop the cached copy
     */
    public RequestOptions withBypass(boolean bypass) {
        return new RequestOptions(maxStaleness, consistency, session, bypass, staleIfError);
    }

    /**
     * {@return a copy whose reads fall back on an older copy if the source fails} The source is then tried again after a
     * growing pause. An expired entry is never served, nor one that the session does not trust.
     *
     * @param maxAge what the age of such a copy must be below; above zero
     */
    public RequestOptions withStaleIfError(Duration maxAge) {
        return new RequestOptions(maxStaleness, consistency, session, bypass, Arguments.positive(maxAge, "maxAge"));
    }

    /** {@return the age below which a copy stands in for a failing source, if one may} */
    public Optional<Duration> staleIfError() {
        return Optional.ofNullable(staleIfError);
    }

    /** {@return the age from which a copy is too old} */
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

    /** {@return whether requests go around the cache} */
    public boolean bypass() {
        return bypass;
    }
}
