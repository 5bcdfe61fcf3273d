package dev.larder;

import dev.larder.internal.support.Arguments;
import dev.larder.internal.support.SessionHistory;

/**
 * A caller that reads its own writes, also through another cache in front of the same source. Safe for many threads.
 */
public final class Session {
    static {
        SessionHistory.exposeThrough(session -> ((Session) session).history);
    }

    private final SessionHistory history;

    private Session(SessionHistory history) {
        this.history = history;
    }

    /** {@return a session that trusts no cached copy yet} */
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
