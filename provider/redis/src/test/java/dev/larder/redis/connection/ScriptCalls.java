package dev.larder.redis.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** Tells which script a request on the wire runs. */
public final class ScriptCalls {
    private ScriptCalls() {}

    public static boolean runs(Script script, String request) {
        return request.contains(new String(script.digest, ISO_8859_1))
                || request.contains(new String(script.source, ISO_8859_1));
    }
}
