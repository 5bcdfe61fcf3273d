package dev.larder.internal.copy;

import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamField;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Objects;

/** One class for each way in which a class can take part in serialization. */
@SuppressWarnings({"serial", "UnusedVariable", "UnusedMethod", "ArrayRecordComponent"})
final class Specimens {
    private Specimens() {}

    enum Colour {
        RED,
        GREEN {
            @Override
            public String toString() {
                return "green";
            }
        }
    }

    /** Not Serializable, so its constructor runs for each copy. */
    static class Base {
        int fromConstructor = 7;
    }

    static class Node extends Base implements Serializable {
        int id;
        Object left;
        Object right;
        transient String scratch = "scratch";

        @Override
        public boolean equals(Object other) {
            return other instanceof Node node && node.id == id;
        }

        @Override
        public int hashCode() {
            return id;
        }
    }

    static final class Primitives extends Node {
        boolean z;
        byte b;
        char c;
        short s;
        long j;
        float f;
        double d;
        final Object fixed;

        Primitives(long seed, Object fixed) {
            z = seed % 2 == 0;
            b = (byte) seed;
            c = (char) seed;
            s = (short) seed;
            j = seed;
            f = seed / 3f;
            d = seed / 7d;
            this.fixed = fixed;
        }
    }

    static final class Finals implements Serializable {
        final int number;
        final Object content;

        Finals(int number, Object content) {
            this.number = number;
            this.content = content;
        }
    }

    record Pair(Object second, int number, Object first) implements Serializable {}

    static final class Hooked extends Node {
        transient Object extra;
        transient boolean restored;

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.defaultWriteObject();
            out.writeUTF("\u20ac" + id);
            out.writeObject(extra);
            out.writeInt(id);
            out.writeDouble(id / 2d);
            out.writeObject(right);
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            scratch = in.readUTF();
            extra = in.readObject();
            restored = in.readInt() == id;
        }
    }

    static final class ReadsFields implements Serializable {
        int number;
        Object content;

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            ObjectInputStream.GetField fields = in.readFields();
            number = fields.get("number", 0) + 1;
            content = fields.get("content", null);
        }
    }

    static final class Renamed implements Serializable {
        private static final ObjectStreamField[] serialPersistentFields = {new ObjectStreamField("old", Object.class)};

        Object content;

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.putFields().put("old", content);
            out.writeFields();
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            content = in.readFields().get("old", null);
        }
    }

    static final class Unshared implements Serializable {
        transient Object content;

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.writeUnshared(content);
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            content = in.readUnshared();
        }
    }

    public static final class External implements Externalizable {
        Object content;
        long number = -1;

        @Override
        public void writeExternal(ObjectOutput out) throws IOException {
            out.writeLong(number);
            out.writeObject(content);
        }

        @Override
        public void readExternal(ObjectInput in) throws IOException, ClassNotFoundException {
            number = in.readLong();
            content = in.readObject();
        }
    }

    static final class Replaced implements Serializable {
        Object content;
        boolean viaProxy;

        private Object writeReplace() {
            return new Proxy(content);
        }

        private record Proxy(Object content) implements Serializable {
            private Object readResolve() {
                var replaced = new Replaced();
                replaced.content = content;
                replaced.viaProxy = true;
                return replaced;
            }
        }
    }

    /** Shaped like Spring's NullValue. */
    static final class Singleton implements Serializable {
        static final Singleton INSTANCE = new Singleton();

        private Object readResolve() {
            return INSTANCE;
        }
    }

    /** Shaped like Spring's SimpleKey. */
    static final class ArgumentsKey implements Serializable {
        private final Object[] arguments;
        private transient int hash;

        ArgumentsKey(Object... arguments) {
            this.arguments = arguments;
            hash = Arrays.deepHashCode(arguments);
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            hash = Arrays.deepHashCode(arguments);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof ArgumentsKey key && Objects.deepEquals(arguments, key.arguments);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    static final class Attributes extends HashMap<String, Object> {}

    static final class Lines extends ArrayList<Object> {}
}
