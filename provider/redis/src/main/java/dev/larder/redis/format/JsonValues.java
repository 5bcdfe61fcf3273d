package dev.larder.redis.format;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.larder.Codec;
import dev.larder.internal.encoding.AllowedClasses;
import dev.larder.internal.encoding.BoundedBytes;
import dev.larder.internal.encoding.Limits;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Causes;
import java.util.Objects;
import java.util.function.Supplier;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DatabindContext;
import tools.jackson.databind.DefaultTyping;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.exc.InvalidDefinitionException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.PolymorphicTypeValidator;
import tools.jackson.databind.type.TypeFactory;

/**
 * Values as JSON: their fields, with the name of each class that the field's declaration does not settle.
 *
 * <p>JSON cannot carry every object, and mostly loses the rest in silence. So each value is read back before it is
 * stored, and refused unless it is the same. Jackson's messages quote data, so no error has one as its cause.
 */
public final class JsonValues implements Codec {

    private final AllowedClasses allowed;
    private final ObjectWriter writer;
    private final ObjectReader reader;

    private JsonValues(AllowedClasses allowed, ClassLoader loader) {
        this.allowed = allowed;
        JsonFactory limited = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(Limits.DEEPEST_NESTING)
                        .maxStringLength(Limits.MOST_BYTES)
                        .build())
                .streamWriteConstraints(StreamWriteConstraints.builder()
                        .maxNestingDepth(Limits.DEEPEST_NESTING)
                        .build())
                .build();
        PolymorphicTypeValidator validator = new AllowedNames(allowed, loader);
        JsonMapper mapper = JsonMapper.builder(limited)
                .typeFactory(TypeFactory.createDefaultInstance().withClassLoader(loader))
                .polymorphicTypeValidator(validator)
                .activateDefaultTyping(validator, DefaultTyping.NON_FINAL_AND_ENUMS, JsonTypeInfo.As.PROPERTY)
                .changeDefaultVisibility(visibility -> visibility
                        .withFieldVisibility(Visibility.ANY)
                        .withGetterVisibility(Visibility.NONE)
                        .withIsGetterVisibility(Visibility.NONE)
                        .withSetterVisibility(Visibility.NONE))
                .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
                .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .build();
        writer = mapper.writerFor(Object.class);
        reader = mapper.readerFor(Object.class);
    }

    /** Throws a {@link LinkageError} without Jackson. */
    public static Codec of(AllowedClasses allowed, ClassLoader loader) {
        return new JsonValues(allowed, loader);
    }

    @Override
    public byte[] encode(Object value) {
        try {
            BoundedBytes bytes = new BoundedBytes();
            writer.writeValue(bytes, value);
            byte[] json = bytes.toByteArray();
            new SameValue(allowed).check(value, reader.readValue(json));
            return json;
        } catch (RuntimeException e) {
            throw explain(
                    e,
                    () -> e instanceof StreamConstraintsException
                            ? Limits.exceeded("is nested too deeply for JSON, or refers to itself")
                            : cannotCarry(
                                    e instanceof InvalidDefinitionException invalid && invalid.getType() != null
                                            ? invalid.getType().getRawClass()
                                            : value.getClass(),
                                    "Jackson throws " + e.getClass().getSimpleName()));
        }
    }

    @Override
    public Object decode(byte[] json) {
        try {
            return Objects.requireNonNull(reader.readValue(json));
        } catch (RuntimeException | LinkageError e) {
            throw explain(e, () -> Limits.damaged(e));
        }
    }

    static StoreException cannotCarry(Class<?> type, String why) {
        return StoreException.failure(
                "cannot store a " + type.getName() + " as JSON: " + why + ". Use records, or classes with a constructor"
                        + " without parameters, and declare the types of their fields; or leave redis.values unset.",
                null);
    }

    /** Jackson wraps what the allow-list and the limits throw. */
    private static StoreException explain(Throwable failure, Supplier<StoreException> otherwise) {
        return Objects.requireNonNullElseGet(Causes.find(failure, StoreException.class), otherwise);
    }

    /** Judges by name, because Jackson initialises a class before it asks about the class itself. */
    @SuppressWarnings("serial")
    private static final class AllowedNames extends PolymorphicTypeValidator.Base {
        private final AllowedClasses allowed;
        private final ClassLoader loader;

        AllowedNames(AllowedClasses allowed, ClassLoader loader) {
            this.allowed = allowed;
            this.loader = loader;
        }

        @Override
        public Validity validateSubClassName(DatabindContext context, JavaType base, String name) {
            try {
                allowed.check(Class.forName(name, false, loader));
                return Validity.ALLOWED;
            } catch (ClassNotFoundException e) {
                return Validity.DENIED;
            }
        }
    }
}
