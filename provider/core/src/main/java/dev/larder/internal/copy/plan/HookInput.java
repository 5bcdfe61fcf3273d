package dev.larder.internal.copy.plan;

import dev.larder.internal.copy.plan.HookOutput.Mark;
import dev.larder.internal.copy.tape.Thawer;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.NotActiveException;
import java.io.ObjectInputStream;
import java.io.ObjectInputValidation;
import java.io.StreamCorruptedException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The stream from which one call of {@code readObject} or {@code readExternal} reads what a {@link HookOutput} took. */
final class HookInput extends ObjectInputStream {
    private static final byte[] NO_BYTES = {};

    private final Thawer in;
    private final Object target;
    private final @Nullable SerialFields fields;
    private byte[] run = NO_BYTES;
    private int runPosition;
    private @Nullable DataInputStream data;

    /** Set while an object is being built, and so for good if that fails: the tape is then at an unknown place. */
    private boolean lost;

    HookInput(Thawer in, Object target, @Nullable SerialFields fields) throws IOException {
        this.in = in;
        this.target = target;
        this.fields = fields;
    }

    /** Passes over what the hook left. Objects are still built, since later ones may refer to them. */
    void end() throws IOException {
        requirePlace();
        while (in.peek() != Mark.END) {
            in.read();
        }
        in.readAsIs();
    }

    @Override
    protected @Nullable Object readObjectOverride() throws IOException {
        if (available() > 0 || in.peek() == Mark.END) {
            throw SerialHooks.noObject(available());
        }
        if (in.peek() == Mark.FIELDS) {
            throw new StreamCorruptedException("readObject must call defaultReadObject or readFields");
        }
        requirePlace();
        lost = true;
        Object object = in.read();
        lost = false;
        return object;
    }

    @Override
    public @Nullable Object readUnshared() throws IOException {
        return readObjectOverride();
    }

    @Override
    public void defaultReadObject() throws IOException {
        SerialFields own = activeFields();
        own.setAll(target, readValues(own));
    }

    @Override
    public GetField readFields() throws IOException {
        SerialFields own = activeFields();
        return new FieldValues(own, readValues(own));
    }

    @Override
    public void registerValidation(@Nullable ObjectInputValidation validation, int priority)
            throws InvalidObjectException {
        if (validation == null) {
            throw new InvalidObjectException("null callback");
        }
        in.addValidation(validation, priority);
    }

    @Override
    public int available() {
        if (runPosition == run.length && in.peek() == Mark.BYTES) {
            in.readAsIs();
            run = (byte[]) in.readAsIs();
            runPosition = 0;
        }
        return run.length - runPosition;
    }

    @Override
    public int read() {
        return available() == 0 ? -1 : run[runPosition++] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        int count = Math.min(length, available());
        System.arraycopy(run, runPosition, bytes, offset, count);
        runPosition += count;
        return count == 0 && length > 0 ? -1 : count;
    }

    @Override
    public void close() {}

    @Override
    public void readFully(byte[] bytes) throws IOException {
        data().readFully(bytes);
    }

    @Override
    public void readFully(byte[] bytes, int offset, int length) throws IOException {
        data().readFully(bytes, offset, length);
    }

    @Override
    public int skipBytes(int count) throws IOException {
        return data().skipBytes(count);
    }

    @Override
    @SuppressWarnings("deprecation")
    public @Nullable String readLine() throws IOException {
        return data().readLine();
    }

    @Override
    public boolean readBoolean() throws IOException {
        return readNumber(1) != 0;
    }

    @Override
    public byte readByte() throws IOException {
        return (byte) readNumber(Byte.BYTES);
    }

    @Override
    public int readUnsignedByte() throws IOException {
        return (int) readNumber(Byte.BYTES);
    }

    @Override
    public char readChar() throws IOException {
        return (char) readNumber(Character.BYTES);
    }

    @Override
    public short readShort() throws IOException {
        return (short) readNumber(Short.BYTES);
    }

    @Override
    public int readUnsignedShort() throws IOException {
        return (int) readNumber(Short.BYTES);
    }

    @Override
    public int readInt() throws IOException {
        return (int) readNumber(Integer.BYTES);
    }

    @Override
    public long readLong() throws IOException {
        return readNumber(Long.BYTES);
    }

    @Override
    public float readFloat() throws IOException {
        return Float.intBitsToFloat(readInt());
    }

    @Override
    public double readDouble() throws IOException {
        return Double.longBitsToDouble(readLong());
    }

    @Override
    public String readUTF() throws IOException {
        return data().readUTF();
    }

    /** The next bytes, highest first. This spares most hooks the buffers of a {@link DataInputStream}. */
    private long readNumber(int bytes) throws EOFException {
        if (available() < bytes) {
            runPosition = run.length;
            throw new EOFException();
        }
        long number = 0;
        for (int i = 0; i < bytes; i++) {
            number = number << Byte.SIZE | (run[runPosition++] & 0xff);
        }
        return number;
    }

    /** Decodes the bytes of {@link #read()}. */
    private DataInputStream data() {
        if (data == null) {
            data = new DataInputStream(this);
        }
        return data;
    }

    private SerialFields activeFields() throws NotActiveException {
        if (fields == null) {
            throw new NotActiveException("not in call to readObject");
        }
        return fields;
    }

    private @Nullable Object[] readValues(SerialFields own) throws IOException {
        if (HookOutput.needsMark(own)) {
            if (in.peek() != Mark.FIELDS) {
                throw new StreamCorruptedException("writeObject must call defaultWriteObject");
            }
            in.readAsIs();
        }
        @Nullable Object[] values = new Object[own.count()];
        for (int i = 0; i < values.length; i++) {
            values[i] = readObjectOverride();
        }
        return values;
    }

    private void requirePlace() throws StreamCorruptedException {
        if (lost) {
            throw new StreamCorruptedException("readObject went on after a part of its object failed");
        }
    }
}
