package dev.larder.memory;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Document;
import org.w3c.dom.Element;

/** Values to flood a cache with, and about the heap that each takes. */
enum Payload {
    SMALL(300, true) {
        @Override
        Object create(int key) {
            return new byte[200];
        }
    },
    MEDIUM(20_000, true) {
        @Override
        Object create(int key) {
            return new byte[20_000];
        }
    },
    HUGE(5_000_000, true) {
        @Override
        Object create(int key) {
            return new byte[5_000_000];
        }
    },
    /** Numbers that even a copy shares, and that keep their text once a reader has printed them. */
    PRINTED_DECIMALS(50_000, true) {
        @Override
        Object create(int key) {
            return new ArrayList<>(IntStream.range(0, 300)
                    .mapToObj(i -> new BigDecimal(BigInteger.valueOf(key * 1000L + i), 2))
                    .toList());
        }

        @Override
        void afterPut(Cache<Object, Object> cache, int key) {
            String unused = String.valueOf(cache.get(key));
        }
    },
    SUBLIST(110_000, false) {
        @Override
        Object create(int key) {
            return new ArrayList<>(rows(500)).subList(0, 10);
        }
    },
    DOM(60_000, false) {
        @Override
        Object create(int key) {
            Document document = BUILDER.newDocument();
            Element root = document.createElement("rows");
            document.appendChild(root);
            for (int i = 0; i < 200; i++) {
                root.appendChild(document.createElement("row")).setTextContent("x".repeat(150));
            }
            return document;
        }
    },
    TWO_INDEXES(700_000, false) {
        @Override
        Object create(int key) {
            Map<Object, Object> byId = new LinkedHashMap<>();
            Map<Object, Object> byName = new LinkedHashMap<>();
            for (byte[] row : rows(2000)) {
                byId.put(byId.size(), row);
                byName.put(-byName.size(), row);
            }
            return List.of(byId, byName);
        }
    },
    /** A list that seems empty, and has room for thousands. */
    SPARE_CAPACITY(40_000, false) {
        @Override
        Object create(int key) {
            return new ArrayList<>(10_000);
        }
    },
    HIDDEN_SMALL(300, false) {
        @Override
        Object create(int key) {
            return new Hiding(150);
        }
    },
    HIDDEN_MEDIUM(20_000, false) {
        @Override
        Object create(int key) {
            return new Hiding(20_000);
        }
    },
    HIDDEN_HUGE(5_000_000, false) {
        @Override
        Object create(int key) {
            return new Hiding(5_000_000);
        }
    },
    /** No walk could find the bulk, nor any sign of it: it lives in a weak map for as long as the value does. */
    SIDE_TABLE(50_000, true) {
        @Override
        Object create(int key) {
            Ticket ticket = new Ticket();
            ATTACHMENTS.put(ticket, new byte[50_000]);
            return ticket;
        }
    },
    GROWING(50_000, false) {
        @Override
        Object create(int key) {
            return Collections.synchronizedList(new ArrayList<>());
        }

        @Override
        void afterPut(Cache<Object, Object> cache, int key) {
            if (cache.get(key - 20) instanceof List<?> list) {
                @SuppressWarnings("unchecked") // As create made it.
                List<Object> earlier = (List<Object>) list;
                earlier.add(new byte[50_000]);
            }
        }
    };

    private static final Map<Object, byte[]> ATTACHMENTS = Collections.synchronizedMap(new WeakHashMap<>());
    private static final DocumentBuilder BUILDER = newBuilder();

    final int bytes;
    final boolean copyable;

    Payload(int bytes, boolean copyable) {
        this.bytes = bytes;
        this.copyable = copyable;
    }

    abstract Object create(int key);

    void afterPut(Cache<Object, Object> cache, int key) {}

    private static List<byte[]> rows(int count) {
        return IntStream.range(0, count).mapToObj(i -> new byte[200]).toList();
    }

    private static DocumentBuilder newBuilder() {
        try {
            return DocumentBuilderFactory.newInstance().newDocumentBuilder();
        } catch (ParserConfigurationException e) {
            throw new AssertionError(e);
        }
    }

    /** Immutable, so a cache that stores by value keeps this very object. */
    record Ticket(Integer number) implements Serializable {
        Ticket() {
            this(0);
        }

        @Override
        public boolean equals(Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(this);
        }
    }

    /** Keeps its bulk where estimates do not look: behind something that seems to be a service. */
    static final class Hiding {
        final AutoCloseable service;

        Hiding(int bytes) {
            Object[] bulk = {new byte[bytes]};
            service = () -> bulk[0] = null;
        }
    }
}
