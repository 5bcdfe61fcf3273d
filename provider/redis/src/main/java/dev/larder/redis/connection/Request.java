package dev.larder.redis.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A command or a script with its arguments. It can be sent again if a server refuses it unrun. */
public final class Request {
    private final CommandType type;
    private final @Nullable Script script;
    private final int keyCount;
    private final List<byte[]> arguments = new ArrayList<>();

    private boolean tracked;

    private Request(CommandType type, @Nullable Script script, int keyCount) {
        this.type = type;
        this.script = script;
        this.keyCount = keyCount;
    }

    public static Request of(CommandType type, String... words) {
        return new Request(type, null, 0).addWords(words);
    }

    /** A call of a script, whose first arguments are this many keys. */
    public static Request of(Script script, int keyCount) {
        return new Request(CommandType.EVALSHA, script, keyCount);
    }

    public Request addWords(String... words) {
        for (String word : words) {
            add(word.getBytes(UTF_8));
        }
        return this;
    }

    public Request add(byte[] argument) {
        arguments.add(argument);
        return this;
    }

    /**
     * Has the server tell the {@link Watcher}s of the next change to each key that this request reads. Such requests
     * have a connection of their own, so they keep no order with the others.
     */
    public Request tracked() {
        tracked = true;
        return this;
    }

    /** The start of its first key up to the end of the hash tag, or null if it starts with no such key. */
    byte @Nullable [] taggedKeyStart(int slot) {
        byte[] key = arguments.isEmpty() ? new byte[0] : arguments.get(0);
        for (int i = 0; i < key.length; i++) {
            if (key[i] == '}') {
                return Server.slotOf(key) == slot ? Arrays.copyOf(key, i + 1) : null;
            }
        }
        return null;
    }

    boolean isTracked() {
        return tracked;
    }

    AsyncCommand<byte[], byte[], Reply> toCommand(boolean withSource, Object origin) {
        CommandArgs<byte[], byte[]> encoded = new CommandArgs<>(ByteArrayCodec.INSTANCE);
        if (script != null) {
            encoded.add(withSource ? script.source : script.digest).add(keyCount);
        }
        for (byte[] argument : arguments) {
            encoded.add(argument);
        }
        return new AsyncCommand<>(new Command<>(withSource ? CommandType.EVAL : type, new Reply(origin), encoded));
    }
}
