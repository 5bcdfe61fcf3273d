package dev.larder.redis.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.internal.store.StoreException;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server's answer as a flat list of strings, nulls and integers, or its refusal. */
public final class Reply extends CommandOutput<byte[], byte[], Reply> {
    private final List<@Nullable Object> items = new ArrayList<>(4);

    /** Kept from Lettuce, which would make an exception of it. */
    private @Nullable String refusal;

    private final Object origin;

    Reply(Object origin) {
        super(ByteArrayCodec.INSTANCE, null);
        this.origin = origin;
    }

    /** Equal only for the replies of one connection, and so of one run of one server. */
    public Object origin() {
        return origin;
    }

    public int size() {
        return items.size();
    }

    public boolean isNumber() {
        return items.size() == 1 && items.get(0) instanceof Long;
    }

    public long number(int index) {
        if (item(index) instanceof Long number) {
            return number;
        }
        throw unexpected();
    }

    public byte @Nullable [] bytesOrNull(int index) {
        return item(index) == null ? null : bytes(index);
    }

    public byte[] bytes(int index) {
        if (item(index) instanceof byte[] bytes) {
            return bytes;
        }
        throw unexpected();
    }

    public String text(int index) {
        return new String(bytes(index), UTF_8);
    }

    /** The text after this name in a map, or an empty one. */
    String field(String name) {
        for (int i = 0; i + 1 < size(); i += 2) {
            if (item(i) instanceof byte[] && text(i).equals(name)) {
                return text(i + 1);
            }
        }
        return "";
    }

    /** The first word of the server's error, or an empty text if there was none. */
    public String errorCode() {
        return errorWord(0);
    }

    public String errorWord(int index) {
        if (refusal == null) {
            return "";
        }
        String[] words = refusal.split(" ", index + 2);
        return index < words.length ? words[index] : "";
    }

    public boolean isError() {
        return refusal != null;
    }

    /** Whether the server says that it can serve no key for now. */
    boolean meansOutage() {
        return refusal != null && Failures.meansOutage(refusal);
    }

    /** This reply, unless it is an error. */
    public Reply orThrow() {
        if (refusal != null) {
            throw Failures.refused(refusal);
        }
        return this;
    }

    private @Nullable Object item(int index) {
        if (index >= items.size()) {
            throw unexpected();
        }
        return items.get(index);
    }

    private static StoreException unexpected() {
        return StoreException.failure("got an answer of the wrong shape. Check that redis.uri names a Redis.", null);
    }

    @Override
    public Reply get() {
        return this;
    }

    @Override
    public void set(@Nullable ByteBuffer bytes) {
        items.add(bytes == null ? null : codec.decodeValue(bytes));
    }

    @Override
    public void set(long number) {
        items.add(number);
    }

    @Override
    public void setError(ByteBuffer error) {
        refusal = UTF_8.decode(error).toString();
    }

    @Override
    public String toString() {
        return "Reply";
    }
}
