package dev.larder;

import dev.larder.internal.support.Arguments;
import dev.larder.internal.support.SessionHistory;

/**
 * Lets a user see their own writes, even through another cache in front of the same source. Pass it to
 * {@link RequestOptions#withSession}. To continue it on another node, send its {@link #token} along, for example in a
 * cookie, and {@link #resume} it there. It is thread-safe.
 */
public final class Session {
    static {
        SessionHistory.exposeThrough(session -> ((Session) session).history);
    }

    private final SessionHistory history;

    private Session(SessionHistory history) {
        this.history = history;
    }

    /**
     * {@return a new session} It accepts no value that was cached before its first use of a cache, so its first read of
     * each key goes to the source.
     */
    public static Session start() {
        return new Session(new SessionHistory());
    }

    /**
     * {@return the session that the token describes}
     *
     * @param token from {@link #token}, on any node
     * @throws IllegalArgumentException if the token is malformed
     */
    public static Session resume(String token) {
        return new Session(SessionHistory.parse(Arguments.present(token, "token")));
    }

    /** {@return a short, URL-safe string that carries the session as it is now} */
    public String token() {
        return history.token();
    }
}
