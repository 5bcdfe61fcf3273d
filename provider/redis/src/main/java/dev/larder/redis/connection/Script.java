package dev.larder.redis.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.codec.Base16;

/** A Lua script, which is sent by its digest unless the server does not know it. */
public final class Script {
    final byte[] source;
    final byte[] digest;

    public Script(String source) {
        this.source = source.getBytes(UTF_8);
        this.digest = Base16.digest(this.source).getBytes(UTF_8);
    }
}
