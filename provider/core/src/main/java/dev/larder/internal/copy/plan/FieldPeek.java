package dev.larder.internal.copy.plan;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what a Serializable object refers to when its fields are closed, by serializing it one level deep. */
final class FieldPeek extends ObjectOutputStream {
    private final List<Object> references = new ArrayList<>();
    private boolean entered;

    private FieldPeek() throws IOException {
        super(OutputStream.nullOutputStream());
        enableReplaceObject(true);
    }

    /** Each is given once, and after its {@code writeReplace} if it has one. */
    static List<Object> referencesOf(Object value) throws IOException {
        var peek = new FieldPeek();
        peek.writeObject(value);
        return peek.references;
    }

    @Override
    protected @Nullable Object replaceObject(@Nullable Object object) {
        if (!entered) {
            entered = true;
            return object;
        }
        if (object != null) {
            references.add(object);
        }
        return null;
    }

    @Override
    protected void writeClassDescriptor(ObjectStreamClass descriptor) {}
}
