package dev.larder.spring.internal.boot;

import java.util.Locale;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;

/** Matches unless the application asks for another kind of cache. Larder stands in for a Caffeine that has left. */
public final class CachingCondition extends SpringBootCondition {
    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        String type = context.getEnvironment().getProperty("spring.cache.type", "");
        boolean matches = switch (type.strip().toLowerCase(Locale.ROOT)) {
            case "", "jcache" -> true;
            case "caffeine" -> !ClassUtils.isPresent(ManagerFactory.CAFFEINE + "Caffeine", context.getClassLoader());
            default -> false;
        };
        return new ConditionOutcome(matches, "spring.cache.type is '" + type + "'");
    }
}
