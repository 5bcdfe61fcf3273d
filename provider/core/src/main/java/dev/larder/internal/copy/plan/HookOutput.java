package dev.larder.internal.copy.plan;

import dev.larder.internal.copy.tape.Freezer;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.NotActiveException;
import java.io.ObjectOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The stream that one call of {@code writeObject} or {@code writeExternal} is given. Objects go to the tape, and
 * primitive data as runs of bytes between them. A call that only a real stream can serve sends the whole value there.
 */
final class HookOutput extends ObjectOutputStream {
    /** What a hook's items hold besides objects. */
    enum Mark {
        /** The fields of a class follow, and begin with primitives. Fields that are all objects need no mark. */
        FIELDS,
        /** A {@code byte[]} follows. */
        BYTES,
        END
    }

    private final Freezer out;
    private final Object source;
    private final @Nullable SerialFields fields;
    private @Nullable Run run;

    HookOutput(Freezer out, Object source, @Nullable SerialFields fields) throws IOException {
        this.out = out;
        this.source = source;
        this.fields = fields;
    }

    static boolean needsMark(SerialFields fields) {
        return fields.count() > 0 && fields.field(0).getType().isPrimitive();
    }

    void end() {
        endRun();
        out.writeAsIs(Mark.END);
    }

    @Override
    protected void writeObjectOverride(@Nullable Object object) throws IOException {
        endRun();
        try {
            out.write(object);
        } catch (IOException | RuntimeException | Error e) {
            // The hook may catch this and go on, after half an object.
            out.fallBackToStream();
            throw e;
        }
    }

    @Override
    public void defaultWriteObject() throws IOException {
        if (fields == null) {
            throw new NotActiveException("not in call to writeObject");
        }
        endRun();
        if (needsMark(fields)) {
            out.writeAsIs(Mark.FIELDS);
        }
        try {
            fields.freeze(source, out);
        } catch (IOException | RuntimeException | Error e) {
            out.fallBackToStream();
            throw e;
        }
    }

    @Override
    public void writeUnshared(@Nullable Object object) throws IOException {
        throw needsRealStream();
    }

    @Override
    public PutField putFields() throws IOException {
        throw needsRealStream();
    }

    @Override
    public void writeFields() throws IOException {
        throw needsRealStream();
    }

    @Override
    public void reset() throws IOException {
        throw needsRealStream();
    }

    @Override
    public void close() throws IOException {
        throw needsRealStream();
    }

    @Override
    public void flush() {}

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        data().write(bytes, offset, length);
    }

    @Override
    public void write(int value) throws IOException {
        data().write(value);
    }

    @Override
    public void write(byte[] value) throws IOException {
        data().write(value);
    }

    @Override
    public void writeBoolean(boolean value) throws IOException {
        data().writeBoolean(value);
    }

    @Override
    public void writeByte(int value) throws IOException {
        data().writeByte(value);
    }

    @Override
    public void writeShort(int value) throws IOException {
        data().writeShort(value);
    }

    @Override
    public void writeChar(int value) throws IOException {
        data().writeChar(value);
    }

    @Override
    public void writeInt(int value) throws IOException {
        data().writeInt(value);
    }

    @Override
    public void writeLong(long value) throws IOException {
        data().writeLong(value);
    }

    @Override
    public void writeFloat(float value) throws IOException {
        data().writeFloat(value);
    }

    @Override
    public void writeDouble(double value) throws IOException {
        data().writeDouble(value);
    }

    @Override
    public void writeBytes(String value) throws IOException {
        data().writeBytes(value);
    }

    @Override
    public void writeChars(String value) throws IOException {
        data().writeChars(value);
    }

    @Override
    public void writeUTF(String value) throws IOException {
        data().writeUTF(value);
    }

    private DataOutputStream data() {
        if (run == null) {
            run = new Run();
        }
        return run;
    }

    private void endRun() {
        if (run != null && run.size() > 0) {
            out.writeAsIs(Mark.BYTES);
            out.writeAsIs(run.toByteArray());
            run = null;
        }
    }

    private IOException needsRealStream() {
        out.fallBackToStream();
        return new IOException("This value is written again, to another stream");
    }

    /** The primitive data since the last object. */
    private static final class Run extends DataOutputStream {
        Run() {
            super(new ByteArrayOutputStream());
        }

        byte[] toByteArray() {
            return ((ByteArrayOutputStream) out).toByteArray();
        }
    }
}
