package dev.larder.redis.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Leaves a test class out, and says so, where there is no server; {@code redis.required} fails it instead. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@ExtendWith(NeedsRedis.Condition.class)
public @interface NeedsRedis {
    final class Condition implements ExecutionCondition {
        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            if (RedisProcess.isInstalled()) {
                return ConditionEvaluationResult.enabled("redis-server is on the PATH");
            }
            String reason = context.getRequiredTestClass().getSimpleName()
                    + " needs redis-server 7 or later on the PATH. Install it with 'apt-get install redis-server'"
                    + " or 'brew install redis'.";
            if (Boolean.getBoolean("redis.required")) {
                throw new IllegalStateException(reason);
            }
            System.out.println("NOT RUN: " + reason);
            return ConditionEvaluationResult.disabled(reason);
        }
    }
}
