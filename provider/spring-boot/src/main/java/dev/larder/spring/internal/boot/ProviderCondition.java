package dev.larder.spring.internal.boot;

import dev.larder.LarderCachingProvider;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches unless the application names another JCache provider. */
public final class ProviderCondition extends SpringBootCondition {
    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        String provider = context.getEnvironment()
                .getProperty("spring.cache.jcache.provider", "")
                .strip();
        return new ConditionOutcome(
                provider.isEmpty() || provider.equals(LarderCachingProvider.class.getName()),
                "spring.cache.jcache.provider is '" + provider + "'");
    }
}
