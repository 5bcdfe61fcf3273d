package dev.larder.internal.footprint;

import java.lang.management.ManagementFactory;
import java.lang.management.PlatformManagedObject;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.UUID;

/** How much heap HotSpot gives to single objects. */
final class HeapLayout {
    /** HotSpot sets this property only while it compresses references. */
    static final int REFERENCE = System.getProperty("java.vm.compressedOopsMode") != null ? 4 : 8;

    private static final int SMALL_BOX = 16;
    private static final int LARGE_BOX = 24;
    private static final int HEADER = 12;
    private static final int ARRAY_HEADER = 16;
    private static final long STRING = object(6 + REFERENCE);
    private static final long TWO_LONGS = object(2 * Long.BYTES);
    private static final long NUMBER = object(16 + 2L * REFERENCE);

    /** Up to this length a String counts as UTF-16, since finding out costs more than the few bytes are worth. */
    private static final int SHORT_STRING = 32;

    /** Up to this length a String is searched for a wide char. A longer one is asked, which allocates a little. */
    private static final int SEARCHED_STRING = 1024;

    /** No collector treats an array below this size in any special way. */
    private static final int LARGE_ARRAY = 256 * 1024;

    private HeapLayout() {}

    /** The size of one of the commonest objects that refer to no others, or -1 for any other object. */
    static long leaf(Object object) {
        Class<?> type = object.getClass();
        if (type == String.class) {
            return string((String) object);
        }
        long bytes = fixed(type);
        return bytes >= 0 ? bytes : rarerLeaf(object, type);
    }

    /** The size of the commonest keys and values whose class settles it, or -1. */
    static long fixed(Class<?> type) {
        if (type == Integer.class) {
            return SMALL_BOX;
        }
        return type == Long.class ? LARGE_BOX : type == UUID.class ? TWO_LONGS : -1;
    }

    private static long rarerLeaf(Object object, Class<?> type) {
        if (type == byte[].class) {
            return array(((byte[]) object).length, Byte.BYTES);
        }
        if (type == Double.class || type == Date.class || type == Instant.class || type == LocalDate.class) {
            return LARGE_BOX;
        }
        if (type == Boolean.class || object instanceof Enum) {
            return 0;
        }
        if (type == Float.class || type == Short.class || type == Character.class || type == Byte.class) {
            return SMALL_BOX;
        }
        if (type == BigDecimal.class) {
            // Digits that do not fit a long are in a BigInteger.
            int bits = ((BigDecimal) object).unscaledValue().bitLength();
            return NUMBER + (bits < Long.SIZE ? 0 : NUMBER + bits(bits));
        }
        if (type == LocalDateTime.class || type == OffsetDateTime.class || type == ZonedDateTime.class) {
            return (type == LocalDateTime.class ? 3L : 4L) * LARGE_BOX;
        }
        return type.isArray() && !(object instanceof Object[])
                ? array(Array.getLength(object), slot(type.getComponentType()))
                : -1;
    }

    static long string(String text) {
        int length = text.length();
        return STRING + array(length, length <= SHORT_STRING || isUtf16(text) ? 2 : 1);
    }

    /** No char of a Latin-1 String can pass the test, so for those the JIT drops the loop. */
    private static boolean isUtf16(String text) {
        int length = text.length();
        if (length > SEARCHED_STRING) {
            return Utf16.isUsedBy(text);
        }
        for (int i = 0; i < length; i++) {
            if (text.charAt(i) > 0xff) {
                return true;
            }
        }
        return false;
    }

    static long object(long fieldBytes) {
        return align(HEADER + fieldBytes, 8);
    }

    static long array(long length, int slot) {
        long bytes = align(ARRAY_HEADER + length * slot, 8);
        return bytes < LARGE_ARRAY ? bytes : Regions.occupiedBy(bytes);
    }

    static long bits(int count) {
        return array(count / Byte.SIZE + 1, Byte.BYTES);
    }

    /** The size of a field or an array element. */
    static int slot(Class<?> type) {
        if (!type.isPrimitive()) {
            return REFERENCE;
        }
        if (type == long.class || type == double.class) {
            return 8;
        }
        if (type == int.class || type == float.class) {
            return 4;
        }
        return type == short.class || type == char.class ? 2 : 1;
    }

    private static long align(long bytes, long powerOfTwo) {
        return (bytes + powerOfTwo - 1) & -powerOfTwo;
    }

    /**
     * Tells a String's encoding without reading it, from the class that would stream its chars. Should both encodings
     * ever share that class, every String counts as UTF-16, which errs on the safe side.
     */
    private static final class Utf16 {
        private static final Class<?> CHARS = charsOf("\u0100");

        static boolean isUsedBy(String text) {
            return charsOf(text) == CHARS;
        }

        private static Class<?> charsOf(String text) {
            return text.chars().spliterator().getClass();
        }
    }

    /** G1 and ZGC give a large array whole regions, and put nothing else in the rest of the last one. */
    private static final class Regions {
        private static final long MIB = 1024 * 1024;
        private static final long SIZE;
        private static final long SMALLEST_ARRAY;

        static {
            if (option("UseZGC", "false").equals("true")) {
                // A medium page is a thirty-second of the heap, up to 32 MiB, and takes arrays of an eighth of that.
                long mediumPage = Long.highestOneBit(Runtime.getRuntime().maxMemory() / 32);
                SIZE = 2 * MIB;
                SMALLEST_ARRAY = Math.min(mediumPage, 32 * MIB) / 8;
            } else {
                // It is 0 under other collectors.
                SIZE = Math.max(8, Long.parseLong(option("G1HeapRegionSize", Long.toString(MIB))));
                SMALLEST_ARRAY = SIZE / 2;
            }
        }

        static long occupiedBy(long bytes) {
            return bytes < SMALLEST_ARRAY ? bytes : align(bytes, SIZE);
        }

        /** The bean is named here as text because its module, like the option, may be missing from a runtime. */
        private static String option(String name, String fallback) {
            try {
                Class<? extends PlatformManagedObject> bean = Class.forName(
                                "com.sun.management.HotSpotDiagnosticMXBean",
                                true,
                                ClassLoader.getPlatformClassLoader())
                        .asSubclass(PlatformManagedObject.class);
                Object option = bean.getMethod("getVMOption", String.class)
                        .invoke(ManagementFactory.getPlatformMXBean(bean), name);
                return (String) option.getClass().getMethod("getValue").invoke(option);
            } catch (ReflectiveOperationException | RuntimeException e) {
                return fallback;
            }
        }
    }
}
